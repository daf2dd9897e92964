/** The tables of decisions. */
import type { Action, Verdict } from '#contract';
import type { Owned } from '#platform';

declare module '#platform' {
  interface Tables {
    decisions: Owned & {
      seq: number;
      at: Date;
      fleet: string;
      agent: string;
      kind: Action['kind'];
      verdict: Verdict;
      rule: string | null;
    };
  }
}
