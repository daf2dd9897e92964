/** The jobs that the contexts define, and the outbox (the table `owed_jobs`) that holds the pending ones. */
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { Telemetry } from '#telemetry';
import { Database } from '../database/database.js';
import { isOutboxed, type JobDefinition, type OutboxJob } from './job.js';
import { jobProgress } from './outbox.js';

/** How many of one tenant's jobs of one kind a sweep queues, so that a backlog cannot crowd out other tenants. */
const sweptPerTenant = 200;

interface Backlog {
  name: string;
  due: number;
  later: number;
}

@Injectable()
export class Jobs {
  readonly definitions: JobDefinition[] = [];
  private readonly sources: (() => Promise<OutboxJob[]>)[] = [];

  /** Anybody may scrape the metrics, so the database is asked once a second at most. */
  private readonly counted = new LRUCache<'all', Backlog[]>({ max: 1, ttl: 1000, fetchMethod: () => this.count() });

  constructor(
    private readonly database: Database,
    { meter }: Telemetry,
  ) {
    meter
      .createObservableGauge('gatehouse.jobs.due', { description: 'Jobs that are due and not finished, by job.' })
      .addCallback(async (result) => {
        for (const { name, due } of await this.backlog()) result.observe(due, { name });
      });
  }

  define(...definitions: JobDefinition[]): void {
    this.definitions.push(...definitions);
  }

  /** For work that any event causes, where a row in the outbox would add a write to every decision. */
  poll(source: () => Promise<OutboxJob[]>): void {
    this.sources.push(source);
  }

  async dueByPolling(): Promise<OutboxJob[]> {
    return (await Promise.all(this.sources.map((source) => source()))).flat();
  }

  async isPending({ tenantId, name, subject }: OutboxJob): Promise<boolean> {
    return (await this.database.tenant(tenantId, (db) => jobProgress(db, name, subject))) !== undefined;
  }

  async recordProgress({ tenantId, name, subject }: OutboxJob, progress: number): Promise<void> {
    await this.database.tenant(tenantId, (db) =>
      db.updateTable('owed_jobs').set({ progress }).where('name', '=', name).where('subject', '=', subject).execute(),
    );
  }

  /** Every tenant's oldest job comes first, then every tenant's second, and so on. */
  async due(): Promise<OutboxJob[]> {
    const single = this.definitions.filter(({ oneRunDoesAll }) => oneRunDoesAll).map(({ name }) => name);
    const rows = await this.database.reachable((db) => {
      const turn = sql<number>`row_number() over (partition by tenant_id, name order by due_at)`.as('turn');
      const due = db
        .selectFrom('owed_jobs')
        .selectAll()
        .select(turn)
        .where('due_at', '<=', sql<Date>`now()`);
      return db
        .selectFrom(due.as('due'))
        .selectAll()
        .where('turn', '<=', sweptPerTenant)
        .where(sql<boolean>`(turn = 1 or name <> all(${single}::text[]))`)
        .orderBy('turn')
        .limit(5000)
        .execute();
    });
    return rows.map(({ tenant_id, name, subject, traceparent }) => ({
      tenantId: tenant_id,
      name,
      subject,
      traceparent: traceparent ?? undefined,
    }));
  }

  /** For each kind of job that goes through the outbox; empty while the database is away. */
  async backlog(): Promise<Backlog[]> {
    const counts = await this.counted.fetch('all').catch(() => undefined);
    const outboxed = this.definitions.filter(isOutboxed);
    if (!counts) return [];
    const total = (name: string, of: 'due' | 'later') =>
      counts.reduce((sum, count) => (count.name === name ? sum + count[of] : sum), 0);
    return outboxed.map(({ name }) => ({ name, due: total(name, 'due'), later: total(name, 'later') }));
  }

  private count(): Promise<Backlog[]> {
    return this.database.reachable((db) =>
      db
        .selectFrom('owed_jobs')
        .select([
          'name',
          sql<number>`count(*) filter (where due_at <= now())`.as('due'),
          sql<number>`count(*) filter (where due_at > now())`.as('later'),
        ])
        .groupBy('name')
        .execute(),
    );
  }
}
