/** What erasures have taken from a span, so that a report on it can say what it cannot know. */
import { sql } from 'kysely';
import type { ErasedFromSpan } from '#contract';
import { erasureRecorded, type ErasureRecord } from '#decisions';
import type { Db } from '#platform';
import { timeOf, type Span } from './span.js';

const firstErased = sql<number>`(data#>>'{ranges,0,0}')::bigint`;
const lastErased = sql<number>`(data#>>'{ranges,-1,1}')::bigint`;

/** An erasure follows all that it erases, so none up to `seq` can have reached past `seq`. */
const erasuresAfter = (db: Db, seq: number, cause: ErasureRecord['cause']) =>
  db
    .selectFrom('events')
    .where('type', '=', erasureRecorded.type)
    .where('seq', '>', seq)
    .where(sql`data->>'cause'`, '=', cause);

/** The newest sweep may have taken only an old decision that had been spared, so those before it count too. */
async function lastTakenByRetention(db: Db): Promise<number> {
  const newest = await erasuresAfter(db, 0, 'retention')
    .select(lastErased.as('last'))
    .orderBy('seq', 'desc')
    .limit(1)
    .executeTakeFirst();
  if (!newest) return 0;
  const sweeps = erasuresAfter(db, newest.last, 'retention').select(sql<number>`max(${lastErased})`.as('last'));
  return (await sweeps.executeTakeFirstOrThrow()).last;
}

export async function erasedFrom(db: Db, span: Span, fleet: string | null): Promise<ErasedFromSpan> {
  const swept = Math.min(await lastTakenByRetention(db), span.last);
  const first = Math.max(span.first, swept + 1);
  let requests = erasuresAfter(db, first, 'request')
    .select(sql<number>`count(*)`.as('count'))
    .where(sql<boolean>`${firstErased} between ${first} and ${span.last}`);
  if (fleet !== null) requests = requests.where(sql`data->>'fleet'`, '=', fleet);
  return {
    until: swept >= span.first ? await timeOf(db, swept) : null,
    on_request: (await requests.executeTakeFirstOrThrow()).count,
  };
}
