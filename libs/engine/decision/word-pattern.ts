/** Matches an allowlist entry's words against an invocation's, holding its wildcards to what they may cover. */
import type { Word } from '../command/invocation.js';
import { spend } from '../effort.js';
import { compileGlob, globTokens, hasWildcard, type Matcher } from '../glob.js';
import { loadsCode } from './circumstances.js';
import type { PatternWord } from './pattern-words.js';

export interface Constraints {
  /** The words that cause the finding. No `*` that stands alone covers one. */
  readonly causes: ReadonlySet<Word>;
  /** The finding is about what the operands name, so `web-*` may not run on over `web-1 db`. */
  readonly keepsScope: boolean;
  /** The words are read again as code, so a wildcard covers only text with no syntax in it. */
  readonly reread: boolean;
  readonly ignoreCase: boolean;
}

const PARENT_SEGMENT = /(?<![^\\/=:@,\s'"])(?:\.|%2e){2}(?![^\\/:,\s'"])/gi;
/** Some shells expand `.*` and `.?` to `..`. */
const PARENT_GLOB = /(?:^|\/)\.[*?[]/;
const SYNTAX = /[\s;&|<>`$(){}'"\\]/g;
/** What starts another statement, list item or refspec inside one word. */
const SEPARATOR = /[;&|`\n,:]/g;
const PATH = /[\\/~]/;
const ASSIGNMENT = /^(\w+)=(.*)$/s;

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

export class WordPattern {
  readonly wild: boolean;
  /** A `*` that stands alone covers one word or more. */
  readonly any: boolean;
  private readonly text: string;
  private exactGlob: Matcher | undefined;
  private anyCaseGlob: Matcher | undefined;

  constructor({ text, bare }: PatternWord) {
    this.text = text;
    this.wild = hasWildcard(text);
    this.any = bare && /^\*+$/.test(text);
  }

  matches(word: Word, constraints: Constraints): boolean {
    if (this.any) return coverable(word, constraints);
    if (word.text === this.text) return true;
    if (!(constraints.ignoreCase ? this.anyCase(word.text) : this.exactCase(word.text))) return false;
    if (!this.wild) return true;
    if (!word.known || this.adds(word, PARENT_SEGMENT) || (word.glob && PARENT_GLOB.test(word.text))) return false;
    if (constraints.reread && (this.adds(word, SYNTAX) || setsLoader(word))) return false;
    if (!constraints.keepsScope) return true;
    if (this.namesOwnFolder(word) || this.adds(word, SEPARATOR)) return false;
    return !constraints.causes.has(word) || this.spells(word);
  }

  /** A quick test that passes whatever `matches` could. */
  resembles(text: string): boolean {
    return text === this.text || this.anyCase(text);
  }

  /** Whether its trailing `*` goes on over the words after this one, as it does in `cargo test*`. */
  runsOnAfter(word: Word, first: boolean, constraints: Constraints): boolean {
    if (!this.text.endsWith('*')) return false;
    if (first || !constraints.keepsScope) return true;
    return !PATH.test(this.text) && (word.text.startsWith('-') || constraints.causes.has(word));
  }

  /** `pytest tests/*` goes on over `-k slow`, but not over a path elsewhere. */
  runsOnOver(word: Word, first: boolean, constraints: Constraints): boolean {
    return coverable(word, constraints) && (first || !PATH.test(this.text) || !PATH.test(word.text));
  }

  private exactCase(text: string): boolean {
    return this.wild && (this.exactGlob ??= compileGlob(this.text))(text);
  }

  private anyCase(text: string): boolean {
    return (this.anyCaseGlob ??= compileGlob(this.text, true))(text);
  }

  /** `/ws/out/*` stands for what is in the folder, not for `/ws/out/` itself. */
  private namesOwnFolder({ text }: Word): boolean {
    const folder = this.text.slice(0, -1);
    return this.text.endsWith('/*') && text.startsWith(folder) && /^[./]*$/.test(text.slice(folder.length));
  }

  private adds(word: Word, pattern: RegExp): boolean {
    return count(word.text, pattern) > count(this.text, pattern);
  }

  /** `--force*` spells `--force-with-lease` out; `-*` spells nothing. */
  private spells({ text }: Word): boolean {
    const letters = globTokens(this.text).filter((token) => /^[\p{L}\p{N}]$/u.test(token)).length;
    return letters >= (text.startsWith('--') ? Math.min(3, text.length - 2) : 1);
  }
}

function setsLoader({ text }: Word): boolean {
  const [, name, value] = ASSIGNMENT.exec(text) ?? [];
  return name !== undefined && loadsCode(name, value ?? '');
}

function coverable(word: Word, { causes, reread }: Constraints): boolean {
  if (!word.known || causes.has(word) || count(word.text, PARENT_SEGMENT) > 0 || setsLoader(word)) return false;
  return !(word.glob && PARENT_GLOB.test(word.text)) && !(reread && count(word.text, SYNTAX) > 0);
}

/** Follows every way of lining the words up at once, so the time is patterns × words. */
export function matchWords(
  patterns: readonly WordPattern[],
  words: readonly Word[],
  constraints: Constraints,
): boolean {
  let reached = [true];
  for (const [index, pattern] of patterns.entries()) {
    spend(words.length);
    const next = [false];
    let runningOn = false;
    for (const [at, word] of words.entries()) {
      const inPlace = reached[at] === true || (pattern.wild && index > 0 && next[at] === true);
      const matched = inPlace && pattern.matches(word, constraints);
      runningOn =
        (runningOn && pattern.runsOnOver(word, index === 0, constraints)) ||
        (matched && pattern.runsOnAfter(word, at === 0, constraints));
      next.push(matched || runningOn);
    }
    if (!next.includes(true)) return false;
    reached = next;
  }
  return reached[words.length] === true;
}
