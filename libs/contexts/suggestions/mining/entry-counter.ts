/** The first pass: counts the exact entries that people's approvals stand for, in bounded memory. */
import { exactEntry } from '#engine';
import { keyOf } from './entry.js';
import { dayLength, memoized, type Prompt } from './prompt.js';
import { spellingsOf, type Spelling } from './spellings.js';

export interface Counted extends Spelling {
  count: number;
  /** The approvals of the default window, which is what most lists ask for. */
  recent: number;
  lastAt: number;
}

type Counts = Pick<Counted, 'count' | 'recent' | 'lastAt'>;

export const mostApprovedFirst = (a: Counts, b: Counts): number =>
  b.recent - a.recent || b.count - a.count || b.lastAt - a.lastAt;

const recentDays = 90;

export class EntryCounter {
  private counted = new Map<string, Counted>();
  private readonly spellings = memoized(spellingsOf);

  constructor(
    private readonly now: number,
    private readonly capacity = 20_000,
  ) {}

  add(prompt: Prompt): void {
    if (prompt.answer !== 'approved') return;
    const asked = prompt.questions?.map(({ invocation }) => invocation && exactEntry(invocation));
    const spellings = this.spellings(prompt).filter(({ invocation }) => asked?.includes(invocation) ?? true);
    for (const [key, spelling] of new Map(spellings.map((each) => [keyOf(each), each]))) {
      // Cloned, since a word that is a slice would keep the whole of a long command in memory.
      const counted = this.counted.get(key) ?? { ...structuredClone(spelling), count: 0, recent: 0, lastAt: 0 };
      counted.count++;
      if (prompt.at >= this.now - recentDays * dayLength) counted.recent++;
      counted.lastAt = Math.max(counted.lastAt, prompt.at);
      this.counted.set(key, counted);
    }
    if (this.counted.size > this.capacity) this.forgetRarerHalf();
  }

  get entries(): Counted[] {
    return [...this.counted.values()];
  }

  /** These counts only choose what is replayed. The replay counts again, exactly. */
  private forgetRarerHalf(): void {
    const kept = this.entries.sort(mostApprovedFirst).slice(0, this.capacity / 2);
    this.counted = new Map(kept.map((entry) => [keyOf(entry), entry]));
  }
}
