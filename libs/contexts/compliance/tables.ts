/** The tables of compliance. */
import type { Generated } from 'kysely';
import type { Action, Actor, ChainBreak, Export, ExportFormat, Verdict, Would } from '#contract';
import type { Json, NameHash, Owned, Timestamp } from '#platform';

declare module '#platform' {
  interface Tables {
    /** A narrow index of the decisions in the log, for searches and reports. */
    decisions: Owned & {
      seq: number;
      at: Date;
      fleet: string;
      agent: string;
      kind: Action['kind'];
      verdict: Verdict;
      rule: string | null;
      approval_id: string | null;
      would: Would['verdict'] | null;
      /** Of the key's name. Null until the job `index-decisions` has reached a decision from before these three. */
      key: NameHash | null;
      session: NameHash | null;
      /** Of the key's id with the call's. */
      call: NameHash | null;
    };
    exports: Owned & {
      id: string;
      seq: number;
      status: Generated<Exclude<Export['status'], 'running'>>;
      format: ExportFormat;
      fleet: string | null;
      from_time: Timestamp | null;
      to_time: Timestamp | null;
      first_seq: number;
      last_seq: number;
      requested_by: Json<Actor>;
      created_at: Timestamp;
      finished_at: Timestamp | null;
      expires_at: Timestamp | null;
      file_id: string | null;
      records: number | null;
      bytes: number | null;
      sha256: string | null;
      detail: string | null;
    };
    export_files: Owned & { id: string; export_id: string };
    export_chunks: Owned & { file_id: string; position: number; deflated: Uint8Array };
    retention: Owned & { days: number | null };
    checkpoints: Owned & { seq: number; hash: string; at: Timestamp; signature: string };
    /** One row a tenant. `patrol_seq` is where the next look at old events starts. */
    chain_checks: Owned & {
      checked_at: Timestamp;
      checked_seq: number;
      break: Json<ChainBreak> | null;
      patrol_seq: number;
    };
  }
}
