/** Python's fnmatch, in time linear in the text: `*` crosses everything, and there are no braces or escapes. */

export type Matcher = (text: string) => boolean;

const TOKEN = /\[!?\]?[^\]]*\]|[^]/gu;
const WILDCARD = /[*?]|\[[^\]]+\]/;

export const hasWildcard = (glob: string): boolean => WILDCARD.test(glob);

/** The glob's characters, wildcards and bracket classes, in order. */
export const globTokens = (glob: string): string[] => glob.match(TOKEN) ?? [];

/** Each stretch between stars has a fixed length, so taking its leftmost match never needs to be undone. */
export function compileGlob(glob: string, ignoreCase = false): Matcher {
  const flags = ignoreCase ? 'sui' : 'su';
  const stretches = [''];
  for (const token of globTokens(glob)) {
    stretches.push(token === '*' ? '' : `${stretches.pop() ?? ''}${tokenSource(token)}`);
  }
  const searches = stretches.map((source, index) => {
    return new RegExp(index === stretches.length - 1 ? `${source}$` : source, flags + (index === 0 ? 'y' : 'g'));
  });
  return (text) => {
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
