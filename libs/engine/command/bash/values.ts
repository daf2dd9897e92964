/** Keeps a list that a script builds up, as `files="$files $name"` does, from growing with every way through the script. */
import { joinWords, type Word } from '../invocation.js';
import { Fields } from './fields.js';
import type { Alternatives, Value } from './scope.js';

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

/** Long lists that start alike become one, which holds each of their items once. */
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
