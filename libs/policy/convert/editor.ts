/** Moves values within a policy's YAML, with their comments. */
import { isAlias, isMap, isNode, isScalar, isSeq, Pair, parseDocument, Scalar, visit, YAMLMap, YAMLSeq } from 'yaml';
import type { Document, Node } from 'yaml';

export interface Taken {
  readonly value: Node;
  /** What stood above and beside its key, and the sections that it has left empty. */
  readonly comment?: string;
}

const joined = (...comments: (string | null | undefined)[]): string | undefined =>
  comments.filter(Boolean).join('\n') || undefined;

const commentsOn = (node: unknown): string | undefined =>
  isNode(node) ? joined(node.commentBefore, node.comment) : undefined;

const pairIn = (map: unknown, key: string): Pair | undefined =>
  isMap(map) ? map.items.find((pair) => isScalar(pair.key) && pair.key.value === key) : undefined;

const isShared = (node: unknown): boolean =>
  isAlias(node) || (isNode(node) && node.anchor !== undefined) || pairIn(node, '<<') !== undefined;

export class PolicyEditor {
  private readonly document: Document;

  /** Every scalar is read as text, so that `off` and `010` are written back as they were. */
  constructor(source: string) {
    this.document = parseDocument(source, { schema: 'failsafe' });
  }

  /** Whether an anchor, an alias or a merge ties this key, or a section above it, to another place. */
  isTied(path: string): boolean {
    return this.nodesAlong(path).some(isShared);
  }

  /** The same, also for what is inside the value. */
  holdsTies(path: string): boolean {
    const value = this.nodesAlong(path).at(-1);
    let found = this.isTied(path);
    if (isNode(value)) visit(value, (_, node) => void (found ||= isShared(node)));
    return found;
  }

  /** Removes a key, and each section that is empty without it. */
  take(path: string): Taken {
    const nodes = this.nodesAlong(path);
    const value = nodes.at(-1);
    if (!isNode(value)) throw new Error(`${path} is not in the document.`);
    let comment = value.commentBefore;
    value.commentBefore = undefined;
    for (const [depth, key] of [...path.split('.').entries()].reverse()) {
      const section = nodes[depth];
      const pair = pairIn(section, key);
      if (!isMap(section) || !pair) break;
      const around = joined(commentsOn(pair.key), pair.value === value ? undefined : commentsOn(pair.value));
      // What stands above the first key is the heading of the whole file.
      if (depth === 0 && section.items[0] === pair && !this.document.commentBefore)
        this.document.commentBefore = around ?? null;
      else comment = joined(around, comment);
      section.items = section.items.filter((other) => other !== pair);
      if (section.items.length > 0) break;
    }
    return { value, comment: comment ?? undefined };
  }

  setDefault(kind: string, { value, comment }: Taken): void {
    const defaults = this.section('defaults', YAMLMap);
    const present = pairIn(defaults, kind);
    const key = isScalar(present?.key) ? present.key : new Scalar(kind);
    key.commentBefore = joined(key.commentBefore, comment, present && commentsOn(value));
    if (!present) defaults.items.push(new Pair(key, value));
  }

  addRule(id: string, key: string, { value, comment }: Taken, verdict: string): void {
    const rule = this.document.createNode({ id, match: { [key]: value }, verdict });
    rule.commentBefore = comment;
    this.section('rules', YAMLSeq).items.push(rule);
  }

  /** False if the test is not written out in its place. */
  setTestRule(index: number, id: string): boolean {
    const rule = this.document.getIn(['tests', index, 'rule'], true);
    if (!isScalar(rule) || isShared(rule)) return false;
    rule.value = id;
    return true;
  }

  toString(): string {
    return this.document.toString({ lineWidth: 0, flowCollectionPadding: false });
  }

  private nodesAlong(path: string): unknown[] {
    const nodes: unknown[] = [this.document.contents];
    for (const key of path.split('.')) nodes.push(pairIn(nodes.at(-1), key)?.value);
    return nodes;
  }

  /** A new one goes before the tests, and `defaults` before `rules`. */
  private section<T extends YAMLMap | YAMLSeq>(key: string, Collection: new () => T): T {
    const root = this.document.contents;
    if (!isMap(root)) throw new Error('A policy is a mapping.');
    let pair = pairIn(root, key);
    if (!pair) {
      const before = root.items.findIndex(
        (other) => other === pairIn(root, 'rules') || other === pairIn(root, 'tests'),
      );
      pair = new Pair(new Scalar(key));
      root.items.splice(before === -1 ? root.items.length : before, 0, pair);
    }
    const section = pair.value instanceof Collection ? pair.value : new Collection();
    if (section !== pair.value) section.commentBefore = commentsOn(pair.value);
    section.flow = false;
    pair.value = section;
    return section;
  }
}

/** Takes out of a list the entries for which `change` gives a new value, and gives a list of those. */
export function splitOff(list: Node, change: (entry: string) => string | undefined): YAMLSeq {
  const others = new YAMLSeq();
  if (!isSeq(list)) return others;
  others.flow = list.flow;
  list.items = list.items.filter((item) => {
    const value = isScalar(item) ? change(String(item.value)) : undefined;
    if (value === undefined || !isScalar(item)) return true;
    others.items.push(Object.assign(item, { value }));
    return false;
  });
  return others;
}
