/** Storage: the event log on Postgres, and the cache, wake-ups and jobs on Redis, each with an embedded stand-in. */
export { Batcher } from './concurrency/batcher.js';
export { RateLimit, TokenBuckets } from './concurrency/rate-limit.js';
export { TenantLimit } from './concurrency/tenant-limit.js';
export { Database, type Db } from './database/database.js';
export type { Distribution } from './database/migrations/distribute.js';
export { newerFormat, wasRaised } from './database/errors.js';
export { Lookup } from './database/lookup.js';
export { maxConnections } from './database/max-connections.js';
export { grantServiceRole } from './database/service-role.js';
export { eventsLost, type Loss } from './failover/events.js';
export { isOutboxed, JobQueue, type JobDefinition, type JobRun, type OutboxJob } from './jobs/job.js';
export { Jobs } from './jobs/jobs.js';
export {
  findDoneOrDue,
  findPendingJobs,
  jobProgress,
  progressOf,
  removeAllJobs,
  removeJobsStartingWith,
} from './jobs/outbox.js';
export { nextRoundAfter, roundAt } from './jobs/schedule.js';
export { storableText, type Idempotency } from './event-log/append.js';
export { EpochCache, type Epoch } from './event-log/epoch-cache.js';
export { Epochs } from './event-log/epochs.js';
export { newId, storeFormat, systemActor, type Decider, type NewEvent, type RecordedEvent } from './event-log/event.js';
export { EventLog } from './event-log/event-log.js';
export { GroupCommit } from './event-log/group-commit.js';
export { findBelowFormat, raiseFormat } from './event-log/formats.js';
export { IdempotencyStore, refuseRepeat } from './event-log/idempotency-store.js';
export { on, onRun, type Projection } from './event-log/projection.js';
export * from './event-log/reading.js';
export { declaredEvents, defineEvent, parseEvent, type StoredEvent } from './event-log/registry.js';
export { TenantRemoval } from './event-log/tenant-removal.js';
export type { LogTransaction } from './event-log/transaction.js';
export { moveStore, type CopiedTenant } from './move/move-store.js';
export { SharedCache } from './redis/shared-cache.js';
export { PubSub } from './redis/pub-sub.js';
export { KeyRotation } from './secrets/key-rotation.js';
export type { RootKey } from './secrets/root-key.js';
export { sameSecret } from './secrets/same-secret.js';
export type { Json, NameHash, Owned, Tables, Timestamp } from './database/tables.js';
export { distributeStore, Store } from './store.js';
export { StoreModule } from './store.module.js';
export { ThreadPool } from './threads/thread-pool.js';
export { Vault } from './secrets/vault.js';
