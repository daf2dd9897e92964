/** The jobs that the contexts define, and what is still owed of them. */
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { Database, type Db } from '../database/database.js';
import type { JobDefinition, OwedJob } from './job.js';

/** How many of one tenant's jobs of one kind a sweep queues, so that a backlog cannot crowd out other tenants. */
const sweptPerTenant = 200;

const owedRow = (db: Db, name: string, subject: string) =>
  db.selectFrom('owed_jobs').select('progress').where('name', '=', name).where('subject', '=', subject);

/** How far a job is, from 0 to 1; undefined once it is no longer owed. */
export async function jobProgress(db: Db, name: string, subject: string): Promise<number | undefined> {
  return (await owedRow(db, name, subject).executeTakeFirst())?.progress;
}

@Injectable()
export class Jobs {
  readonly definitions: JobDefinition[] = [];

  constructor(private readonly database: Database) {}

  define(...definitions: JobDefinition[]): void {
    this.definitions.push(...definitions);
  }

  async isOwed({ tenantId, name, subject }: OwedJob): Promise<boolean> {
    return (await this.database.tenant(tenantId, (db) => jobProgress(db, name, subject))) !== undefined;
  }

  async recordProgress({ tenantId, name, subject }: OwedJob, progress: number): Promise<void> {
    await this.database.tenant(tenantId, (db) =>
      db.updateTable('owed_jobs').set({ progress }).where('name', '=', name).where('subject', '=', subject).execute(),
    );
  }

  /** Tenants take turns in this list. */
  async due(): Promise<OwedJob[]> {
    const rows = await this.database.directory((db) => {
      const turn = sql<number>`row_number() over (partition by tenant_id, name order by due_at)`.as('turn');
      const due = db.selectFrom('owed_jobs').selectAll().select(turn).where('due_at', '<=', sql<Date>`now()`);
      return db.selectFrom(due.as('due')).selectAll().where('turn', '<=', sweptPerTenant).orderBy('turn').limit(5000).execute();
    });
    return rows.map(({ tenant_id, name, subject, traceparent }) => ({ tenantId: tenant_id, name, subject, traceparent: traceparent ?? undefined }));
  }

  /** By kind: the jobs that are due, and those that are owed for later. */
  backlog(): Promise<{ name: string; due: number; later: number }[]> {
    return this.database.directory((db) =>
      db
        .selectFrom('owed_jobs')
        .select(['name', sql<number>`count(*) filter (where due_at <= now())`.as('due'), sql<number>`count(*) filter (where due_at > now())`.as('later')])
        .groupBy('name')
        .execute(),
    );
  }

  async tenantIds(): Promise<string[]> {
    const rows = await this.database.directory((db) => db.selectFrom('heads').select('tenant_id').execute());
    return rows.map((row) => row.tenant_id);
  }
}
