/**
 * The engine's glob matcher: `*` is any text, `?` any character and `[a-z]` one of a set. There are no braces or escapes.
 * It never backtracks over a star, so the time is at worst the text's length times the glob's.
 */
import { spend } from './effort.js';

export type Matcher = (text: string) => boolean;

interface Syntax {
  /** A whole bracket expression. Any other `[` stands for itself. */
  readonly brackets: RegExp;
  /** How a negated one opens. */
  readonly negation: RegExp;
  /** `?` takes a whole code point, where otherwise it takes one UTF-16 unit. */
  readonly unicode?: boolean;
  /** A range such as `z-a` makes its whole bracket expression match nothing, where otherwise it is left out. */
  readonly strictRanges?: boolean;
}

const REGEX_SYNTAX = /[\\^$.*+?()[\]{}|-]/g;

const defineDialect = (syntax: Syntax) => ({
  ...syntax,
  /** What cannot go into a regular expression as it is. */
  special: new RegExp(`${syntax.brackets.source}|${REGEX_SYNTAX.source}`, 'g'),
  /** Wildcards, and letters whose case only a regular expression knows. What lies between them is plain text. */
  notPlain: new RegExp(String.raw`${syntax.brackets.source}|[*?]|[^\0-\x7f]`),
});

type Dialect = ReturnType<typeof defineDialect>;

/** Dialects differ only in the details of `?` and `[…]`. */
export const dialects = {
  /** A policy's command patterns, read as Python's fnmatch reads them. */
  command: defineDialect({ brackets: /\[(?:!|(?!!))[^][^\]]*\]/, negation: /^\[!/, unicode: true }),
  /** The names of files and tools. */
  name: defineDialect({ brackets: /\[[!^]?[^[\]]{1,64}\]/, negation: /^\[[!^]/ }),
  /** Patterns in the commands that are judged. */
  shell: defineDialect({ brackets: /\[[^\]]+\]/, negation: /^\[(?:\^|!(?!\]))/, strictRanges: true }),
};

export const hasWildcard = (pattern: string): boolean => /[*?]|\[[^\]]+\]/.test(pattern);

/** A command pattern's characters, wildcards and bracket expressions, in order. */
export const globTokens = (pattern: string): string[] => pattern.match(/\[!?\]?[^\]]*\]|[^]/gu) ?? [];

/** Units of effort. */
const COST = { split: 2, attempt: 0.2, perCharacter: 0.005, perSection: 60 };

/** As a regular expression that ignores case sees the letters of ASCII, to which the long s belongs. */
export const foldCase = (text: string): string => (text.includes('ſ') ? text.replaceAll('ſ', 's') : text).toLowerCase();

/** The texts that stand in whatever the glob matches, in lower case. */
export const plainParts = (glob: string, dialect = dialects.command): string[] =>
  glob.split(dialect.notPlain).filter(Boolean).map(foldCase);

/** A policy has thousands of globs, most of which its index never lets be tried. Those take no room for their parts. */
export function compileGlob(glob: string, ignoreCase = false, dialect = dialects.command): Matcher {
  let matches: Matcher | undefined;
  return (text) => (matches ??= byPlainParts(glob, ignoreCase, dialect))(text);
}

/** A regular expression costs far more to compile than to run. So one is compiled only when a text holds all the glob's plain parts. */
function byPlainParts(glob: string, ignoreCase: boolean, dialect: Dialect): Matcher {
  spend(COST.split);
  const fold = ignoreCase ? foldCase : String;
  const [head = '', ...others] = glob.split(dialect.notPlain).map((part) => fold(part));
  const parts = others.filter((part) => part !== '');
  const longest = glob.includes('*') ? Infinity : 2 * glob.length;
  let matches: Matcher | undefined;
  return (text) => {
    spend(COST.attempt);
    if (text.length > longest || fold(text.slice(0, head.length)) !== head) return false;
    spend(COST.perCharacter * text.length * (1 + parts.length));
    const folded = fold(text);
    return parts.every((part) => folded.includes(part)) && (matches ??= searchFor(glob, ignoreCase, dialect))(text);
  };
}

/** A shell's pattern may be tried on every part of a text, so a long or intricate one is taken to match nothing. */
export function compileShellGlob(glob: string): Matcher {
  const collapsed = glob.replace(/\*+/g, '*');
  const isIntricate = collapsed.length > 64 || collapsed.split('*').length > 5;
  return isIntricate ? () => false : compileGlob(collapsed, false, dialects.shell);
}

/** Each section between stars has a fixed length, so taking its leftmost match never needs to be undone. */
function searchFor(glob: string, ignoreCase: boolean, dialect: Dialect): Matcher {
  const flags = `s${dialect.unicode ? 'u' : ''}${ignoreCase ? 'i' : ''}`;
  const sections = sectionsOf(glob, dialect);
  spend(COST.perSection * sections.length + glob.length);
  const searches = sections.map((source, index) => {
    return new RegExp(index === sections.length - 1 ? `${source}$` : source, flags + (index === 0 ? 'y' : 'g'));
  });
  return (text) => {
    spend(COST.perCharacter * text.length * glob.length);
    let at = 0;
    for (const search of searches) {
      search.lastIndex = at;
      if (!search.test(text)) return false;
      at = search.lastIndex;
    }
    return true;
  };
}

/** What lies before, between and after the glob's stars, each as the source of a regular expression. */
export function sectionsOf(glob: string, dialect: Dialect, anyCharacter = '.'): string[] {
  const source = glob.replace(dialect.special, (token) => {
    if (token.length > 1) return bracketSource(token, dialect);
    return token === '*' ? token : token === '?' ? anyCharacter : escape(token);
  });
  return source.split('*');
}

const point = (character: string): number => character.codePointAt(0) ?? 0;

/** By number, so that no `*` is left but the wildcards. */
const escape = (text: string): string => text.replace(REGEX_SYNTAX, (sign) => `\\x${point(sign).toString(16)}`);

function bracketSource(token: string, { negation, unicode, strictRanges }: Dialect): string {
  const negated = negation.test(token);
  let members = '';
  const ranges = token.slice(negated ? 2 : 1, -1).matchAll(unicode ? /(.)(?:-(.))?/gsu : /(.)(?:-(.))?/gs);
  for (const [, low = '', high = low] of ranges) {
    if (point(low) <= point(high)) members += `${escape(low)}-${escape(high)}`;
    else if (strictRanges) return '[]';
  }
  return `[${negated ? '^' : ''}${members}]`;
}
