/** Replays recorded decisions under a draft, and tallies what would flip. */
import type { Baseline, DecisionRequest, Finding, Flip, Judgement, Verdict } from '#contract';
import { efforts, evaluate, modelMayClear, within, type Policy } from '#engine';

/** What a replay needs of a decision's record. */
export interface PastDecision extends Judgement {
  readonly fleet: string;
  readonly request: DecisionRequest;
  readonly facts: { readonly frozen?: boolean; readonly unattended_key?: boolean; readonly paired?: boolean };
  readonly step: string;
  readonly lossy: boolean;
  readonly review?: unknown;
}

/** Examples are kept as places in the log, so that erasing a decision also takes it out of every report. */
type TalliedFlip = Omit<Flip, 'examples'> & { example_seqs: number[] };

export interface Tallied {
  unchanged: number;
  loosened: number;
  tightened: number;
  indeterminate: number;
  flips: TalliedFlip[];
}

type Replayed = Pick<Judgement, 'verdict' | 'rule'>;

const strictness: Record<Verdict, number> = { allow: 0, ask: 1, deny: 2 };
const MAX_EXAMPLES = 3;
const MAX_FLIPS = 500;

/** Undefined when a model would have had the last word, and it was not asked the same at the time; or if it takes too long. */
function replay(policy: Policy, past: PastDecision, hasModel: boolean): Replayed | undefined {
  const grantFor = (_: unknown, { rule, text }: Finding) =>
    past.findings.find((found) => found.rule === rule && found.text === text)?.cleared?.grant_id;
  const { frozen, unattended_key: unattendedKey, paired } = past.facts;
  const outcome = within(efforts.long, () =>
    evaluate(policy, past.request, { frozen, unattendedKey, paired, grantFor }),
  );
  if (!outcome) return undefined;

  if (!modelMayClear(policy.spec, outcome)) return outcome;
  const wasFlagged = ({ rule, text }: Finding) =>
    past.findings.some((found) => found.rule === rule && found.text === text && !found.cleared);
  if (past.review === undefined || !outcome.open.every(({ finding }) => wasFlagged(finding)))
    return hasModel ? undefined : outcome;
  return past.step === 'model' ? { verdict: 'allow', rule: outcome.rule } : outcome;
}

export class Tally {
  private readonly counts = { unchanged: 0, loosened: 0, tightened: 0, indeterminate: 0 };
  private readonly flips = new Map<string, { flip: TalliedFlip; actions: Set<string> }>();

  /** Without a model, smart mode asks people as manual mode does. */
  constructor(
    private readonly against: Baseline,
    private readonly hasModel = true,
  ) {}

  /** Yields after each decision. One that has been erased has no data. */
  *addAll(
    decisions: readonly { seq: number; data: PastDecision | null }[],
    policiesOf: (fleet: string) => { draft: Policy; current: Policy } | undefined,
  ): Generator<void> {
    for (const { seq, data: past } of decisions) {
      const ofFleet = past && policiesOf(past.fleet);
      if (!ofFleet || past.lossy) {
        this.counts.indeterminate++;
        continue;
      }
      const { draft, current } = ofFleet;
      const before = this.against === 'recorded' ? past : replay(current, past, this.hasModel);
      const after = replay(draft, past, this.hasModel);
      if (!before || !after) this.counts.indeterminate++;
      else if (before.verdict === after.verdict) this.counts.unchanged++;
      else this.addFlip(seq, JSON.stringify(past.request.action), before, after);
      yield;
    }
  }

  result(): Tallied {
    const flips = [...this.flips.values()]
      .map(({ flip }) => flip)
      .sort((a, b) => a.effect.localeCompare(b.effect) || b.count - a.count);
    return { ...this.counts, flips: flips.slice(0, MAX_FLIPS) };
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
    };
    const { flip, actions } = this.flips.get(key) ?? { flip: first, actions: new Set<string>() };
    this.flips.set(key, { flip, actions });
    this.counts[effect]++;
    flip.count++;
    if (actions.size === MAX_EXAMPLES || actions.has(action)) return;
    actions.add(action);
    flip.example_seqs.push(seq);
  }
}
