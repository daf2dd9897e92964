/** Queries on runs, and on what the last of them found. */
import { sql } from 'kysely';
import { approvalSettled } from '#approvals';
import type { ErasureRecord } from '#decisions';
import { newest, readPositions, type Db, type EventFilter, type Vault } from '#platform';
import { policyPublished } from '#publishing';
import { inFleet } from '#tenancy';
import { keyOf, type Entry } from './mining/entry.js';
import type { Mined } from './mining/evidence.js';

export type Stored = Mined & { readonly id: string };

/** An id stands for one pattern in one layer, so applying it can add nothing but what was listed under it. */
export const suggestionId = (vault: Vault, tenantId: string, entry: Entry): string =>
  vault.stableHash('suggestion', tenantId, keyOf(entry)).slice(0, 32);

/** The newest first. */
export const selectRuns = (db: Db) => db.selectFrom('suggestion_runs').selectAll().orderBy('seq', 'desc').limit(1);

export const findLastDone = (db: Db) => selectRuns(db).where('status', '=', 'done').executeTakeFirst();

/** Runs end in order, so it is enough to look at the newest. */
export const hasWaitingRun = async (db: Db): Promise<boolean> =>
  (await selectRuns(db).executeTakeFirst())?.status === 'pending';

/** A null fleet gives every layer's. */
export async function findSuggestions(db: Db, fleet: string | null): Promise<Stored[]> {
  const rows = await db
    .selectFrom('suggestions')
    .select(['id', sql<Mined>`mined`.as('mined')])
    .where('id', 'not in', db.selectFrom('dismissed_suggestions').select('id'))
    .where(inFleet(fleet))
    .execute();
  return rows.map(({ id, mined }) => ({ ...mined, id }));
}

export async function replaceSuggestions(db: Db, suggestions: readonly Stored[]): Promise<void> {
  await db.deleteFrom('suggestions').execute();
  const rows = suggestions.map(({ id, ...mined }) => ({
    id,
    fleet: mined.fleet,
    quotes: [...mined.examples, ...mined.unapproved].map(({ seq }) => seq),
    mined: JSON.stringify(mined),
  }));
  if (rows.length > 0) await db.insertInto('suggestions').values(rows).execute();
}

/** A pattern is spelled from its examples, so the whole suggestion goes with any one of them. */
export async function dropErased(db: Db, { ranges }: Pick<ErasureRecord, 'ranges'>): Promise<void> {
  const erased = `{${ranges.map(([first, last]) => `[${first},${last}]`).join(',')}}`;
  await db
    .deleteFrom('suggestions')
    .where(sql<boolean>`${erased}::text::int8multirange @> any (quotes)`)
    .execute();
}

/** Whether an answer or a publication has come since, which is all that can make a new suggestion. */
export async function hasChangesAfter(db: Db, after: number): Promise<boolean> {
  const exists = async (filter: EventFilter) => (await readPositions(db, { ...filter, after }, newest)).length > 0;
  if (await exists({ types: [approvalSettled], where: sql`data->>'cause' = 'answer'` })) return true;
  return after > 0 && exists({ types: [policyPublished] });
}
