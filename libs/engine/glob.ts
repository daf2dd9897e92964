/** Python's fnmatch, in time linear in the text: `*` crosses everything, and there are no braces or escapes. */
import { spend } from './effort.js';

export type Matcher = (text: string) => boolean;

const TOKEN = /\[!?\]?[^\]]*\]|[^]/gu;
const WILDCARD = /[*?]|\[[^\]]+\]/;

export const hasWildcard = (glob: string): boolean => WILDCARD.test(glob);

/** The glob's characters, wildcards and bracket classes, in order. */
export const globTokens = (glob: string): string[] => glob.match(TOKEN) ?? [];

/** Wildcards, and letters whose case only a regular expression knows. What lies between them is plain text. */
const NOT_PLAIN = /\[!?\]?[^\]]*\]|[*?]|[^\0-\x7f]/;

/** Units of effort. */
const COST = { attempt: 0.2, perCharacter: 0.005, perStretch: 60 };

/** As a regular expression that ignores case sees the letters of ASCII, to which the long s belongs. */
const foldCase = (text: string): string => (text.includes('ſ') ? text.replaceAll('ſ', 's') : text).toLowerCase();

/**
 * A regular expression costs far more to compile than to run, and a policy has thousands of globs. So one is compiled
 * only when a text turns up that holds all the glob's plain parts.
 */
export function compileGlob(glob: string, ignoreCase = false): Matcher {
  const fold = ignoreCase ? foldCase : String;
  const [head = '', ...others] = glob.split(NOT_PLAIN).map((part) => fold(part));
  const parts = others.filter((part) => part !== '');
  let matches: Matcher | undefined;
  return (text) => {
    spend(COST.attempt);
    if (fold(text.slice(0, head.length)) !== head) return false;
    spend(COST.perCharacter * text.length * (1 + parts.length));
    const folded = fold(text);
    return parts.every((part) => folded.includes(part)) && (matches ??= searchFor(glob, ignoreCase))(text);
  };
}

/** Each stretch between stars has a fixed length, so taking its leftmost match never needs to be undone. */
function searchFor(glob: string, ignoreCase: boolean): Matcher {
  const flags = ignoreCase ? 'sui' : 'su';
  const stretches = [''];
  for (const token of globTokens(glob)) {
    stretches.push(token === '*' ? '' : `${stretches.pop() ?? ''}${tokenSource(token)}`);
  }
  spend(COST.perStretch * stretches.length + glob.length);
  const searches = stretches.map((source, index) => {
    return new RegExp(index === stretches.length - 1 ? `${source}$` : source, flags + (index === 0 ? 'y' : 'g'));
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

const point = (character: string): number => character.codePointAt(0) ?? 0;
const escaped = (character: string): string => `\\u{${point(character).toString(16)}}`;

function tokenSource(token: string): string {
  if (token === '?') return '.';
  if (token === '[]' || token === '[!]' || !token.startsWith('[') || token === '[')
    return token.replace(/./gsu, escaped);
  const negated = token[1] === '!';
  const members = token.slice(negated ? 2 : 1, -1).replace(/(.)-(.)|./gsu, (member, low?: string, high?: string) => {
    if (low === undefined || high === undefined) return escaped(member);
    return point(low) <= point(high) ? `${escaped(low)}-${escaped(high)}` : '';
  });
  return `[${negated ? '^' : ''}${members}]`;
}
