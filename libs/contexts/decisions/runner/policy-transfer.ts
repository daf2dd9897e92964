/** Sends policies to a thread. Each is sent once, and so is a blocklist that several fleets' policies share. */
import { LRUCache } from 'lru-cache';
import { preparePolicy, type BlocklistSpec, type Policy, type PolicySpec } from '#engine';

/** A blocklist with its rules as lines: one long string is far quicker to copy. */
type FlatList = Omit<BlocklistSpec, 'rules'> & { readonly rules: string };

export interface PolicyMessage {
  readonly id: number;
  /** The first time only. A list that the thread has already is named by its id alone. */
  readonly content?: { readonly spec: PolicySpec; readonly lists: { id: number; list?: FlatList }[] };
  /** The ids of all the policies and lists that the thread is to keep. */
  readonly keep: readonly number[];
}

const ids = new WeakMap<object, number>();
let lastId = 0;

function idOf(thing: PolicySpec | BlocklistSpec): number {
  const id = ids.get(thing) ?? ++lastId;
  ids.set(thing, id);
  return id;
}

const withLists = (spec: PolicySpec, blocklists: BlocklistSpec[]): PolicySpec => ({
  ...spec,
  guards: { ...spec.guards, blocklists },
});

export class PolicySender {
  /** The ids of the policies in the thread, with those of their lists. */
  private readonly sent = new LRUCache<number, number[]>({ max: 8 });

  send(spec: PolicySpec): PolicyMessage {
    const id = idOf(spec);
    if (this.sent.get(id)) return { id, keep: this.kept() };
    const had = this.kept();
    const lists = spec.guards.blocklists.map((list) => ({
      id: idOf(list),
      list: had.includes(idOf(list)) ? undefined : { ...list, rules: list.rules.join('\n') },
    }));
    this.sent.set(id, spec.guards.blocklists.map(idOf));
    return { id, content: { spec: withLists(spec, []), lists }, keep: this.kept() };
  }

  private kept(): number[] {
    return [...this.sent.entries()].flat(2);
  }
}

export class PolicyReceiver {
  private readonly policies = new Map<number, Policy>();
  private readonly lists = new Map<number, BlocklistSpec>();

  receive({ id, content, keep }: PolicyMessage): Policy {
    for (const held of [this.policies, this.lists])
      for (const known of held.keys()) if (!keep.includes(known)) held.delete(known);
    if (content) {
      for (const { id, list } of content.lists)
        if (list) this.lists.set(id, { ...list, rules: list.rules.split('\n').filter(Boolean) });
      const blocklists = content.lists.map(({ id }) => received(this.lists, id));
      this.policies.set(id, preparePolicy(withLists(content.spec, blocklists)));
    }
    return received(this.policies, id);
  }
}

function received<T>(held: ReadonlyMap<number, T>, id: number): T {
  const found = held.get(id);
  if (!found) throw new Error('The thread was not sent this policy.');
  return found;
}
