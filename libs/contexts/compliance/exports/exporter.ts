/** The jobs of an export: writing its file, and withdrawing it when its time is up. */
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import type { ExportFormat } from '#contract';
import { Database, EventLog, Jobs, newId, systemActor, type Db, type JobRun } from '#platform';
import { Signer } from '../chain/signer.js';
import { batchesOf } from '../log/batches.js';
import { progressReporter } from '../log/progress.js';
import { exportCompleted, exportExpired, exportFailed, type Written } from './events.js';
import { FileWriter } from './files.js';
import { csv } from './formats/csv.js';
import type { Format } from './formats/format.js';
import { jsonl } from './formats/jsonl.js';
import { ocsf } from './formats/ocsf.js';
import { expiryJob, exportJob } from './projection.js';
import { findExport, type ExportRow } from './repository.js';

export const keptFor = 7 * 24 * 3600;
const largeExport = 50_000;

/** A tenant's large exports take turns, so that they cannot fill every worker. The sweep offers the next one again. */
async function mustWait(db: Db, { seq }: ExportRow): Promise<boolean> {
  const large = await db
    .selectFrom('exports')
    .select('seq')
    .where('status', '=', 'pending')
    .where(sql<boolean>`last_seq - first_seq >= ${largeExport}`)
    .orderBy('seq')
    .execute();
  return large.findIndex((each) => each.seq === seq) > 0;
}

/** A file goes when another run finishes first, and when an erasure reaches what it may already hold. */
const fileExists = async (db: Db, id: string): Promise<boolean> =>
  (await db.selectFrom('export_files').select('id').where('id', '=', id).executeTakeFirst()) !== undefined;

@Injectable()
export class Exporter {
  private readonly formats: Record<ExportFormat, Format>;

  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
    signer: Signer,
    jobs: Jobs,
  ) {
    this.formats = { jsonl: jsonl(signer), csv, ocsf };
    jobs.define(
      { name: exportJob, retryDelays: [1000, 5000], run: (job) => this.run(job) },
      { name: expiryJob, run: (job) => this.expire(job) },
    );
  }

  /** A run that loses its file just ends: if the export is still pending, the sweep starts another. */
  private async run(job: JobRun): Promise<void> {
    const fileId = newId();
    const wanted = await this.begin(job, fileId);
    if (!wanted) return;
    const about = { export_id: wanted.id, fleet: wanted.fleet };
    try {
      const written = await this.write(job, wanted, fileId);
      await this.log.transact(job.tenantId, async (tx) => {
        if (await fileExists(tx.db, fileId))
          await tx.append(systemActor, exportCompleted({ ...about, ...written, kept_for: keptFor }));
      });
    } catch (error) {
      const overtaken = await this.log.transact(job.tenantId, async (tx) => {
        // The commit that completed it may have succeeded without an answer.
        if ((await findExport(tx.db, wanted.id)).status !== 'pending' || !(await fileExists(tx.db, fileId)))
          return true;
        await tx.db.deleteFrom('export_files').where('id', '=', fileId).execute();
        if (job.isLastAttempt && !job.signal.aborted) await tx.append(systemActor, exportFailed(about));
        return false;
      });
      if (!overtaken) throw error;
    }
  }

  /** Under the log's lock, so that an erasure is either over before anything is read, or finds this file. */
  private begin({ tenantId, subject }: JobRun, fileId: string): Promise<ExportRow | undefined> {
    return this.log.transact(tenantId, async ({ db }) => {
      const wanted = await findExport(db, subject);
      if (wanted.status !== 'pending' || (await mustWait(db, wanted))) return undefined;
      await db.insertInto('export_files').values({ id: fileId, export_id: subject }).execute();
      return wanted;
    });
  }

  private async write(job: JobRun, wanted: ExportRow, fileId: string): Promise<Written> {
    const { tenantId } = job;
    const format = this.formats[wanted.format];
    const span = { first: wanted.first_seq, last: wanted.last_seq };
    const file = new FileWriter(this.database, tenantId, fileId);
    const report = progressReporter(job, span);
    const read = <T>(work: (db: Db) => Promise<T>) => this.database.tenant(tenantId, work);

    await file.write(await format.opening(read, wanted));
    let records = 0;
    for await (const { events, through } of batchesOf(this.database, tenantId, span)) {
      const lines = await format.records(read, events, wanted);
      records += lines.length;
      await file.write(lines.join(''));
      await report(through);
    }
    return { ...file.close(), records };
  }

  private async expire({ tenantId, subject }: JobRun): Promise<void> {
    await this.log.transact(tenantId, async (tx) => {
      const { status, fleet } = await findExport(tx.db, subject);
      if (status === 'done') await tx.append(systemActor, exportExpired({ export_id: subject, fleet }));
    });
  }
}
