/**
 * A shape reads one part of a YAML tree and describes it as JSON Schema. It keeps whatever is sound beside what is
 * not, each value with its line, so that one pass finds every error in a document.
 */
import { problemAt, quote, type Place, type Problem, type Written } from '../problem.js';
import { nearest } from './nearest.js';
import { childPath, isNull, type Node } from './yaml.js';

export type JsonSchema = Readonly<Record<string, unknown>>;

export interface Reading {
  readonly problems: Problem[];
  /** Advice on a key that is right somewhere else. */
  readonly adviseOn?: (key: string, parentPath: string) => string | undefined;
}

export interface Shape<T> {
  readonly schema: JsonSchema;
  /** Its key in a document, where that is not its name in the section. */
  readonly key?: string;
  /** A section's keys. */
  readonly fields?: Fields;
  read(node: Node, path: string, reading: Reading): T | undefined;
}

type Fields = Readonly<Record<string, Shape<unknown>>>;
export type ValueOf<S> = S extends Shape<infer T> ? T : never;
type Section<F extends Fields> = { readonly [K in keyof F]?: ValueOf<F[K]> } & { readonly at: Place };

function describe(node: Node): string {
  if (node.kind !== 'scalar') return `a ${node.kind}`;
  return isNull(node) ? 'empty' : quote(node.text);
}

export function wrongType(node: Node, path: string, { problems }: Reading, expected: string): undefined {
  if (node.kind === 'broken') return undefined;
  problems.push({
    path,
    line: node.line,
    message: `${path || 'the document'} is ${describe(node)}; write ${expected}`,
  });
  return undefined;
}

export const described = <T>(description: string, shape: Shape<T>): Shape<T> => ({
  ...shape,
  schema: { description, ...shape.schema },
});

export function list<T>(item: Shape<T>): Shape<readonly T[]> {
  return {
    schema: { type: ['array', 'null'], items: item.schema },
    read(node, path, reading) {
      if (isNull(node)) return [];
      if (node.kind === 'list') {
        return node.items.flatMap((child, index) => item.read(child, `${path}[${index}]`, reading) ?? []);
      }
      const example = node.kind === 'scalar' ? `: [${quote(node.text)}]` : ', each entry after "- "';
      return wrongType(node, path, reading, `a list${example}`);
    },
  };
}

/** One value, or a list of them that is not empty. */
export function oneOrMore<T>(item: Shape<T>): Shape<readonly T[]> {
  const many = list(item);
  return {
    schema: { anyOf: [item.schema, { type: 'array', minItems: 1, items: item.schema }] },
    read(node, path, reading) {
      if (node.kind !== 'list') return [item.read(node, path, reading)].filter((value) => value !== undefined);
      if (node.items.length > 0) return many.read(node, path, reading);
      reading.problems.push({
        path,
        line: node.line,
        message: `${path} is an empty list, which nothing matches; fill it`,
      });
      return undefined;
    },
  };
}

/** Whatever JSON can hold. */
export const json: Shape<Written<unknown>> = {
  schema: {},
  read: (node, path) => ({ path, line: node.line, value: jsonOf(node) }),
};

function jsonOf(node: Node): unknown {
  if (node.kind === 'list') return node.items.map(jsonOf);
  if (node.kind === 'mapping') return Object.fromEntries(node.entries.map(({ key, value }) => [key, jsonOf(value)]));
  if (node.kind === 'broken' || isNull(node)) return null;
  return node.bare && /^(?:true|false|-?(?:0|[1-9]\d*)(?:\.\d+)?)$/.test(node.text) ? JSON.parse(node.text) : node.text;
}

/** A mapping with fixed keys. Of each list among the `required`, one key will do. */
export function section<F extends Fields>(
  fields: F,
  required: readonly ((keyof F & string) | (keyof F & string)[])[] = [],
): Shape<Section<F>> {
  const byKey = new Map(Object.entries(fields).map(([name, field]) => [field.key ?? name, { name, field }]));
  const keys = [...byKey.keys()];
  const always = required.filter((key) => typeof key === 'string');
  return {
    fields,
    schema: {
      type: required.length > 0 ? 'object' : ['object', 'null'],
      properties: Object.fromEntries([...byKey].map(([key, { field }]) => [key, field.schema])),
      ...(always.length > 0 && { required: always }),
      additionalProperties: false,
    },
    read(node, path, reading) {
      if (isNull(node) && required.length === 0) return undefined;
      if (node.kind !== 'mapping') return wrongType(node, path, reading, `a mapping of ${keys.join(', ')}`);
      const at = { path, line: node.line };
      const values: Record<string, unknown> = { at };
      for (const { key, line, value } of node.entries) {
        const { name = key, field } = byKey.get(key) ?? {};
        if (field) {
          const read = field.read(value, childPath(path, key), reading);
          if (read !== undefined) values[name] = read;
        } else {
          const message = `unknown key ${quote(key)} ${path ? `in ${path}` : 'at the top level'}`;
          reading.problems.push({
            path: childPath(path, key),
            line,
            message: `${message}; ${advise(key, path, reading)}`,
          });
        }
      }
      for (const wanted of required.map((key): string[] => [key].flat())) {
        if (node.entries.some(({ key }) => wanted.includes(key) || wanted.includes(nearest(key, keys) ?? ''))) continue;
        reading.problems.push(problemAt(at, `${path || 'the document'} has no "${wanted[0]}"; add one`));
      }
      return values as Section<F>;
    },
  };

  function advise(key: string, path: string, { adviseOn }: Reading): string {
    const likely = nearest(key, keys);
    return adviseOn?.(key, path) ?? (likely ? `did you mean "${likely}"?` : `remove it, or use ${keys.join(', ')}`);
  }
}

/** A mapping whose keys are the author's own. */
export function dictionary<T>(item: Shape<T>, example: string): Shape<readonly Written<{ key: string; item: T }>[]> {
  return {
    schema: { type: ['object', 'null'], additionalProperties: item.schema },
    read(node, path, reading) {
      if (isNull(node)) return [];
      if (node.kind !== 'mapping') return wrongType(node, path, reading, `a mapping, such as ${example}`);
      return node.entries.flatMap(({ key, line, value }) => {
        const read = item.read(value, childPath(path, key), reading);
        return read === undefined ? [] : { path: childPath(path, key), line, value: { key, item: read } };
      });
    },
  };
}

/** A section that may be shortened to the list under one of its keys. */
export function orItsList<F extends Fields>(fields: F, key: keyof F & string): Shape<Section<F>> {
  const whole = section(fields);
  const short = fields[key];
  return {
    fields,
    schema: { anyOf: [whole.schema, short?.schema] },
    read: (node, path, reading) =>
      node.kind === 'list'
        ? ({ at: { path, line: node.line }, [key]: short?.read(node, path, reading) } as Section<F>)
        : whole.read(node, path, reading),
  };
}
