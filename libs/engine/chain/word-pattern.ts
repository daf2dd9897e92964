/** Matches an allowlist entry's words against an invocation's, holding its wildcards to what they may cover. */
import type { Word } from '../command/invocation.js';
import { loadsCode } from './circumstances.js';
import { compileGlob, globTokens, hasWildcard, type Matcher } from './glob.js';
import type { PatternWord } from './pattern-words.js';

export interface Demands {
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
const SEPARATOR = /[;&|`\n,]/g;
const ASSIGNMENT = /^(\w+)=(.*)$/s;

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

export class WordPattern {
  readonly wild: boolean;
  /** A `*` that stands alone covers one word or more. */
  readonly any: boolean;
  private readonly text: string;
  private readonly exactCase: Matcher;
  private readonly anyCase: Matcher;

  constructor({ text, bare }: PatternWord) {
    this.text = text;
    this.wild = hasWildcard(text);
    this.any = bare && /^\*+$/.test(text);
    this.exactCase = this.wild ? compileGlob(text) : () => false;
    this.anyCase = compileGlob(text, true);
  }

  matches(word: Word, demands: Demands): boolean {
    if (this.any) return coverable(word, demands);
    if (word.text === this.text) return true;
    if (!(demands.ignoreCase ? this.anyCase : this.exactCase)(word.text)) return false;
    if (!this.wild) return true;
    if (!word.known || this.adds(word, PARENT_SEGMENT) || (word.glob && PARENT_GLOB.test(word.text))) return false;
    if (demands.reread && (this.adds(word, SYNTAX) || setsLoader(word))) return false;
    if (!demands.keepsScope) return true;
    // `/ws/out/*` names what is in the folder, not the folder.
    if (
      this.text.endsWith('/*') &&
      /^[./]*$/.test(word.text.slice(this.text.length - 1)) &&
      word.text.startsWith(this.text.slice(0, -1))
    )
      return false;
    if (this.adds(word, SEPARATOR)) return false;
    return !demands.causes.has(word) || this.spells(word);
  }

  /** Whether its trailing `*` goes on over the words after this one, as it does in `cargo test*`. */
  runsOnAfter(word: Word, first: boolean, demands: Demands): boolean {
    if (!this.text.endsWith('*') || /[\\/]/.test(this.text)) return false;
    return !demands.keepsScope || first || word.text.startsWith('-') || demands.causes.has(word);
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

function coverable(word: Word, { causes, reread }: Demands): boolean {
  if (!word.known || causes.has(word) || count(word.text, PARENT_SEGMENT) > 0 || setsLoader(word)) return false;
  return !(word.glob && PARENT_GLOB.test(word.text)) && !(reread && count(word.text, SYNTAX) > 0);
}

/** Follows every way of lining the words up at once, so the time is patterns × words. */
export function matchWords(patterns: readonly WordPattern[], words: readonly Word[], demands: Demands): boolean {
  let reached = [true];
  for (const [index, pattern] of patterns.entries()) {
    const next = [false];
    let runningOn = false;
    for (const [at, word] of words.entries()) {
      const inPlace = reached[at] === true || (pattern.wild && index > 0 && next[at] === true);
      const matched = inPlace && pattern.matches(word, demands);
      runningOn = (runningOn && coverable(word, demands)) || (matched && pattern.runsOnAfter(word, at === 0, demands));
      next.push(matched || runningOn);
    }
    if (!next.includes(true)) return false;
    reached = next;
  }
  return reached[words.length] === true;
}
