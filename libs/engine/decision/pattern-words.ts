/** Splits a policy's pattern into words as a shell would, and spells words back as text. */
import { shellQuote } from '../shell-quote.js';

export interface PatternWord {
  readonly text: string;
  /** It has no quotes, so a `*` alone stands for many words and a `>` for a redirect. */
  readonly bare: boolean;
}

const WORD = /\d?>>?\|?(?!&)|&>>?|<(?![<(])|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\d?>&|[^\s<>])+|\S+/gs;
// A backslash escapes only what a shell would trip over, so that Windows paths stay as they are.
const QUOTING = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\([\s;()&|<>'"])/gs;

export const patternWords = (pattern: string): PatternWord[] =>
  (pattern.match(WORD) ?? []).map((spelling) => {
    const text = spelling.replace(QUOTING, (_, single?: string, double?: string, escaped?: string) => {
      return single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped ?? '';
    });
    return { text: text.replace(/^\$(?:HOME|\{HOME\})(?=\/|$)/, '~'), bare: text === spelling };
  });

/** The allowlist entry that covers exactly these words: their own wildcards are made literal. */
export const exactEntry = (words: readonly string[]): string =>
  words.map((word) => shellQuote(word.replace(/[*?[]/g, '[$&]'), 'pattern')).join(' ');
