/** The tables of publishing. */
import type { Owned } from '#platform';

declare module '#platform' {
  interface Tables {
    policy_revisions: Owned & { revision: number; layer: string; seq: number; digest: string };
    policy_file_parts: Owned & { digest: string; seq: number };
  }
}
