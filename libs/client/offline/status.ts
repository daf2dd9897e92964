/** Whether this key could go on through an outage, and what it has yet to upload. */
import { Spool } from './spool.js';
import { namesIn, OfflineStore } from './store.js';
import type { OfflineTerms } from './terms.js';

export interface OfflineStatus {
  readonly folder: string;
  /** Null if an outage would deny everything. */
  readonly ready_until: string | null;
  /** Why a bundle that is there cannot be used, or why the last sync failed. */
  readonly problem?: string;
  readonly waiting: { readonly decisions: number; readonly reports: number };
  /** Entries that were damaged, or that the server refused. They are kept in `rejected/`. */
  readonly rejected: number;
}

export async function statusOf(terms: OfflineTerms): Promise<OfflineStatus> {
  const { folder } = terms;
  const [store, spool] = [new OfflineStore(folder), new Spool(folder)];
  const held = store.held();
  const fault = held && (await import('./offline-answers.js')).faultOf(terms, held);
  return {
    folder,
    ready_until: held && !fault ? held.expires_at : null,
    problem: fault ?? store.read('failed')?.message,
    waiting: { decisions: spool.count('decision'), reports: spool.count('report') },
    rejected: namesIn(spool.rejectedFolder).length,
  };
}
