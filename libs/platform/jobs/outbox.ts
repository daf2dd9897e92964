/** The outbox: a row in `owed_jobs` for each pending job. Projections add and remove them, so a rebuild makes it again. */
import { sql, type Expression } from 'kysely';
import type { Db } from '../database/database.js';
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
  sql<number | null>`(select progress from owed_jobs where name = ${name} and subject = ${subject})`;

/** The same on its own; undefined once the job is no longer pending. */
export async function jobProgress(db: Db, name: string, subject: string): Promise<number | undefined> {
  return (await db.selectNoFrom(progressOf(name, subject).as('progress')).executeTakeFirst())?.progress ?? undefined;
}

type Subject = Pick<OutboxJob, 'tenantId' | 'subject'>;

/** Those of these jobs that are done or due, across tenants. It needs `Database.directory`. */
export async function findDoneOrDue(db: Db, name: string, jobs: readonly Subject[]): Promise<Subject[]> {
  const { rows } = await sql<Subject>`
    select * from json_to_recordset(${JSON.stringify(jobs)}) as job("tenantId" uuid, subject text)
    where (select due_at > now() from owed_jobs
      where tenant_id = job."tenantId" and name = ${name} and subject = job.subject) is not true`.execute(db);
  return rows;
}
