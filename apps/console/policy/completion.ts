/** Completes a policy's keys, values and conditions from the JSON Schema and the built-in rules that the server publishes. */
import type { Completion, CompletionSource } from '@codemirror/autocomplete';
import type { CatalogueRule, Client } from '#client';
import { placeAfter } from './completion-place.js';

export interface Schema {
  description?: string;
  type?: string | string[];
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
  properties?: Record<string, Schema>;
  items?: Schema;
  anyOf?: Schema[];
  /** Of a condition: the names that it can use. */
  definitions?: Record<'variable' | 'map' | 'function' | 'method', { enum: string[] }>;
}

interface Offer {
  /** The text before the cursor that an option replaces. */
  word: string;
  options: Completion[];
}

const nothing: Offer = { word: '', options: [] };

const keysOf = (schema?: Schema): Record<string, Schema> | undefined =>
  schema && (schema.properties ?? schema.anyOf?.map(keysOf).find(Boolean) ?? keysOf(schema.items));

function valuesOf(schema: Schema = {}): string[] {
  const { type, minimum = 0, maximum, anyOf } = schema;
  if (schema.enum) return schema.enum.filter((value) => typeof value === 'string');
  if (type === 'integer' && maximum === minimum + 1) return [String(minimum), String(maximum)];
  return [type].flat().includes('boolean') ? ['true', 'false'] : anyOf ? valuesOf(anyOf[0]) : [];
}

/** A policy's own findings are left out: a rule that matches them is mostly refused. */
function builtInsFor(path: string, catalogue: readonly CatalogueRule[]): Completion[] | undefined {
  const rules = catalogue.filter(({ category }) => category !== 'policy');
  const categories = [...new Set(rules.map(({ category }) => category))];
  if (path === 'rules.match.category') return categories.map((label) => ({ label }));
  if (path !== 'rules.match.finding') return undefined;
  const families = [...new Set(rules.map(({ id }) => id.replace(/\..*/, '.*')))];
  return [
    ...families.map((label) => ({ label, info: 'Every rule of this family.' })),
    ...rules.map(({ id, summary }) => ({ label: id, info: summary })),
  ];
}

function inCondition(typed: string, names: NonNullable<Schema['definitions']>): Offer {
  const unquoted = typed.startsWith('"') ? typed.slice(1).replaceAll('\\"', '"') : typed.replace(/^'/, '');
  const code = unquoted.replace(/"(?:\\.|[^"\\])*"|'[^']*'/g, '()');
  if (/["'#]/.test(code)) return nothing;
  const calls = (list: string[]) => list.map((label) => ({ label, apply: `${label}(`, detail: '()', boost: -1 }));
  const word = code.split(/[^\w.]/).at(-1) ?? '';
  const dot = word.lastIndexOf('.');
  const receiver = word.slice(0, dot + 1);
  const variables = names.variable.enum.filter((name) => name.startsWith(receiver)).map((label) => ({ label }));
  if (dot < 0) return { word, options: [...variables, ...calls(names.function.enum)] };
  if (variables.length > 0) return { word, options: variables };
  if (/^\d/.test(word) || names.map.enum.includes(word.slice(0, dot))) return nothing;
  return { word: word.slice(dot + 1), options: calls(names.method.enum) };
}

/** What may stand at the end of `before`, which is the document up to the cursor. */
export function completionsFor(root: Schema, catalogue: readonly CatalogueRule[], before: string): Offer {
  const { path, takesKey, typed } = placeAfter(before);
  const schema = path.reduce<Schema | undefined>((outer, name) => keysOf(outer)?.[name], root);
  if (schema?.definitions) return inCondition(typed, schema.definitions);
  const [, word] = /^["']?([\w.*-]*)$/.exec(typed) ?? [];
  if (word === undefined) return nothing;
  const keys = takesKey && word === typed && keysOf(schema);
  if (!keys)
    return { word, options: builtInsFor(path.join('.'), catalogue) ?? valuesOf(schema).map((label) => ({ label })) };
  const options = Object.entries(keys).map(([label, { description }]) => ({
    label,
    apply: `${label}: `,
    info: description,
  }));
  return { word, options };
}

let published: Schema | undefined;
let builtIns: CatalogueRule[] | undefined;

export const completePolicy =
  (api: Client): CompletionSource =>
  async (context) => {
    if (!context.explicit && !context.matchBefore(/[\w.]|\w-/)) return null;
    const schema: Schema = published ?? (await (await fetch('/policy.schema.json')).json());
    if (schema.properties) published = schema;
    // Keys are still completed if this fails, and the next keystroke asks again.
    builtIns ??= (await api.rules().catch(() => undefined))?.items;
    const { word, options } = completionsFor(schema, builtIns ?? [], context.state.sliceDoc(0, context.pos));
    // A dot changes what is on offer, so the options hold only until the next.
    const validFor = (text: string) => text.startsWith(word) && /^[\w-]*$/.test(text.slice(word.length));
    return { from: context.pos - word.length, options, validFor };
  };
