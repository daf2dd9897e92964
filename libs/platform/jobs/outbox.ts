/** The outbox: a row in `owed_jobs` for each pending job. Projections add and remove them, so a rebuild makes it again. */
import { sql, type Expression } from 'kysely';
import type { Database, Db } from '../database/database.js';
import type { OutboxJob } from './job.js';

/** Adding a job twice changes nothing. */
export const addJob = (db: Db, { name, subject, traceparent }: OutboxJob, dueAt: Date | string) =>
  db
    .insertInto('owed_jobs')
    .values({ name, subject, due_at: dueAt, traceparent })
    .onConflict((conflict) => conflict.doNothing())
    .execute();

export const removeJobs = (db: Db, name: string, subjects: readonly string[]) =>
  db.deleteFrom('owed_jobs').where('name', '=', name).where('subject', 'in', subjects).execute();

export const removeJobsStartingWith = (db: Db, name: string, prefix: string) =>
  db.deleteFrom('owed_jobs').where('name', '=', name).where('subject', 'like', `${prefix}%`).execute();

export const removeAllJobs = (db: Db) => db.deleteFrom('owed_jobs').execute();

export const findPendingJobs = (db: Db, ...names: string[]) =>
  db.selectFrom('owed_jobs').select(['subject', 'progress']).where('name', 'in', names).execute();

/** A sub-select of how far a job is, from 0 to 1; null once it is no longer pending. */
export const progressOf = (name: string, subject: Expression<unknown> | string) =>
  sql<
    number | null
  >`(select progress from owed_jobs where tenant_id = current_tenant() and name = ${name} and subject = ${subject})`;

/** The same on its own; undefined once the job is no longer pending. */
export async function jobProgress(db: Db, name: string, subject: string): Promise<number | undefined> {
  return (await db.selectNoFrom(progressOf(name, subject).as('progress')).executeTakeFirst())?.progress ?? undefined;
}

type Subject = Pick<OutboxJob, 'tenantId' | 'subject'>;

/** Those of these jobs, of any tenants, that are done or due, or on a worker of Citus that is down. */
export async function findDoneOrDue(database: Database, name: string, jobs: readonly Subject[]): Promise<Subject[]> {
  const asked = sql<{ tenant: string; subject: string; place: number }>`(
    select * from unnest(${jobs.map(({ tenantId }) => tenantId)}::uuid[], ${jobs.map(({ subject }) => subject)}::text[])
      with ordinality as asked(tenant, subject, place))`.as('asked');
  const later = await database.reachable((db) =>
    db
      .selectFrom('owed_jobs')
      .innerJoin(asked, (on) => on.onRef('tenant', '=', 'tenant_id').onRef('asked.subject', '=', 'owed_jobs.subject'))
      .select('place')
      .where('name', '=', name)
      .where('due_at', '>', sql<Date>`now()`)
      .execute(),
  );
  const places = new Set(later.map(({ place }) => place));
  return jobs.filter((_, index) => !places.has(index + 1));
}
