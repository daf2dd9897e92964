/** Where an export must start, so that retention erases nothing that it holds before it expires. */
import { QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { sql } from 'kysely';
import { approvalOutcomes } from '#approvals';
import type { LastingStart, LastingStartQuery } from '#contract';
import { Database, firstSeqAt, nextRoundAfter, readHead, type Db } from '#platform';
import { FilteredQuery, fleetInView, inFleet } from '#tenancy';
import { timeOf } from '../log/span.js';
import { day, dueBefore, retentionDays } from '../retention/due.js';
import { keptFor } from './exporter.js';

/** Seconds in which to ask for the export and write it, since it is kept from the moment that it is finished. */
const leeway = 3600;

async function lastingStart(db: Db, fleet: string | null): Promise<LastingStart> {
  const days = await retentionDays(db);
  if (days === null) return { needed: false, from: null };
  const { now } = await readHead(db);
  const lastCutoff = now.getTime() + (leeway + keptFor) * 1000 - days * day;
  const kept = await firstSeqAt(db, new Date(lastCutoff));
  const due = await dueBefore(db, kept).select('seq').where(inFleet(fleet)).limit(1).executeTakeFirst();
  if (!due) return { needed: false, from: null };

  // An export that has the answer to an ask holds that decision too.
  const { answer } = await db
    .selectFrom(approvalOutcomes)
    .select(sql<number | null>`max(settled_seq)`.as('answer'))
    .where('decision_seq', '<', kept)
    .where(inFleet(fleet))
    .executeTakeFirstOrThrow();
  const answeredAt = answer === null ? 0 : Date.parse(await timeOf(db, answer));
  const from = nextRoundAfter(Math.max(lastCutoff, answeredAt), 60);
  return { needed: true, from: lastCutoff < now.getTime() ? from.toISOString() : null };
}

export class GetLastingStart extends FilteredQuery<LastingStartQuery, LastingStart> {}

@QueryHandler(GetLastingStart)
export class GetLastingStartHandler implements IQueryHandler<GetLastingStart> {
  constructor(private readonly database: Database) {}

  execute({ caller, query }: GetLastingStart): Promise<LastingStart> {
    const fleet = fleetInView(caller, query.fleet);
    return this.database.tenant(caller.tenantId, (db) => lastingStart(db, fleet), 'long');
  }
}
