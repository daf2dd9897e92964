/** What a session's earlier decisions left behind, read by topic, so that a caller need fetch only what is used. */
import type { Activity, DecisionRequest, Judgement, Note } from '#contract';
import { storable } from '../guards/secrets/masker.js';
import { categories } from '../rule.js';

const LONGEST_PATH = 512;

export const topics = {
  folders: 'folders',
  fetched: 'fetched',
  denied: 'denied',
  category: (name: string) => `category:${name}`,
  script: (path: string) => `script:${storable(path.slice(-LONGEST_PATH))}`,
} as const;

/** Those that a condition reads as `session`. */
export const sessionTopics: readonly string[] = [...categories.map(topics.category), topics.fetched, topics.denied];

/** The notes of a session of which a condition would read this. */
export const supposedNotes = (session: {
  categories?: readonly string[];
  fetched?: boolean;
  denied?: number;
}): Note[] =>
  [
    ...(session.categories ?? []).map(topics.category),
    ...(session.fetched ? [topics.fetched] : []),
    ...Array.from({ length: session.denied ?? 0 }, () => topics.denied),
  ].map((topic) => ({ topic }));

export const isScriptTopic = (topic: string): boolean => topic.startsWith(topics.script(''));

/** How many of a topic's newest notes count. */
export function notesKept(topic: string): number {
  if (topic === topics.folders || topic === topics.denied) return 256;
  return isScriptTopic(topic) ? 32 : 1;
}

/** From the last write that replaced all before it, or else all of them. */
export function sinceLast<T>(writes: readonly T[], replaces: (write: T) => boolean): T[] {
  return writes.slice(Math.max(writes.findLastIndex(replaces), 0));
}

/** The notes that still count after these were added. Past `most`, the scripts that were written first are forgotten. */
export function remember(memory: readonly Note[], added: readonly Note[], most = Infinity): Note[] {
  const all = new Memory([...memory, ...added]);
  const kept = [...new Set([...memory, ...added].map(({ topic }) => topic))].flatMap((topic) => all.about(topic));
  let excess = kept.length - most;
  return kept.filter(({ script }) => !script || excess-- <= 0);
}

/** Whether deciding again with these notes can give anything new. Most only say that a script does nothing that matters. */
export const mayChange = (notes: readonly Note[], { files }: DecisionRequest, { findings }: Judgement): boolean =>
  notes.some(({ script }) => script?.targets.length !== 0 || files !== undefined || findings.length > 0);

function byTopic(notes: readonly Note[]): Map<string, Note[]> {
  const grouped = new Map<string, Note[]>();
  for (const note of notes) if (grouped.get(note.topic)?.push(note) === undefined) grouped.set(note.topic, [note]);
  return grouped;
}

export class Memory {
  /** The topics that have been read. */
  readonly read: string[] = [];
  private readonly byTopic: ReadonlyMap<string, readonly Note[]> | undefined;

  /** False if the request belongs to no session. */
  readonly exists: boolean;

  /** Oldest first. */
  constructor(notes?: readonly Note[]) {
    this.exists = notes !== undefined;
    this.byTopic = notes?.length ? byTopic(notes) : undefined;
  }

  about(topic: string): readonly Note[] {
    if (!this.exists) return [];
    if (!this.read.includes(topic)) this.read.push(topic);
    return sinceLast(
      this.byTopic?.get(topic)?.slice(-notesKept(topic)) ?? [],
      ({ script }) => !!script && !script.adds,
    );
  }

  get folders(): { activities: Activity[]; isComplete: boolean } {
    const notes = this.about(topics.folders);
    return {
      activities: notes.flatMap(({ activities = [] }) => activities),
      isComplete: notes.length < notesKept(topics.folders),
    };
  }

  get categories(): string[] {
    return categories.filter((name) => this.about(topics.category(name)).length > 0);
  }

  get fetched(): boolean {
    return this.about(topics.fetched).length > 0;
  }

  get denied(): number {
    return this.about(topics.denied).length;
  }
}
