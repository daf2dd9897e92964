/** Where a value ends in a command, so that masking hides literal text and never code. */
import { quotedAt } from './plain-syntax.js';
import { endOf, type Extent, type Secret, type Syntax } from './secret.js';

/** The rest of a shell word: bare text, escapes, and quoted parts without spaces or operators. */
const word = /(?:[^\s"'`\\;&|<>()$]+|\$(?![({])|\\[^\n"']|"[^\s"`;&|<>()]*"|'[^\s'`;&|<>()]*'){0,256}/y;
/** Inside somebody else's quotes, which may hold a script. */
const nestedWord = /(?:[^\s"'`;&|<>()$]+|\$(?![({])){0,256}/y;
const nestedLine = /(?:[^\n"'`;&|<>()$]+|\$(?![({])|; ?(?=[\w.-]{1,64}=)){0,256}/y;
/** Inside the quotes of an option that takes data, where only the next form field ends a value. */
const dataWord = /(?:[^\s"'`&$]+|\$(?![({])|&(?![\w.-]{1,64}=)){0,256}/y;
const dataOption = /\s(?:-[duFH]|--(?:data[\w-]*|user|form|header|env|from-literal))[ =]?$/;

const variable = /\$(?:[A-Za-z_{(]|\d(?!\w))/y;
/** In single quotes a `$` is literal unless another shell reads it, so it has to look like a variable. */
const likelyVariable = /\$(?:[{(]|(?:[A-Z_][A-Z\d_]*|[a-z_]+|\d)(?![\w!@#%^*]))/y;
/** Substitutions, and a step up that would change which file a path names. */
const mustStayVisible = /\$\(|\$\{|[<>]\(|`[^`]*`|\/\.\.(?:\/|$)/;

/** For each character, where the quote around it opened, or -1. A line starts afresh: heredocs hold stray apostrophes. */
function quoteOpenings(text: string): Int32Array {
  const openings = new Int32Array(text.length);
  let opening = -1;
  for (let at = 0; at < text.length; at++) {
    const [character, quote] = [text.charAt(at), text.charAt(opening)];
    openings[at] = opening;
    if (character === '\n' || character === quote) opening = -1;
    else if (quote === '' && (character === '"' || character === "'")) opening = at;
    else if (character === '\\' && quote !== "'" && text[at + 1] !== '\n') openings[++at] = opening;
  }
  return openings;
}

export class CommandSyntax implements Syntax {
  #openings: Int32Array | undefined;

  /** `programs` are the names that the command runs. One that a "secret" would cover is left in view. */
  constructor(
    private readonly text: string,
    private readonly programs: ReadonlySet<string>,
  ) {}

  valueAt(at: number, extent: Extent): { start: number; end: number } {
    const { text } = this;
    const opening = this.#openingAt(at);
    // In `"Bearer "abc` the quote closes, and the word goes on outside it.
    const closes = text[at] === text[opening];
    const enclosing = closes ? '' : text.charAt(opening);
    const start = closes || text.startsWith("$'", at) ? at + 1 : at;
    const expands = (from: number) => endOf(enclosing === "'" ? likelyVariable : variable, text, from) > from;

    const quoted = quotedAt(text, start);
    if (quoted && (enclosing === '' || text[start] === '\\' || !text.slice(start, quoted.end).includes(enclosing))) {
      if (text[start] !== "'" && expands(quoted.start)) return { start, end: start };
      // Parts written next to each other are one word: 'ab'"cd".
      const joined = enclosing === '' && !/[,.:\]}]/.test(text.charAt(quoted.end + 1));
      const end = joined ? endOf(word, text, quoted.end + 1) : 0;
      return end > quoted.end + 1 ? { start, end } : quoted;
    }
    if (expands(start)) return { start, end: start };

    const from = enclosing === '' ? endOf(/["']/y, text, start) : start;
    const end = endOf(enclosing === '' ? word : this.#nestedValue(opening, extent), text, from);
    const isCall = text[end] === '(' && /^[\w.,:+[\]]*$/.test(text.slice(from, end));
    return { start: from, end: isCall ? from : end > from && text[end - 1] === '\\' ? end - 1 : end };
  }

  hideable(secret: Secret): Secret | undefined {
    const value = this.text.slice(secret.start, secret.end);
    const cuts = [value.search(mustStayVisible), this.#programIn(value, secret)];
    if (secret.kind !== 'private-key') {
      const operators = [...value.matchAll(/(?<!\\)[;&|<>`\n]/g)];
      cuts.push(operators.find(({ index }) => this.#openingAt(secret.start + index) < 0)?.index ?? -1);
    }
    const length = Math.min(value.length, ...cuts.filter((cut) => cut >= 0));
    return length > 0 ? { ...secret, end: secret.start + length } : undefined;
  }

  #openingAt(at: number): number {
    return (this.#openings ??= quoteOpenings(this.text))[at] ?? -1;
  }

  #nestedValue(opening: number, extent: Extent): RegExp {
    if (extent === 'line') return nestedLine;
    return dataOption.test(this.text.slice(Math.max(0, opening - 32), opening)) ? dataWord : nestedWord;
  }

  /** Where the first program inside the secret starts. A password may well equal the program that it is given to. */
  #programIn(value: string, { start, end }: Secret): number {
    const { text, programs } = this;
    if (programs.has(value)) return text.indexOf(value) === start && !text.includes(value, end) ? 0 : -1;
    for (const { 1: name = '', index } of value.matchAll(/[\s;&|(]*([^\s;&|()<>"']*)/g)) {
      if (programs.has(name)) return index;
    }
    return -1;
  }
}
