/** Compares a server's logs with the marks that were made on others, and records in each tenant's log what it lacks. */
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import pLimit from 'p-limit';
import { Telemetry } from '#telemetry';
import type { Database, Db } from '../database/database.js';
import { unavailable } from '../database/errors.js';
import { EventLog } from '../event-log/event-log.js';
import { systemActor } from '../event-log/event.js';
import { findLoggedIds, readEventsOf } from '../event-log/reading.js';
import { mayLackCommits, readState, saveState, saveTimeOfLoss } from './database-state.js';
import { eventsLost, type Loss } from './events.js';
import { Marks, type Mark } from './marks.js';

/** Redis may be failing over too, and is worth this many milliseconds of waiting if the alternative is to freeze every tenant. */
const waitForRedis = 15_000;
const tenantsAtOnce = 4;
/** Milliseconds for which a deleted tenant stays marked, since a backup can bring it back. */
const deletionKeptFor = 90 * 24 * 3600_000;

@Injectable()
export class LossCheck {
  /** The last check had Redis' marks too. */
  isComplete = false;
  private redisAwaySince: number | undefined;
  private readonly losses;

  constructor(
    private readonly log: EventLog,
    private readonly marks: Marks,
    private readonly telemetry: Telemetry,
  ) {
    this.losses = telemetry.meter.createCounter('gatehouse.log.losses', {
      description: "Losses that this process recorded in tenants' logs, by what was lost.",
    });
    for (const lost of ['events', 'restrictions', 'unknown']) this.losses.add(0, { lost });
  }

  /** Every process runs it for itself, and several may at once. */
  async run(database: Database): Promise<void> {
    const state = await readState(database);
    this.marks.moveTo(state.id, state.now);
    const { marks, shared } = await this.marks.foreign(state.origin !== state.now.origin);
    const isUnknown = mayLackCommits(state) && !(shared?.token && shared.token === state.marks_token);
    if (isUnknown && !shared && performance.now() - (this.redisAwaySince ??= performance.now()) < waitForRedis)
      throw unavailable('The database has changed, and waits for Redis to show whether it has lost events.');

    const byTenant = groupBy(marks, ({ tenantId }) => tenantId);
    // This fails while a worker of Citus is down, whose tenants would otherwise pass for deleted.
    const tenantIds = isUnknown || marks.length > 0 ? await this.log.tenantIds(database) : [];
    const unknown: Loss[] = isUnknown ? [{ server: `${state.origin}/${state.timeline}`, lost: 'unknown' }] : [];
    const kept = await pLimit(tenantsAtOnce).map(tenantIds, (tenantId) =>
      this.checkTenant(database, tenantId, byTenant.get(tenantId) ?? [], unknown),
    );
    for (const tenantId of tenantIds) byTenant.delete(tenantId);
    for (const [tenant, its] of byTenant) {
      const deletions = its.filter(({ type }) => type === 'tenant.deleted');
      if (deletions.length === 0)
        this.telemetry.logger.warn({ tenant }, 'the database lacks a tenant: it was deleted, or its creation was lost');
      kept.push(deletions.filter(({ at }) => Date.now() - Date.parse(at) < deletionKeptFor));
    }

    await this.marks.settle(marks, kept.flat()).catch(() => {});
    await saveState(database, state, shared && (await this.marks.token()));
    this.isComplete = shared !== undefined;
    this.redisAwaySince = undefined;
  }

  /** Returns the marks that its log has. They are sought by id, since the log may have grown past a lost position. */
  private async checkTenant(database: Database, tenantId: string, marks: Mark[], unknown: Loss[]): Promise<Mark[]> {
    const ids = marks.map(({ id }) => id);
    const logged = ids.length > 0 ? await database.tenant(tenantId, (db) => findLoggedIds(db, ids)) : new Set();
    const lost = marks.filter(({ id }) => !logged.has(id));
    for (const loss of [...lossesOf(lost), ...unknown]) await this.record(database, tenantId, loss);
    return marks.filter(({ id }) => logged.has(id));
  }

  private async record(database: Database, tenantId: string, loss: Loss): Promise<void> {
    if (await database.tenant(tenantId, (db) => isRecorded(db, loss))) return;
    // First, so that a process that dies in between still raises the alert.
    await saveTimeOfLoss(database);
    const recorded = await this.log.transactOn(database, tenantId, async (tx) =>
      (await isRecorded(tx.db, loss)) ? [] : tx.append(systemActor, eventsLost(loss)),
    );
    if (recorded.length === 0) return;
    this.losses.add(1, { lost: loss.lost });
    this.telemetry.logger.error({ tenant: tenantId, ...loss }, messages[loss.lost]);
  }
}

const messages = {
  events: 'the log has lost events in a failover or a restore, but no restriction',
  restrictions:
    "the log has lost events in a failover or a restore, with a restriction, so the tenant's fleets are frozen",
  unknown: "the log may have lost events in a failover or a restore, so the tenant's fleets are frozen",
};

function lossesOf(lost: Mark[]): Loss[] {
  const newest = (marks: Mark[]) =>
    marks.toSorted((one, other) => other.seq - one.seq).map(({ seq, id, type, at }) => ({ seq, id, type, at }))[0];
  return [...groupBy(lost, ({ server }) => server)].map(([server, marks]) => {
    const last_restriction = newest(marks.filter(({ kind }) => kind === 'restriction'));
    return { server, lost: last_restriction ? 'restrictions' : 'events', last_event: newest(marks), last_restriction };
  });
}

/** Another process may have found it first, and an admin may since have lifted the freeze. */
async function isRecorded(db: Db, { server, lost }: Loss): Promise<boolean> {
  const earlier = await readEventsOf(db, eventsLost, { where: sql`data->>'server' = ${server}` });
  return earlier.some(({ data }) => lost === 'events' || data.lost === lost);
}

function groupBy(marks: Mark[], keyOf: (mark: Mark) => string): Map<string, Mark[]> {
  const groups = new Map<string, Mark[]>();
  for (const mark of marks) groups.set(keyOf(mark), [...(groups.get(keyOf(mark)) ?? []), mark]);
  return groups;
}
