/** Completes a policy's keys and values from the JSON Schema that the server publishes. */
import type { CompletionContext, CompletionResult } from '@codemirror/autocomplete';

export interface Schema {
  description?: string;
  type?: string | string[];
  enum?: unknown[];
  properties?: Record<string, Schema>;
  items?: Schema;
  anyOf?: Schema[];
}

const keysOf = (schema?: Schema): Record<string, Schema> | undefined =>
  schema && (schema.properties ?? schema.anyOf?.map(keysOf).find(Boolean) ?? keysOf(schema.items));

/** The keys that enclose a key at `column`, outermost first, read from the indentation above it. */
function pathTo(above: readonly string[], column: number): string[] {
  const path = [];
  let depth = column;
  for (const line of above.toReversed()) {
    const [, indent = '', key] = /^([ -]*)(\w+):/.exec(line) ?? [];
    if (key === undefined || indent.length >= depth) continue;
    path.unshift(key);
    depth = indent.length;
  }
  return path;
}

/** What may stand at the end of `before`, which is the document up to the cursor. */
export function completionsFor(schema: Schema, before: string): { label: string; apply?: string; info?: string }[] {
  const lines = before.split('\n');
  const [matched, indent = '', key = '', colon] = /^([ -]*)(\w*)(: +\w*)?$/.exec(lines.pop() ?? '') ?? [];
  if (matched === undefined) return [];
  const keys =
    keysOf(pathTo(lines, indent.length).reduce<Schema | undefined>((outer, name) => keysOf(outer)?.[name], schema)) ??
    {};
  if (!colon)
    return Object.entries(keys).map(([label, { description }]) => ({ label, apply: `${label}: `, info: description }));
  const words = keys[key]?.enum?.filter((value) => typeof value === 'string');
  return (words ?? ([keys[key]?.type].flat().includes('boolean') ? ['true', 'false'] : [])).map((label) => ({ label }));
}

let published: Schema | undefined;

export async function completePolicy(context: CompletionContext): Promise<CompletionResult | null> {
  const word = context.matchBefore(/\w*/);
  if (!word || (word.text === '' && !context.explicit)) return null;
  const schema: Schema = published ?? (await (await fetch('/policy.schema.json')).json());
  if (schema.properties) published = schema;
  return {
    from: word.from,
    options: completionsFor(schema, context.state.sliceDoc(0, context.pos)),
    validFor: /^\w*$/,
  };
}
