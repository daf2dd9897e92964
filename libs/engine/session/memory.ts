/** What a session's earlier decisions left behind, read by topic, so that a caller need fetch only what is used. */
import type { Activity, Note } from '#contract';
import { categories } from '../rule.js';

export const topics = {
  folders: 'folders',
  fetched: 'fetched',
  denied: 'denied',
  category: (name: string) => `category:${name}`,
  script: (path: string) => `script:${path}`,
} as const;

/** How many of a topic's newest notes count. */
export function notesKept(topic: string): number {
  if (topic === topics.folders || topic === topics.denied) return 256;
  return topic.startsWith(topics.script('')) ? 32 : 1;
}

const sinceRewritten = (notes: readonly Note[]): readonly Note[] =>
  notes.slice(
    Math.max(
      notes.findLastIndex(({ script }) => script && !script.adds),
      0,
    ),
  );

/** The notes that still count after these were added. */
export function remember(memory: readonly Note[], added: readonly Note[]): Note[] {
  const all = new Memory([...memory, ...added]);
  return [...new Set([...memory, ...added].map(({ topic }) => topic))].flatMap((topic) => all.about(topic));
}

export class Memory {
  /** The topics that have been read. */
  readonly read = new Set<string>();
  private readonly byTopic = new Map<string, Note[]>();

  /** Oldest first. */
  constructor(notes: readonly Note[] = []) {
    for (const note of notes)
      if (this.byTopic.get(note.topic)?.push(note) === undefined) this.byTopic.set(note.topic, [note]);
  }

  about(topic: string): readonly Note[] {
    this.read.add(topic);
    return sinceRewritten(this.byTopic.get(topic)?.slice(-notesKept(topic)) ?? []);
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
