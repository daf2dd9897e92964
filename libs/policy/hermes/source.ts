/** Hermes' two files, read as Hermes reads them, remembering which keys the import has looked at. */
import { truthOf } from '../document/scalars.js';
import { childPath, isNull, readYaml, type Node } from '../document/yaml.js';
import type { Place, Problem, Written } from '../problem.js';
import { normaliseText } from '../text.js';

export const CONFIG = 'config.yaml';
export const ENV = '.env';

export interface Key extends Place {
  readonly node: Node;
}

const assignment =
  /^[ \t]*(?:export[ \t]+)?([A-Za-z_]\w*)[ \t]*=[ \t]*(?:"((?:\\.|[^"\\])*)"[ \t]*(?:#.*)?$|'([^']*)'[ \t]*(?:#.*)?$|(.*))/gm;

export class HermesSource {
  readonly problems: readonly Problem[];
  readonly duplicateKeys: readonly Problem[];
  /** From `.env`, and the top-level values that Hermes exports as variables. */
  readonly variables = new Map<string, Written<string>>();
  private readonly root: Key;
  private readonly seen = new Set<string>();

  constructor(config: string, env: string) {
    const { root, problems, duplicateKeys } = readYaml(normaliseText(config));
    const notAMapping = root.kind !== 'mapping' && root.kind !== 'broken' && !isNull(root);
    this.problems = notAMapping
      ? [{ path: '', line: 1, message: 'this is not a Hermes config, which is a mapping of keys' }]
      : problems;
    this.duplicateKeys = duplicateKeys;
    this.root = { path: '', line: 1, file: CONFIG, node: root };

    for (const key of childrenOf(this.root)) {
      if (key.node.kind !== 'scalar' || !/^[A-Z][A-Z0-9_]+$/.test(key.path)) continue;
      this.variables.set(key.path, { ...key, value: key.node.text });
      this.seen.add(key.path);
    }
    this.readEnv(normaliseText(env));
  }

  /** The value under a dotted path, unless it is absent or empty. */
  take(path: string): Key | undefined {
    this.seen.add(path);
    const key = this.peek(path);
    return key && !isNull(key.node) ? key : undefined;
  }

  peek(path: string): Key | undefined {
    if (path === '') return this.root;
    return childrenOf(this.peek(path.replace(/\.?[^.]*$/, ''))).find((child) => child.path === path);
  }

  /** A variable as a key. Hermes writes a list into one as JSON. */
  takeVariable(name: string): Key | undefined {
    const variable = this.variables.get(name);
    if (!variable?.value) return undefined;
    this.seen.add(name);
    const { value: text, ...place } = variable;
    const node: Node = text.startsWith('[')
      ? readYaml(text).root
      : { kind: 'scalar', line: place.line, text, bare: false };
    return { ...place, node };
  }

  /** Whether a variable of `.env` has been taken. */
  tookVariable(name: string): boolean {
    return this.seen.has(name) && this.variables.get(name)?.file === ENV;
  }

  /** Whether a key somewhere under this one has been taken. */
  tookFrom(section: string): boolean {
    return [...this.seen].some((path) => path.startsWith(`${section}.`) && this.peek(path));
  }

  /** The keys of a section that nothing has taken. */
  leftIn(section: string): Key[] {
    return childrenOf(this.peek(section)).filter(({ path }) => !this.seen.has(path));
  }

  private readEnv(text: string): void {
    let line = 1;
    let counted = 0;
    for (const { 1: name = '', 2: double, 3: single, 4: bare = '', index } of text.matchAll(assignment)) {
      line += text.slice(counted, index).split('\n').length - 1;
      counted = index;
      const value = double ?? single ?? bare.replace(/(^|\s)#.*/, '');
      this.variables.set(name, { path: name, line, file: ENV, value: value.trim() });
    }
  }
}

/** Of two equal keys, Hermes keeps the later. */
export function childrenOf(parent: Key | undefined): Key[] {
  if (parent?.node.kind !== 'mapping') return [];
  const entries = new Map(parent.node.entries.map((entry) => [entry.key, entry]));
  return [...entries.values()].map(({ key, line, value }) => ({
    path: childPath(parent.path, key),
    line,
    file: CONFIG,
    node: value,
  }));
}

export const itemsOf = ({ node, path, line, file }: Key): Key[] =>
  node.kind === 'list'
    ? node.items.map((item, index) => ({
        path: `${path}[${index}]`,
        line: file === ENV ? line : item.line,
        file,
        node: item,
      }))
    : [];

export const textOf = ({ node }: Key): string => (node.kind === 'scalar' ? node.text.trim() : '');

/** YAML 1.1: a bare `off` or `yes` is a boolean, and a quoted one is text. */
export const booleanOf = ({ node }: Key): boolean | undefined =>
  node.kind === 'scalar' && node.bare ? truthOf(node.text) : undefined;

export const isOn = (text: string): boolean => /^(true|1|yes|on)$/i.test(text);

/** A node as a value that YAML would write back the same way. */
export function plain(node: Node): unknown {
  if (node.kind === 'list') return node.items.map(plain);
  if (node.kind === 'mapping') return Object.fromEntries(node.entries.map(({ key, value }) => [key, plain(value)]));
  if (node.kind === 'broken' || (isNull(node) && node.text !== '~')) return null;
  if (node.bare && /^(true|false)$/i.test(node.text)) return truthOf(node.text);
  return node.bare && /^[1-9]\d{0,6}$/.test(node.text) ? Number(node.text) : node.text;
}
