/** Adds the key, the session and the call to the rows of decisions that are older than those columns. A migration enqueues it. */
import { setTimeout } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import {
  Database,
  eventRow,
  fromEvents,
  Jobs,
  removeJobsStartingWith,
  type Db,
  type JobRun,
  type Span,
} from '#platform';
import { within } from '../log/span.js';
import { itsEvent } from './repository.js';

const name = 'index-decisions';
const eventsPerTurn = 2000;

const fill = (db: Db, span: Span) =>
  sql`update decisions set (key, session, call) = (select key, session, call from ${fromEvents(itsEvent, sql`(decision_of(${eventRow})).*`)} as fresh)
    where tenant_id = current_tenant() and ${within(span)} and key is null`.execute(db);

@Injectable()
export class DecisionsBackfill {
  constructor(
    private readonly database: Database,
    jobs: Jobs,
  ) {
    jobs.define({ name, run: (job) => this.run(job) });
  }

  /** Newest first, and half of the time. Its subject is the `seq` of the head when the columns were added. */
  private async run(job: JobRun): Promise<void> {
    const { tenantId, signal } = job;
    for (let last = Number(job.subject); last > 0; last -= eventsPerTurn) {
      const started = performance.now();
      await this.database.tenant(tenantId, (db) => fill(db, { first: last - eventsPerTurn + 1, last }));
      if (last > eventsPerTurn) await setTimeout(performance.now() - started, undefined, { signal });
    }
    await this.database.tenant(tenantId, (db) => removeJobsStartingWith(db, name, ''));
  }
}
