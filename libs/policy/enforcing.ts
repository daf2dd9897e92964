/** Turns `monitor` into `enforce` in a document, or raises its ruleset, leaving every other character as its author wrote it. */
import { isDeepStrictEqual } from 'node:util';
import { isMap, isScalar, parseDocument } from 'yaml';
import { readPolicy } from './document/read.js';
import { normaliseText } from './text.js';

const options = { schema: 'failsafe', merge: true } as const;

export type Enforcing =
  | { readonly source: string }
  /** `shared`: the word comes from an anchor, so it cannot be changed alone. */
  | { readonly refused: 'unknown' | 'shared' };

/** `source` must be a valid policy. Without `id`, the layer's `enforcement` is set. What is enforced already stays as it is. */
export function withEnforced(source: string, id?: string): Enforcing {
  const text = normaliseText(source);
  const { rules = [], enforcement } = readPolicy(text).written;
  const ids = rules.map((rule) => rule.id?.value);
  const at = ids.includes(id) ? ids.indexOf(id) : ids.indexOf(id?.replace(/^rule\./, ''));
  if (id !== undefined && at < 0) return { refused: 'unknown' };
  if (id === undefined && !enforcement) return withKey(text, 'enforcement: enforce');
  if ((id === undefined ? enforcement : rules[at]?.mode)?.value !== 'monitor') return { source };

  const path = id === undefined ? ['enforcement'] : ['rules', at, 'mode'];
  const word = parseDocument(text, options).getIn(path, true);
  if (!isScalar(word) || !word.range) return { refused: 'shared' };
  const [start, end] = word.range;
  const edited = text.slice(0, start) + text.slice(start, end).replace(/monitor/i, 'enforce') + text.slice(end);
  const modesOf = (each: string) => {
    const { written } = readPolicy(each);
    return [written.enforcement, ...(written.rules ?? []).map(({ mode }) => mode)].map((mode) => mode?.value);
  };
  const wanted = modesOf(text).with(id === undefined ? 0 : at + 1, 'enforce');
  return isDeepStrictEqual(modesOf(edited), wanted) ? { source: edited } : { refused: 'shared' };
}

/** `source` must be a valid policy. A ruleset that is as high already stays as it is. */
export function withRuleset(source: string, ruleset: number): Enforcing {
  const text = normaliseText(source);
  const written = readPolicy(text).written.ruleset;
  if (!written) return withKey(text, `ruleset: ${ruleset}`);
  if (written.value >= ruleset) return { source };
  const word = parseDocument(text, options).get('ruleset', true);
  if (!isScalar(word) || !word.range || word.anchor) return { refused: 'shared' };
  const [start, end] = word.range;
  return { source: text.slice(0, start) + text.slice(start, end).replace(/\d+/, String(ruleset)) + text.slice(end) };
}

/** A layer says nothing of a key while it follows the organisation's, or the default. */
function withKey(text: string, key: string): Enforcing {
  const { contents: root } = parseDocument(text, options);
  if (!isMap(root)) return { source: `${text.trimEnd()}\n${key}\n`.trimStart() };
  const [start] = root.range;
  if (root.flow) return { source: `${text.slice(0, start + 1)} ${key}, ${text.slice(start + 1)}` };
  const indent = ' '.repeat(start - text.slice(0, start).lastIndexOf('\n') - 1);
  return { source: `${text.slice(0, start)}${key}\n${indent}${text.slice(start)}` };
}
