/** What each session remembers, rebuilt from the notes of its decisions. */
import { LRUCache } from 'lru-cache';
import type { Note } from '#contract';
import { notesKept } from '#engine';
import { differs, type Objection } from '../result.js';
import type { DecisionEvent, KnownEvent } from '../schemas.js';
import { Recent } from './recent.js';

interface Entry {
  readonly seq: number;
  /** As JSON, which takes less room. */
  readonly note: string;
  /** For an ask, whose answer decides which of its notes count. */
  readonly approval?: { status: string };
}

interface Topic {
  readonly entries: readonly Entry[];
  /** The newest position whose notes may have been dropped. */
  readonly droppedUpTo: number;
}

/** Beyond those that count: a decision does not see the notes that are committed while it is judged. */
const spareNotes = 32;
/** In characters, with `overhead` more for each note. */
const room = 32_000_000;
const overhead = 150;

const textOf = ({ seq: _seq, ...note }: Note): string => JSON.stringify(note);

const counts = ({ approval }: Entry, topic: string): boolean =>
  !approval || (topic === 'denied' ? ['denied', 'expired'] : ['approved']).includes(approval.status);

/** A session belongs to the key that named it. */
const keyOf = ({ actor, data }: DecisionEvent, topic: string): string =>
  JSON.stringify([actor.key_id, data.session_digest ?? data.request.session, topic]);

export class Sessions {
  private readonly topics = new LRUCache<string, Topic>({
    maxSize: room,
    sizeCalculation: ({ entries }, key) => entries.reduce((sum, { note }) => sum + note.length + overhead, key.length),
    dispose: ({ entries }, _key, why) => {
      if (why === 'evict') this.lose(entries.at(-1)?.seq ?? 0);
    },
  });
  private readonly pending = new Recent<{ status: string }>(100_000);

  /** Notes up to the position `lostUpTo` may be missing: they lie before the export, were erased, or took too much room. */
  constructor(private lostUpTo: number) {}

  get isWhole(): boolean {
    return this.lostUpTo === 0;
  }

  lose(seq: number): void {
    this.lostUpTo = Math.max(this.lostUpTo, seq);
  }

  apply(event: KnownEvent): void {
    if (event.type === 'decision.made') this.add(event);
    if (event.type !== 'approval.settled') return;
    const approval = this.pending.get(event.data.approval_id);
    if (approval) approval.status = event.data.status;
    else if (this.pending.hasForgotten) this.lose(event.seq);
    this.pending.delete(event.data.approval_id);
  }

  /** What the decision would have found on these topics, had nothing been committed while it was judged. */
  about(decision: DecisionEvent, topics: readonly string[]): Note[] {
    return topics.flatMap((topic) =>
      (this.topics.get(keyOf(decision, topic))?.entries ?? [])
        .filter((entry) => counts(entry, topic))
        .slice(-notesKept(topic))
        .map(({ seq, note }): Note => ({ ...JSON.parse(note), seq })),
    );
  }

  /** Each note that a decision read names the decision that left it. */
  check(decision: DecisionEvent): Objection | undefined {
    const invented = decision.data.facts.memory?.find((note) => {
      const { topic, seq = Infinity } = note;
      const { entries = [], droppedUpTo = 0 } = this.topics.get(keyOf(decision, topic)) ?? {};
      const left = entries.filter((entry) => entry.seq === seq);
      if (left.some((entry) => counts(entry, topic) && entry.note === textOf(note))) return false;
      return seq > Math.max(this.lostUpTo, droppedUpTo);
    });
    return invented && differs(`It relies on a note on "${invented.topic}" that its session had not been left.`);
  }

  private add(decision: DecisionEvent): void {
    const { seq, data } = decision;
    if (!data.notes?.length) return;
    const approval = data.approval && { status: 'pending' };
    if (data.approval) this.pending.set(data.approval.id, approval);
    for (const note of data.notes) {
      const key = keyOf(decision, note.topic);
      const { entries = [], droppedUpTo = 0 } = this.topics.get(key) ?? {};
      const kept = entries.filter((entry) => entry.approval?.status === 'pending' || counts(entry, note.topic));
      kept.push({ seq, note: textOf(note), approval });
      const dropped = kept.splice(0, kept.length - notesKept(note.topic) - spareNotes);
      this.topics.set(key, { entries: kept, droppedUpTo: dropped.at(-1)?.seq ?? droppedUpTo });
    }
  }
}
