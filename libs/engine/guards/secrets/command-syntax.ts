/** Where a value ends in a command, so that masking hides literal text and never code. */
import { quotedAt } from './plain-syntax.js';
import { endOf, type Secret, type Syntax } from './secret.js';

/** The rest of a shell word: bare text, escapes, and quoted parts without spaces or operators. */
const word = /(?:[^\s"'`\\;&|<>()$]+|\$(?![({])|\\[^\n"']|"[^\s"`;&|<>()]*"|'[^\s'`;&|<>()]*'){0,256}/y;
/** Inside somebody else's quotes, which may hold a script. */
const nestedWord = /(?:[^\s"'`;&|<>()$]+|\$(?![({])){0,256}/y;
const nestedLine = /(?:[^\n"'`;&|<>()$]+|\$(?![({])|; ?(?=[\w.-]{1,64}=)){0,256}/y;
const variable = /\$(?:[A-Za-z_{(]|\d(?!\w))/y;
const substitution = /\$\(|\$\{|[<>]\(|`[^`]*`/;

/** For each character, the quote that is open before it. A line starts afresh, as heredocs hold stray apostrophes. */
function openQuotes(text: string): string[] {
  const open: string[] = [];
  let quote = '';
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    open.push(quote);
    if (character === '\n' || character === quote) quote = '';
    else if (quote === '' && (character === '"' || character === "'")) quote = character;
    else if (character === '\\' && quote !== "'" && text[at + 1] !== '\n') at = open.push(quote) - 1;
  }
  return open;
}

/** `programs` are the names that the command runs. One that a "secret" would cover is left in view. */
export function commandSyntax(text: string, programs: ReadonlySet<string>): Syntax {
  let open: string[] | undefined;
  const quoteAt = (at: number) => (open ??= openQuotes(text))[at] ?? '';

  /** Where the first program inside the secret starts. A password may well equal the program that it is given to. */
  function programAt(value: string, { start, end }: Secret): number {
    if (programs.has(value)) return text.indexOf(value) === start && !text.includes(value, end) ? 0 : -1;
    if (programs.size === 0) return -1;
    for (const { 1: name = '', index } of value.matchAll(/[\s;&|(]*([^\s;&|()<>"']*)/g)) {
      if (programs.has(name)) return index;
    }
    return -1;
  }

  return {
    valueAt(at, extent) {
      const enclosing = quoteAt(at);
      const closes = enclosing !== '' && text[at] === enclosing;
      const start = closes || text.startsWith("$'", at) ? at + 1 : at;
      const quoted = quotedAt(text, start);
      const leavesEnclosing =
        quoted && enclosing && !closes && text[start] !== '\\' && text.slice(start, quoted.end).includes(enclosing);
      if (quoted && !leavesEnclosing) {
        const expands = text[start] !== "'" && endOf(variable, text, quoted.start) > quoted.start;
        if (expands) return { start, end: start };
        // Parts written next to each other are one word: 'ab'"cd".
        const joined = enclosing === '' && !/[,.:\]}]/.test(text.charAt(quoted.end + 1));
        const rest = joined ? endOf(word, text, quoted.end + 1) : 0;
        return rest > quoted.end + 1 ? { start, end: rest } : quoted;
      }
      if (endOf(variable, text, start) > start) return { start, end: start };

      const nested = enclosing !== '' && !closes;
      const from = nested ? start : endOf(/["']/y, text, start);
      let end = endOf(nested ? (extent === 'line' ? nestedLine : nestedWord) : word, text, from);
      // A name before a bracket is a call.
      if (text[end] === '(' && /^[\w.,:+[\]]*$/.test(text.slice(from, end))) end = from;
      else if (end > from && text[end - 1] === '\\') end--;
      return { start: from, end };
    },

    hideable(secret) {
      if (secret.kind === 'token') return secret;
      const value = text.slice(secret.start, secret.end);
      const cuts = [value.search(substitution), programAt(value, secret)];
      if (secret.kind !== 'private-key') {
        const operator = [...value.matchAll(/(?<!\\)[;&|<>`\n]/g)].find(({ index }) => !quoteAt(secret.start + index));
        cuts.push(operator?.index ?? -1);
      }
      const length = Math.min(value.length, ...cuts.filter((cut) => cut >= 0));
      return length > 0 ? { ...secret, end: secret.start + length } : undefined;
    },
  };
}
