/** What the history says about one candidate, kept by the day so that any window can be read from one run. */
import type { Candidate } from './candidates.js';
import { dayOf, type Prompt } from './prompt.js';

export interface Example {
  readonly seq: number;
  readonly at: number;
  readonly text: string;
}

export type DayTally = [day: number, approvals: number, saved: number, unapproved: number];

export interface Mined extends Candidate {
  readonly rules: readonly string[];
  readonly days: readonly Readonly<DayTally>[];
  /** For each person, the day of their last approval. */
  readonly approverDays: readonly number[];
  /** Newest first, as are the unapproved. */
  readonly examples: readonly Example[];
  readonly unapproved: readonly Example[];
}

/** What an entry does to one command. */
export interface Effect {
  readonly text: string;
  readonly rules: readonly string[];
  /** Nothing is left to ask about. */
  readonly allows: boolean;
  /** The destructive rules that would still ask. */
  readonly dangers: readonly string[];
}

const maxExamples = 3;
const maxApprovers = 200;

const withExample = (examples: readonly Example[], { seq, at }: Prompt, text: string): Example[] =>
  examples.some((other) => other.text === text && other.at > at)
    ? [...examples]
    : [{ seq, at, text }, ...examples.filter((other) => other.text !== text)]
        .sort((a, b) => b.at - a.at)
        .slice(0, maxExamples);

export class Evidence {
  private refuted = false;
  private readonly rules = new Set<string>();
  private readonly days = new Map<number, DayTally>();
  private readonly approvers = new Map<string, number>();
  private examples: Example[] = [];
  private unapproved: Example[] = [];

  constructor(private readonly candidate: Candidate) {}

  add(prompt: Prompt, effect: Effect): void {
    if (prompt.answer === 'denied') this.refuted ||= !this.wasDeniedForAnotherPart(prompt, effect);
    else if (prompt.answer === 'approved' && effect.dangers.length === 0) this.addApproval(prompt, effect);
    else if (effect.allows) {
      this.tallyOf(prompt)[3]++;
      this.unapproved = withExample(this.unapproved, prompt, effect.text);
    }
  }

  /** Undefined if a person denied what it covers, or nobody approved any of that. */
  result(): Mined | undefined {
    const { candidate, examples, unapproved } = this;
    if (this.refuted || examples.length === 0) return undefined;
    const [rules, days, approverDays] = [[...this.rules].sort(), [...this.days.values()], [...this.approvers.values()]];
    return { ...candidate, rules, days, approverDays, examples, unapproved };
  }

  /** Denying `make test && rm -r data` is no word against `make test`, and no suggestion can ever let it through. */
  private wasDeniedForAnotherPart({ questions }: Prompt, { dangers }: Effect): boolean {
    if (this.candidate.variedSince !== null) return false;
    return dangers.some((danger) => questions?.some(({ rule }) => rule === danger) ?? true);
  }

  private addApproval(prompt: Prompt, { text, rules, allows }: Effect): void {
    const tally = this.tallyOf(prompt);
    tally[1]++;
    if (allows) tally[2]++;
    for (const rule of rules) this.rules.add(rule);
    this.examples = withExample(this.examples, prompt, text);
    if (prompt.approver === undefined) return;

    // Put last again, so that whoever goes when there are too many is the one not seen for longest.
    this.approvers.delete(prompt.approver);
    this.approvers.set(prompt.approver, dayOf(prompt.at));
    const [oldest = ''] = this.approvers.keys();
    if (this.approvers.size > maxApprovers) this.approvers.delete(oldest);
  }

  private tallyOf({ at }: Prompt): DayTally {
    const day = dayOf(at);
    const tally = this.days.get(day) ?? [day, 0, 0, 0];
    this.days.set(day, tally);
    return tally;
  }
}
