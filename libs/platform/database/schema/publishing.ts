/** The tables of publishing. */
import type { Owned } from './log.js';

export interface PublishingTables {
  policy_revisions: Owned & { revision: number; layer: string; seq: number; digest: string };
  policy_file_parts: Owned & { digest: string; seq: number };
}
