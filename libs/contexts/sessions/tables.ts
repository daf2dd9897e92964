/** The tables of sessions. */
import type { Note } from '#contract';
import type { Json, Owned } from '#platform';

declare module '#platform' {
  interface Tables {
    /** The `notes` of decisions, by session and topic. A trigger fills it, so that a decision needs no further round trip. */
    session_notes: Owned & {
      topic: Uint8Array;
      seq: number;
      position: number;
      approval_id: string | null;
      note: Json<Note>;
    };
  }
}
