/** Offers an open store, the settings and the telemetry to every context. */
import { Module, type DynamicModule } from '@nestjs/common';
import { Settings } from '#settings';
import { Telemetry } from '#telemetry';
import { Database } from './database/database.js';
import { FailoverWatch } from './failover/failover-watch.js';
import { LossCheck } from './failover/loss-check.js';
import { Marks } from './failover/marks.js';
import { JobQueue } from './jobs/job.js';
import { Jobs } from './jobs/jobs.js';
import { DatabaseGauge } from './event-log/database-gauge.js';
import { Epochs } from './event-log/epochs.js';
import { EventLog } from './event-log/event-log.js';
import { GroupCommit } from './event-log/group-commit.js';
import { HeadLocks } from './event-log/head-locks.js';
import { IdempotencyStore } from './event-log/idempotency-store.js';
import { SharedCache } from './redis/shared-cache.js';
import { PubSub } from './redis/pub-sub.js';
import { Store } from './store.js';
import { KeyRotation } from './secrets/key-rotation.js';
import { Vault } from './secrets/vault.js';

@Module({})
export class StoreModule {
  static of(store: Store, settings: Settings, telemetry: Telemetry): DynamicModule {
    const providers = [
      { provide: Settings, useValue: settings },
      { provide: Telemetry, useValue: telemetry },
      { provide: Store, useValue: store },
      { provide: Database, useValue: store.database },
      { provide: KeyRotation, useValue: store.rotation },
      { provide: Vault, useValue: store.rotation.vault },
      { provide: JobQueue, useValue: store.queue },
      { provide: PubSub, useValue: store.pubSub },
      { provide: SharedCache, useValue: store.cache },
      { provide: Marks, useValue: new Marks(store.redis) },
      LossCheck,
      FailoverWatch,
      Epochs,
      HeadLocks,
      EventLog,
      DatabaseGauge,
      GroupCommit,
      Jobs,
      IdempotencyStore,
    ];
    return { module: StoreModule, global: true, providers, exports: providers };
  }
}
