/** Checks each tenant's chain, on a schedule and on demand, and signs a checkpoint of one that holds. */
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import type { ChainBreak } from '#contract';
import {
  Database,
  EventLog,
  jobProgress,
  Jobs,
  readEnd,
  systemActor,
  type Db,
  type JobRun,
  type Span,
} from '#platform';
import { Telemetry } from '#telemetry';
import { holdTenant } from '#tenancy';
import { added } from '../verifier/walk.js';
import { chainChecked, checkJob, wholeLog } from './events.js';
import { ChainVerifier, type Head } from './chain-verifier.js';
import { lastCheck, newestCheckpoint } from './repository.js';
import { Signer } from './signer.js';

/** Beside the new events a scheduled check looks at some old ones again, so that this many checks cover them all. */
const checksPerRound = 24;
const leastRechecked = 20_000;

interface Result {
  readonly head: Head;
  readonly startedAt: Date;
  readonly found: ChainBreak | undefined;
  readonly whole: boolean;
  readonly recheckFrom: number;
}

function spanToRecheck(first: number, signed: number): Span {
  return { first, last: Math.min(signed, first + Math.max(leastRechecked, Math.ceil(signed / checksPerRound))) };
}

@Injectable()
export class ChainChecks {
  private readonly counted;

  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
    private readonly verifier: ChainVerifier,
    private readonly signer: Signer,
    private readonly telemetry: Telemetry,
    jobs: Jobs,
  ) {
    this.counted = telemetry.meter.createCounter('gatehouse.chain.checks', {
      description: "Checks of a tenant's hash chain, by result.",
    });
    // An alert on an increase misses a series that starts at 1.
    for (const result of ['intact', 'broken']) this.counted.add(0, { result });
    jobs.define(
      {
        name: 'patrol-chain',
        scheduled: true,
        concurrency: 2,
        run: async (job) => {
          await this.check(job, false);
        },
      },
      { name: checkJob, concurrency: 2, run: (job) => this.checkOnDemand(job) },
    );
  }

  private async checkOnDemand(job: JobRun): Promise<void> {
    const { head, found } = await this.check(job, true);
    await this.log.transact(job.tenantId, async (tx) => {
      if ((await jobProgress(tx.db, checkJob, wholeLog)) === undefined) return;
      await tx.append(systemActor, chainChecked({ checked_seq: head.seq, break: found ?? null }));
    });
  }

  private async check(job: JobRun, onDemand: boolean): Promise<Result> {
    const { tenantId: tenant } = job;
    const result = await this.examine(job, onDemand);
    await this.database.tenant(tenant, (db) => this.record(db, tenant, result));
    this.counted.add(1, { result: result.found ? 'broken' : 'intact' });
    if (result.found)
      this.telemetry.logger.error(
        { tenant, kind: result.found.kind, seq: result.found.seq },
        "a tenant's chain is broken",
      );
    return result;
  }

  private async examine(job: JobRun, onDemand: boolean): Promise<Result> {
    const read = <T>(work: (db: Db) => Promise<T>) => this.database.tenant(job.tenantId, work);
    const before = await read(lastCheck);
    const signed = (await read(newestCheckpoint))?.seq ?? 0;
    const { newest, now: startedAt, ...head } = await read(readEnd);
    // A checkpoint beyond the head shows a tail that was cut off together with the head.
    const last = Math.max(head.seq, signed);
    const whole = onDemand || !before || before.break !== null || signed === 0;
    const recheck = spanToRecheck(Math.min(before?.patrol_seq ?? 1, signed), signed);

    let found: ChainBreak | undefined;
    for (const span of whole ? [{ first: 1, last }] : [recheck, { first: signed, last }])
      found ??= await this.verifier.verify(job, span, head);
    if (newest !== null && newest > head.seq)
      found ??= added(newest, `beyond the head of the log, which is event ${head.seq}`);
    return { head, startedAt, found, whole, recheckFrom: whole || recheck.last === signed ? 1 : recheck.last };
  }

  /** A break stands until a check of the whole log, begun after it was found, finds none. */
  private async record(
    db: Db,
    tenantId: string,
    { head, startedAt, found, whole, recheckFrom }: Result,
  ): Promise<void> {
    // A log that is being deleted looks broken.
    await holdTenant(db);
    const row = {
      checked_at: sql<Date>`clock_timestamp()`,
      checked_seq: head.seq,
      break: found ? JSON.stringify(found) : null,
      patrol_seq: recheckFrom,
    };
    const counts = sql<boolean>`${found !== undefined} or chain_checks.break is null or (${whole} and chain_checks.checked_at < ${startedAt})`;
    const kept = await db
      .insertInto('chain_checks')
      .values(row)
      .onConflict((conflict) =>
        conflict
          .column('tenant_id')
          .doUpdateSet({ ...row, checked_at: sql`excluded.checked_at` })
          .where(counts),
      )
      .returning('checked_at')
      .executeTakeFirst();
    if (!kept || found) return;

    const at = kept.checked_at.toISOString();
    const statement = { kind: 'gatehouse.checkpoint', tenant_id: tenantId, ...head, at };
    const signature = this.signer.sign(tenantId, statement);
    const inserted = await db
      .insertInto('checkpoints')
      .values({ ...head, at, signature })
      .onConflict((conflict) => conflict.doNothing())
      .returning('seq')
      .execute();
    // Whoever keeps the server's log then has a copy that the database's owner cannot reach.
    if (inserted.length > 0)
      this.telemetry.logger.info({ checkpoint: { ...statement, signature } }, 'signed a checkpoint');
  }
}
