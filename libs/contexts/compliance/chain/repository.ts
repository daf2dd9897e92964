/** Queries on checkpoints, and on what the last check found. */
import type { Selectable } from 'kysely';
import type { ChainState, Checkpoint } from '#contract';
import { jobProgress, readHead, type Db, type Span, type Tables } from '#platform';
import { within } from '../log/span.js';
import { checkJob, wholeLog } from './events.js';

export const selectCheckpoints = (db: Db) => db.selectFrom('checkpoints').selectAll().orderBy('seq', 'desc');

export const toCheckpoint = ({
  tenant_id,
  seq,
  hash,
  at,
  signature,
}: Selectable<Tables['checkpoints']>): Checkpoint => ({
  kind: 'gatehouse.checkpoint',
  tenant_id,
  seq,
  hash,
  at: at.toISOString(),
  signature,
});

export async function newestCheckpoint(db: Db, span?: Span): Promise<Checkpoint | null> {
  const newest = selectCheckpoints(db).limit(1);
  const row = await (span ? newest.where(within(span)) : newest).executeTakeFirst();
  return row ? toCheckpoint(row) : null;
}

export const lastCheck = (db: Db) => db.selectFrom('chain_checks').selectAll().executeTakeFirst();

export async function readChainState(db: Db): Promise<ChainState> {
  // Read first, so that a check which is no longer pending has its result in what follows.
  const progress = await jobProgress(db, checkJob, wholeLog);
  const check = await lastCheck(db);
  const checkpoint = await newestCheckpoint(db);
  const { seq, hash } = await readHead(db);
  return {
    status: check ? (check.break ? 'broken' : 'intact') : 'unchecked',
    head: { seq, hash },
    checked_at: check?.checked_at.toISOString() ?? null,
    checked_seq: check?.checked_seq ?? null,
    break: check?.break ?? null,
    checkpoint,
    checking: progress === undefined ? null : { progress },
  };
}
