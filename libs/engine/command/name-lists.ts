/** Lists of names are written as one string with spaces between them, which keeps the tables short. */

export const nameList = (names: string): string[] => names.match(/\S+/g) ?? [];

export const nameSet = (names: string): ReadonlySet<string> => new Set(nameList(names));

/** Gives each name in a key that key's value. */
export function nameMap<T>(table: Readonly<Record<string, T>>): ReadonlyMap<string, T> {
  const map = new Map<string, T>();
  for (const [names, value] of Object.entries(table)) for (const name of nameList(names)) map.set(name, value);
  return map;
}

/** A test for any one of these expressions, each standing for a whole word. */
export const anyOf = (patterns: string, flags?: string): RegExp =>
  new RegExp(`^(?:${nameList(patterns).join('|')})$`, flags);
