/** Storage: the event log on Postgres, and the cache, wake-ups and jobs on Redis, each with an embedded stand-in. */
export { Database, type Db } from './database/database.js';
export { newerFormat } from './database/errors.js';
export { Lookup } from './database/lookup.js';
export { TenantLimit } from './database/tenant-limit.js';
export { JobQueue, type JobDefinition, type JobRun, type OwedJob } from './jobs/job.js';
export { jobProgress, Jobs } from './jobs/jobs.js';
export { nextRoundAfter, roundAt } from './jobs/schedule.js';
export type { Idempotency } from './log/append.js';
export { Batcher } from './log/batcher.js';
export { EpochCache, type Epoch } from './log/epoch-cache.js';
export { Epochs, type SeenHead } from './log/epochs.js';
export {
  defineEvent,
  newId,
  storeFormat,
  systemActor,
  type Decider,
  type EventType,
  type NewEvent,
  type RecordedEvent,
} from './log/event.js';
export { EventLog } from './log/event-log.js';
export { GroupCommit } from './log/group-commit.js';
export { IdempotencyStore, refuseRepeat } from './log/idempotency-store.js';
export { on, onRun, type Projection } from './log/projection.js';
export { fillingSeq, firstSeqAt, readHead, selectEvents, toLogEvent } from './log/reading.js';
export type { LogTransaction } from './log/transaction.js';
export { PolicyCache } from './redis/policy-cache.js';
export { Signals } from './redis/signals.js';
export { sameSecret } from './same-secret.js';
export type { Tables } from './schema/index.js';
export { Store } from './store.js';
export { StoreModule } from './store.module.js';
export { Vault } from './vault.js';
