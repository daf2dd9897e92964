/** Lists as people type them into a field: one a line unless another separator is given. */

export const itemsIn = (text: string, separator = '\n'): string[] =>
  text.split(separator).flatMap((item) => item.trim() || []);

/** For an optional field: undefined if nothing was typed. */
export function listIn(text: string, separator?: string): string[] | undefined {
  const items = itemsIn(text, separator);
  return items.length > 0 ? items : undefined;
}
