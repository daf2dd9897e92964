/** Counts what a draft would make of recorded decisions. */
import type { Baseline, Flip, Indeterminacy } from '#contract';
import { strictness, type Policy } from '#engine';
import type { PastDecision } from './decide-again.js';
import { replay, type PastGuards, type Replayed } from './replay.js';

/** Decisions are kept as places in the log, so that erasing one also takes it out of every report. */
type TalliedFlip = Omit<Flip, 'examples' | 'listed'> & { example_seqs: number[]; seqs: number[] };

export interface Tallied {
  unchanged: number;
  loosened: number;
  tightened: number;
  indeterminate: number;
  causes: Partial<Record<Indeterminacy, number>>;
  flips: TalliedFlip[];
}

const MAX_EXAMPLES = 3;
const MAX_FLIPS = 500;
/** The flips of a report share this many places, since the report is one event. */
const MAX_LISTED = 20_000;

export class Tally {
  private readonly counts = { unchanged: 0, loosened: 0, tightened: 0, indeterminate: 0 };
  private readonly causes: Partial<Record<Indeterminacy, number>> = {};
  private readonly flips = new Map<string, { flip: TalliedFlip; actions: Set<string> }>();

  /** Without a model, smart mode asks people as manual mode does. */
  constructor(
    private readonly against: Baseline,
    private readonly hasModel = true,
  ) {}

  /** Yields after each decision. One that has been erased has no data. */
  *addAll(
    decisions: readonly { seq: number; data: PastDecision | null; guards?: PastGuards }[],
    policiesOf: (fleet: string) => { draft: Policy; current: Policy } | undefined,
  ): Generator<void> {
    for (const { seq, data: past, guards } of decisions) {
      const ofFleet = past && policiesOf(past.fleet);
      if (!ofFleet) {
        this.addIndeterminate('erased');
        continue;
      }
      const before = this.against === 'recorded' ? past : replay(ofFleet.current, past, this.hasModel, guards);
      const after = replay(ofFleet.draft, past, this.hasModel, guards);
      if (typeof after === 'string') this.addIndeterminate(after);
      else if (typeof before === 'string') this.addIndeterminate(before);
      else if (before.verdict === after.verdict) this.counts.unchanged++;
      else this.addFlip(seq, JSON.stringify(past.request.action), before, after);
      yield;
    }
  }

  result(): Tallied {
    const flips = [...this.flips.values()]
      .map(({ flip }) => flip)
      .sort((a, b) => a.effect.localeCompare(b.effect) || b.count - a.count)
      .slice(0, MAX_FLIPS);
    const share = Math.floor(MAX_LISTED / flips.length);
    return {
      ...this.counts,
      causes: this.causes,
      flips: flips.map((flip) => ({ ...flip, seqs: flip.seqs.slice(0, share) })),
    };
  }

  private addIndeterminate(cause: Indeterminacy): void {
    this.counts.indeterminate++;
    this.causes[cause] = (this.causes[cause] ?? 0) + 1;
  }

  private addFlip(seq: number, action: string, before: Replayed, after: Replayed): void {
    const effect = strictness[after.verdict] < strictness[before.verdict] ? 'loosened' : 'tightened';
    const { rule } = effect === 'loosened' ? before : after;
    const key = JSON.stringify([before.verdict, after.verdict, rule?.id, rule?.pattern]);
    const first: TalliedFlip = {
      effect,
      before: before.verdict,
      after: after.verdict,
      rule,
      count: 0,
      example_seqs: [],
      seqs: [],
    };
    const { flip, actions } = this.flips.get(key) ?? { flip: first, actions: new Set<string>() };
    this.flips.set(key, { flip, actions });
    this.counts[effect]++;
    if (flip.count++ < MAX_LISTED) flip.seqs.push(seq);
    if (actions.size === MAX_EXAMPLES || actions.has(action)) return;
    actions.add(action);
    flip.example_seqs.push(seq);
  }
}
