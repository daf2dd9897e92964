/** Adds entries to a document's `command_allowlist`, leaving every other character as its author wrote it. */
import { isDeepStrictEqual } from 'node:util';
import { isMap, isNode, isScalar, isSeq, parseDocument, type Node, type YAMLMap } from 'yaml';
import { normaliseText } from './text.js';

const KEY = 'command_allowlist';
const options = { schema: 'failsafe', merge: true } as const;

const startOf = (node: Node): number => node.range?.[0] ?? 0;
const endOf = (node: Node): number => node.range?.[1] ?? 0;

function valuesOf(text: string): Record<string, unknown> | undefined {
  const document = parseDocument(text, options);
  return document.errors.length > 0 ? undefined : { ...document.toJS({ maxAliasCount: -1 }) };
}

/** `source` must be a valid policy. Undefined when the list cannot be changed alone, as when an alias shares it. */
export function withAllowlistEntries(source: string, entries: readonly string[]): string | undefined {
  const text = normaliseText(source);
  const before = valuesOf(text);
  const present: unknown[] = Array.isArray(before?.[KEY]) ? before[KEY] : [];
  const added = [...new Set(entries)].filter((entry) => !present.includes(entry));
  if (added.length === 0) return source;

  const { contents: root } = parseDocument(text, options);
  const quoted = added.map((entry) => JSON.stringify(entry));
  const edited = isMap(root) ? intoMapping(text, root, quoted) : appended(text, '', quoted);
  return isDeepStrictEqual(valuesOf(edited), { ...before, [KEY]: [...present, ...added] }) ? edited : undefined;
}

const asLines = (indent: string, quoted: readonly string[]): string =>
  quoted.map((entry) => `\n${indent}- ${entry}`).join('');

const appended = (text: string, indent: string, quoted: readonly string[]): string =>
  `${text}${text === '' || text.endsWith('\n') ? '' : '\n'}${indent}${KEY}:${asLines(`${indent}  `, quoted)}\n`;

function intoMapping(text: string, root: YAMLMap, quoted: readonly string[]): string {
  const insert = (at: number, addition: string, replacing = 0) =>
    text.slice(0, at) + addition + text.slice(at + replacing);
  const indentOf = (node: Node) => ' '.repeat(startOf(node) - text.slice(0, startOf(node)).lastIndexOf('\n') - 1);
  const inline = quoted.join(', ');
  const list = root.get(KEY, true) as unknown;

  if (isSeq(list)) {
    const last = list.items.at(-1);
    if (!isNode(last)) return insert(startOf(list) + 1, inline);
    if (list.flow) return insert(endOf(last), `, ${inline}`);
    const lineEnd = `${text}\n`.indexOf('\n', endOf(last) - 1);
    return insert(lineEnd, asLines(indentOf(list), quoted));
  }
  if (isScalar(list)) {
    const [before, after] = [text[startOf(list) - 1] === ':' ? ' ' : '', text[endOf(list)] === '#' ? ' ' : ''];
    return insert(startOf(list), `${before}[${inline}]${after}`, endOf(list) - startOf(list));
  }
  if (!root.flow) return appended(text, indentOf(root), quoted);
  return insert(startOf(root) + 1, `"${KEY}": [${inline}]${root.items.length > 0 ? ', ' : ''}`);
}
