/** What erasures have taken from a span, so that a report on it can say what it cannot know. */
import { sql, type Expression, type RawBuilder } from 'kysely';
import type { ErasedFromSpan } from '#contract';
import { erasureRecorded } from '#decisions';
import { fromEvents, newest, type Db, type Span } from '#platform';
import { aboutFleet } from '#tenancy';
import { timeOf } from './span.js';

const firstErased = sql<number>`(data#>>'{ranges,0,0}')::bigint`;
const lastErased = sql<number>`(data#>>'{ranges,-1,1}')::bigint`;

/** An erasure follows all that it erases, so none up to `after` can have reached past it. */
const erasuresAfter = (after: number, where: Expression<unknown>) => ({ types: [erasureRecorded], after, where });

const valueOf = async <Value>(db: Db, select: RawBuilder<Value>) =>
  (await db.selectNoFrom(select.as('value')).executeTakeFirstOrThrow()).value;

/** The newest sweep may have taken only an old decision that had been spared, so those before it count too. */
async function lastTakenByRetention(db: Db): Promise<number> {
  const sweeps = sql`data->>'cause' = 'retention'`;
  const last = await valueOf(db, fromEvents<number | null>(erasuresAfter(0, sweeps), lastErased, newest));
  return last === null ? 0 : valueOf(db, fromEvents<number>(erasuresAfter(last, sweeps), sql`max(${lastErased})`));
}

export async function erasedFrom(db: Db, span: Span, fleet: string | null): Promise<ErasedFromSpan> {
  const swept = Math.min(await lastTakenByRetention(db), span.last);
  const first = Math.max(span.first, swept + 1);
  const requests = sql`data ? 'decision_id' and ${firstErased} between ${first} and ${span.last} and ${aboutFleet(fleet)}`;
  return {
    until: swept >= span.first ? await timeOf(db, swept) : null,
    on_request: await valueOf(db, fromEvents<number>(erasuresAfter(first, requests), sql`count(*)`)),
  };
}
