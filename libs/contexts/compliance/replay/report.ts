/** Counts what became of the decisions, and keeps a bounded number of them to show. */
import { actionText, cutAt, type Judgement, type LogEvent, type Verdict } from '#contract';
import { engineVersion } from '#engine';
import { reasons, type Objection, type Reason, type Result } from './result.js';
import type { DataOf } from './schemas.js';

export type { Reason };

interface Answer {
  readonly verdict: Verdict;
  readonly rule: string | null;
}

/** Of a decision that was erased or cannot be read, only the envelope is known. */
export interface Sample extends Pick<LogEvent, 'seq' | 'id' | 'at'> {
  readonly fleet?: string;
  readonly action?: string;
  readonly recorded?: Answer;
  readonly replayed?: Answer;
  readonly detail?: string;
}

export interface NotReplayed {
  readonly reason: Reason;
  readonly count: number;
  /** Those that the export speaks against, as by giving another verdict on what was kept. They are the first examples. */
  readonly doubtful: number;
  readonly examples: Sample[];
}

export interface ReplayReport {
  readonly engine_version: string;
  /** The export begins with the log, so it tells of every key and freeze. */
  readonly from_start: boolean;
  readonly decisions: number;
  readonly matched: number;
  /** The matches that run a script whose text is not in the log. */
  readonly matched_with_scripts: number;
  readonly differing: number;
  readonly not_replayed: number;
  /** Among those that were not replayed. */
  readonly doubtful: number;
  readonly differences: Sample[];
  readonly reasons: NotReplayed[];
}

const longestText = 400;

/** A slice of a string keeps all of it in memory, so the cut is copied. */
const shortened = (text: string): string => Buffer.from(cutAt(text, longestText)).toString();

const answerOf = ({ verdict, rule }: Pick<Judgement, 'verdict' | 'rule'>): Answer => ({
  verdict,
  rule: rule && shortened(rule.id),
});

/** An honest log has few of these, so a forgery that poses as a decision that cannot be replayed stands out. */
const isDoubtful = ({ kind, replayed }: Objection, recorded?: Verdict): boolean =>
  kind === 'unconfirmed' ||
  kind === 'unreadable' ||
  (kind !== 'differs' && !!replayed && replayed.verdict !== recorded);

class Group {
  count = 0;
  readonly samples: Sample[] = [];
}

export class ReplayTally {
  private matched = 0;
  private runningScripts = 0;
  private readonly groups = new Map<string, Group>();

  /** `examples` is how many decisions are kept to show: of those that differ, and for each reason. */
  constructor(private readonly examples: number) {}

  add({ seq, id, at }: LogEvent, result: Result, record?: DataOf<'decision.made'>): void {
    if (result.kind === 'match') {
      this.matched++;
      if (result.runsScript) this.runningScripts++;
      return;
    }
    const { kind, replayed, detail } = result;
    const group = this.group(kind, isDoubtful(result, record?.verdict));
    if (group.count++ >= this.examples) return;
    group.samples.push({
      seq,
      id,
      at,
      fleet: record?.fleet,
      action: record && shortened(actionText(record.request.action)),
      recorded: record && answerOf(record),
      replayed: replayed && answerOf(replayed),
      detail: detail && shortened(detail),
    });
  }

  result(from_start: boolean): ReplayReport {
    const { matched, runningScripts: matched_with_scripts } = this;
    const { count: differing, samples: differences } = this.group('differs', false);
    const byReason = reasons.flatMap((reason) => {
      const [first, others] = [this.group(reason, true), this.group(reason, false)];
      const count = first.count + others.count;
      const examples = [...first.samples, ...others.samples].slice(0, this.examples);
      return count === 0 ? [] : { reason, count, doubtful: first.count, examples };
    });
    const not_replayed = byReason.reduce((sum, { count }) => sum + count, 0);
    const doubtful = byReason.reduce((sum, each) => sum + each.doubtful, 0);
    const counts = {
      decisions: matched + differing + not_replayed,
      matched,
      matched_with_scripts,
      differing,
      not_replayed,
    };
    return { engine_version: engineVersion, from_start, ...counts, doubtful, differences, reasons: byReason };
  }

  private group(kind: Objection['kind'], doubtful: boolean): Group {
    const key = `${kind} ${doubtful}`;
    const group = this.groups.get(key) ?? new Group();
    this.groups.set(key, group);
    return group;
  }
}
