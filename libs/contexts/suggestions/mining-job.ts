/** The job that mines a tenant's history, and the schedule that asks for it. */
import { Injectable } from '@nestjs/common';
import { erasureRecorded } from '#decisions';
import {
  Database,
  EventLog,
  Jobs,
  on,
  readEventsOf,
  readHead,
  systemActor,
  Vault,
  type Db,
  type Epoch,
  type JobRun,
} from '#platform';
import { miningEnded, miningRequested } from './events.js';
import { mine, type History } from './mining/miner.js';
import { miningJobs } from './projection.js';
import { RecordedHistory } from './recorded-history.js';
import {
  dropErased,
  findLastDone,
  hasChangesAfter,
  hasWaitingRun,
  replaceSuggestions,
  selectRuns,
  suggestionId,
  type Stored,
} from './repository.js';

const progressEvery = 500;
const retryDelays = [1000, 5000];

async function isDue(db: Db): Promise<boolean> {
  return !(await hasWaitingRun(db)) && hasChangesAfter(db, (await findLastDone(db))?.through_seq ?? 0);
}

@Injectable()
export class MiningJob {
  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
    private readonly history: RecordedHistory,
    private readonly vault: Vault,
    jobs: Jobs,
  ) {
    // What a run found is its output, which a rebuild keeps, so this is no projection.
    log.react(on(erasureRecorded, (tx, { data }) => dropErased(tx.db, data)));
    jobs.define(
      { name: miningJobs.short, concurrency: 4, retryDelays, run: (job) => this.run(job) },
      { name: miningJobs.long, concurrency: 1, retryDelays, run: (job) => this.run(job) },
      { name: 'schedule-suggestions', scheduled: true, run: ({ tenantId }) => this.requestIfDue(tenantId) },
    );
  }

  private async requestIfDue(tenantId: string): Promise<void> {
    if (!(await this.database.tenant(tenantId, isDue, 'long'))) return;
    await this.log.transact(tenantId, async (tx) => {
      if (!(await hasWaitingRun(tx.db))) await tx.append(systemActor, miningRequested({ fleet: null }));
    });
  }

  private async run(job: JobRun): Promise<void> {
    const { tenantId } = job;
    const { seq: through, epoch, now } = await this.database.tenant(tenantId, readHead);
    try {
      const mined = await mine(this.historyOf(job, epoch, through), now.getTime());
      const found = mined.map((each) => ({ ...each, id: suggestionId(this.vault, tenantId, each) }));
      await this.end(tenantId, through, found);
    } catch (error) {
      if (job.isLastAttempt && !job.signal.aborted) await this.end(tenantId, through, undefined);
      throw error;
    }
  }

  private historyOf(job: JobRun, epoch: Epoch, through: number): History {
    let reportedAt = -Infinity;
    return (pass) =>
      this.history.stopped({ tenantId: job.tenantId, epoch }, through, async (seq) => {
        job.signal.throwIfAborted();
        if (performance.now() - reportedAt < progressEvery) return;
        reportedAt = performance.now();
        await job.progress((pass + (seq + 1) / (through + 1)) / 2);
      });
  }

  private end(tenantId: string, through: number, found: readonly Stored[] | undefined): Promise<void> {
    return this.log.transact(tenantId, async (tx) => {
      // A worker that was thought dead may come back after another has answered the same requests.
      const answered = await selectRuns(tx.db).where('seq', '<=', through).executeTakeFirst();
      if (answered?.status !== 'pending') return;
      if (found) {
        await replaceSuggestions(tx.db, found);
        for (const { data } of await readEventsOf(tx.db, erasureRecorded, { after: through }))
          await dropErased(tx.db, data);
      }
      await tx.append(systemActor, miningEnded({ through_seq: through, status: found ? 'done' : 'failed' }));
    });
  }
}
