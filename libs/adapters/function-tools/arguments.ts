/** Finds a tool's arguments by what their names mean, however the tool's author spelled them. */
import { isFields, type Fields } from '#hosts/calls';

/** `runCommand`, `run-command` and `Run Command` are all `run_command`. */
export const snakeCase = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[^a-z\d]+/gi, '_')
    .toLowerCase();

/** Strict schemas make a model send null for an argument that it leaves out. */
export const entriesLike = (input: Fields, names: RegExp): [string, unknown][] =>
  Object.entries(input).filter(([name, value]) => value != null && names.test(snakeCase(name)));

export function textsIn([name, value]: [string, unknown]): string[] {
  const items = [value].flat();
  if (items.every((item) => typeof item === 'string')) return items;
  throw new Error(`The tool call's "${name}" holds something other than text.`);
}

/** All of them, since a tool ignores an argument that it does not know, and a harmless one could hide the real one. */
export const textsLike = (input: Fields, names: RegExp): string[] => entriesLike(input, names).flatMap(textsIn);

export const fieldsLike = (input: Fields, names: RegExp): Fields[] =>
  entriesLike(input, names)
    .flatMap(([, value]) => value)
    .filter(isFields);
