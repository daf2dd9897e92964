/** Reads the JSON settings in which Claude Code and Cursor keep lists of `Tool(argument)` under `permissions`. */
import { parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import type { Verdict } from '#contract';
import { childPath } from '../document/yaml.js';
import { wholeDocument, type Place } from '../problem.js';
import { lineFinder } from './lines.js';
import { checkCount, InvalidInput, type Entry, type Translation } from './permissions.js';
import { secretValues } from './report.js';

export interface Setting extends Place {
  readonly key: string;
  readonly node: Node;
}

export type TranslateEntry = (tool: string, argument: string | undefined, verdict: Verdict) => Translation;

/** Keys outside `permissions` that also decide what the agent may do. */
const GUARDS = /sandbox|hooks|allow|den[iy]|^ask$|block|mcpjson|ignore|approval|permission/i;

const asLeftOut = ({ path, line, key }: Setting): Entry => ({
  path,
  line,
  text: key,
  leftOut: 'no rule stands for this setting, so whatever it restricts is left to the agent',
});

export class JsonSettings {
  private readonly lineAt;
  private readonly overridden: Entry[] = [];
  private readonly top: Setting[];
  private readonly permissions: Map<string, Setting>;

  constructor(text: string) {
    this.lineAt = lineFinder(text);
    this.top = this.keysOf(this.parse(text), '');
    const permissions = this.top.find(({ key }) => key === 'permissions');
    if (permissions?.node.type !== 'object')
      throw new InvalidInput(permissions ?? wholeDocument, 'there is no "permissions" object to import');
    this.permissions = new Map(this.keysOf(permissions.node, 'permissions').map((each) => [each.key, each]));
  }

  /** A key of `permissions`, which is then no longer among the `rest`. */
  take(key: string): Setting | undefined {
    const setting = this.permissions.get(key);
    this.permissions.delete(key);
    return setting;
  }

  lists(translate: TranslateEntry): Entry[] {
    const items = (['deny', 'ask', 'allow'] as const).flatMap((verdict) => this.itemsOf(verdict));
    checkCount(items);
    return items.map((item) => {
      const [, tool, argument] = /^([^\s()]+)(?:\((.*)\))?$/s.exec(item.text) ?? [];
      if (tool === undefined) return { ...item, ignored: 'it is not of the form Tool or Tool(argument)' };
      return { ...item, ...translate(tool, argument?.trim(), item.verdict) };
    });
  }

  /** The settings that bear on permissions and have not been taken. */
  get rest(): Entry[] {
    const guards = this.top.filter(({ key }) => key !== 'permissions' && GUARDS.test(key));
    return [...this.overridden, ...[...this.permissions.values(), ...guards].map(asLeftOut)];
  }

  get unrelated(): Place[] {
    return this.top.filter(({ key }) => !GUARDS.test(key));
  }

  get secrets(): string[] {
    const variables = this.top.find(({ key }) => key === 'env')?.node.children ?? [];
    return secretValues(
      variables.map(({ children: [key, node] = [] }) => [String(key?.value), `${node?.value ?? ''}`]),
    );
  }

  private parse(text: string): Node | undefined {
    const errors: ParseError[] = [];
    let root;
    try {
      root = parseTree(text, errors, { allowTrailingComma: true });
    } catch (error) {
      throw error instanceof RangeError ? new InvalidInput(wholeDocument, 'the JSON is nested too deeply') : error;
    }
    const [first] = errors;
    if (!first) return root;
    const fault = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
    throw new InvalidInput({ path: '', line: this.lineAt(first.offset) }, `invalid JSON: ${fault.toLowerCase()}`);
  }

  private keysOf(parent: Node | undefined, parentPath: string): Setting[] {
    const settings = new Map<string, Setting>();
    for (const { offset, children: [name, node] = [] } of (parent?.type === 'object' && parent.children) || []) {
      const [key, line] = [String(name?.value), this.lineAt(offset)];
      const path = childPath(parentPath, key);
      const earlier = settings.get(key);
      if (earlier)
        this.overridden.push({ path, line: earlier.line, text: key, ignored: `the key on line ${line} replaces it` });
      if (node) settings.set(key, { key, path, line, node });
    }
    return [...settings.values()];
  }

  private itemsOf(verdict: Verdict): (Entry & { verdict: Verdict })[] {
    const list = this.take(verdict);
    if (!list || list.node.type === 'null') return [];
    if (list.node.type !== 'array') throw new InvalidInput(list, `${list.path} must be a list; put it in [ ]`);
    return (list.node.children ?? []).map(({ type, value, offset }, index) => {
      const place = { path: `${list.path}[${index}]`, line: this.lineAt(offset) };
      if (type !== 'string') throw new InvalidInput(place, `${place.path} must be text, such as "Read(.env)"`);
      return { ...place, text: String(value).trim(), verdict };
    });
  }
}
