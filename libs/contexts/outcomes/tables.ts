/** The tables of outcomes. The SQL function `project_event` fills both, so that a report needs no transaction. */
import type { DiscrepancyKind, ExecutionStatus } from '#contract';
import type { NameHash, Owned } from '#platform';

declare module '#platform' {
  interface Tables {
    outcomes: Owned & {
      decision_seq: number;
      seq: number;
      at: Date;
      exit_code: number | null;
      status: ExecutionStatus;
    };
    discrepancies: Owned & {
      seq: number;
      at: Date;
      decision_seq: number | null;
      key: NameHash;
      session: NameHash | null;
      kind: DiscrepancyKind;
      fleet: string;
    };
  }
}
