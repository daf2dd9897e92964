/** The tables of suggestions. */
import type { Generated } from 'kysely';
import type { Json, Owned, Timestamp } from '#platform';

declare module '#platform' {
  interface Tables {
    suggestion_runs: Owned & {
      id: string;
      seq: number;
      status: Generated<'pending' | 'done' | 'failed'>;
      created_at: Timestamp;
      finished_at: Timestamp | null;
      through_seq: number | null;
    };
    /** The last run's output. It quotes the decisions in `quotes`, which can be erased, so it is kept out of the log. */
    suggestions: Owned & { id: string; fleet: string | null; quotes: number[]; mined: Json<unknown> };
    dismissed_suggestions: Owned & { id: string; fleet: string | null };
  }
}
