/** The values that a variable may have, and how long lists among them are merged. */
import { joinWords, type Word } from '../invocation.js';
import { Fields } from './fields.js';

/** The elements of an array; a scalar has one, and a name that was unset has none. */
export type Value = readonly Word[];
/** `undefined` is whatever the shell had before this command. */
export type Alternatives = readonly (Value | undefined)[];

/** A shorter value may be a command, whose words mean something only in their order. */
const LEADING_ITEMS = 4;

const items = new WeakMap<Value, readonly Word[]>();

function itemsOf(value: Value): readonly Word[] {
  const [text] = value;
  if (value.length !== 1 || !text) return value;
  if (!text.text.includes(' ') || /[\n;|&]/.test(text.text.replace(/\$\(.*\)|`.*`/gs, ''))) return value;
  if (!items.has(value)) {
    const fields = new Fields();
    fields.split(text, ' ');
    items.set(value, fields.finish());
  }
  return items.get(value) ?? value;
}

/** A value that starts with an unknown word is no command that could be recognised, so its order does not matter. */
function startOf(list: readonly Word[]): readonly Word[] {
  return list.slice(0, list[0]?.known ? LEADING_ITEMS : 0);
}

/** Of the unknown items that end in the same name, one stands for all. */
const keyOf = ({ text, known }: Word): string => (known ? text : text.slice(Math.max(text.lastIndexOf('/'), 0)));

/** Long lists that start alike become one, so that `files="$files $name"` does not grow with every way through a script. */
export function mergeLists(alternatives: Alternatives): Alternatives {
  if (alternatives.length < 2) return alternatives;
  const groups = new Map<string | Value | undefined, Alternatives>();
  for (const value of alternatives) {
    const all = value ? itemsOf(value) : [];
    const key = all.length > LEADING_ITEMS ? joinWords(startOf(all)).text : value;
    groups.set(key, [...(groups.get(key) ?? []), value]);
  }
  if (groups.size === alternatives.length) return alternatives;
  return [...groups.values()].map(([first, ...others]) => {
    if (!first || others.length === 0) return first;
    const start = startOf(itemsOf(first));
    const rest = [first, ...others].flatMap((value) => itemsOf(value ?? []).slice(start.length));
    const all = [...start, ...new Map(rest.map((item) => [keyOf(item), item])).values()];
    return first.length === 1 ? [joinWords(all)] : all;
  });
}
