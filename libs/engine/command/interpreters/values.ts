/** What is known about a value in a script, and the few operations that keep track of it. */
import type { Word } from '../invocation.js';
import { resolvePath } from '../paths.js';

export interface Value {
  /** A part that cannot be known is spelled `$name`, which a shell's reader takes for an unknown variable too. */
  readonly text: string;
  readonly known: boolean;
  /** Some of its text was written in the script. */
  readonly textual?: boolean;
  /** How it was reached, with imports resolved: `shutil.rmtree`, `socket.socket().connect`. */
  readonly name?: string;
  /** The value of which it is a member. */
  readonly receiver?: Value;
  readonly items?: readonly Value[];
  readonly entries?: ReadonlyMap<string, Value>;
  /** It is one of these, as a loop's variable is. */
  readonly choices?: readonly Value[];
  /** `environment` is the whole of it; `tree` is a path found by walking folders. */
  readonly origin?: 'input' | 'outside' | 'environment' | 'tree';
  /** It holds, or gives access to, the content of this file. */
  readonly file?: Value;
}

const maxChoices = 32;
/** Longer text, built up by the script itself, counts as unknown; that bounds `s = s + s`. */
const maxText = 16_384;
const maxName = 160;

export const text = (value: string): Value => ({ text: value, known: true, textual: true });
export const home = text('~');

const PLAIN_NAME = /^[A-Za-z]\w*$/;

/** Most values are made here, and all with the same fields, which keeps the code that reads them fast. */
function unknownValue(label: string, origin: Value['origin'], file?: Value, name?: string, receiver?: Value): Value {
  const word = PLAIN_NAME.test(label) ? label : (/[A-Za-z]\w*/.exec(label)?.[0] ?? 'value');
  return { text: `$${word}`, known: false, origin, file, name, receiver };
}

export const unknown = (label = 'value'): Value => unknownValue(label, undefined);

export const memberOf = (owner: Value, key: string, name: string): Value =>
  unknownValue(key, owner.origin, owner.file, name, owner);

/** Something unknown that is made from these values, and so carries what they carry. */
export const derived = (sources: readonly (Value | undefined)[], name?: string): Value =>
  unknownValue('value', sources.find((source) => source?.origin)?.origin, carriedFile(sources), name);

const carriedFile = (sources: readonly (Value | undefined)[]): Value | undefined =>
  sources.find((source) => source?.origin)?.file ?? sources.find((source) => source?.file)?.file;

export const reference = (name: string): Value => unknownValue(name, undefined, undefined, name);
export const list = (items: readonly Value[]): Value => ({ ...derived(items), items });
export const choicesOf = (value: Value): readonly Value[] => value.choices ?? [value];

export function oneOf(values: readonly Value[]): Value {
  const choices = values.slice(0, maxChoices + 1).flatMap(choicesOf);
  if (choices.length <= 1) return choices[0] ?? unknown();
  return {
    ...derived(choices),
    choices: choices.length > maxChoices ? [...choices.slice(0, maxChoices - 1), unknown()] : choices,
  };
}

export const elementOf = (value: Value): Value =>
  oneOf(choicesOf(value).map((choice) => (choice.items ? oneOf(choice.items) : derived([choice]))));

export function extend(name: string | undefined, suffix: string): string {
  return (name === undefined || name.length > maxName ? '?' : name) + suffix;
}

export function concatenate(left: Value, right: Value, separator = ''): Value {
  if (left.items)
    return left.items.length > maxChoices * 4
      ? left
      : list([...left.items, ...(right.items?.slice(0, maxChoices * 4) ?? [right])]);
  if (left.choices || right.choices) {
    const others = choicesOf(right).slice(0, left.choices ? 4 : undefined);
    return oneOf(
      choicesOf(left).flatMap((a) => others.map((b) => concatenate({ ...a, items: undefined }, b, separator))),
    );
  }
  const carried = derived([left, right]);
  if (left.text.length + right.text.length > maxText) return carried;
  return {
    origin: carried.origin,
    file: carried.file,
    text: left.text + separator + right.text,
    known: left.known && right.known,
    textual: (left.known && right.known) || [left, right].some((part) => part.textual && part.text !== ''),
  };
}

export const join = (values: readonly Value[], separator = ''): Value =>
  values.length === 0 ? text('') : values.reduce((whole, part) => concatenate(whole, part, separator));

/** Fills `%s` or `{}` from the arguments, in order or by name. */
export function format(template: Value, args: readonly Value[], named?: ReadonlyMap<string, Value>): Value {
  if (!template.textual || template.text.length > maxText) return derived([template, ...args]);
  let next = 0;
  const pieces = template.text.split(/(%[sdr]|\{\w*\})/).map((piece, at) => {
    if (at % 2 === 0) return { ...template, text: piece };
    const key = piece.startsWith('{') ? piece.slice(1, -1) : '';
    return (key === '' ? args[next++] : (named?.get(key) ?? args[Number(key)])) ?? unknown();
  });
  return join(pieces);
}

export const isTrue = (value: Value | undefined): boolean =>
  value !== undefined && !/^(?:false|False|None|null|nil|0)$/.test(value.name ?? value.text);

export const toWord = ({ text, known }: Value): Word => ({ text, known, glob: text.includes('*') });

export const parentOf = (path: Value): Value | undefined =>
  path.known && path.textual ? text(resolvePath('..', path.text)) : undefined;

/** The items of `*value`. Of lists that it may be, the items are taken place by place. */
export function spread(value: Value): readonly Value[] {
  const lists = choicesOf(value).map(({ items }) => items?.slice(0, 256) ?? [derived([value])]);
  const longest = lists.reduce((a, b) => (b.length > a.length ? b : a));
  return longest.map((_, at) => oneOf(lists.flatMap((items) => items[at] ?? [])));
}
