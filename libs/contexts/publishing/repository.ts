/** Queries on revisions. */
import { sql } from 'kysely';
import { Refusal, toPage, type ListedRevision, type Page, type PageQuery, type Revision } from '#contract';
import type { Origin } from '#policy';
import { eventAsJson, firstSeqAt, newest, readEventsOf, type Db, type RecordedEvent } from '#platform';
import { findDefaultRuleset, findFleet, findFleets, requireFleetAccess, type Caller } from '#tenancy';
import { policyPublished, type PublishedPolicy, type StoredDocument } from './events.js';

/** The revision of a layer that is in force. */
export interface LayerHead {
  readonly revision: number;
  readonly digest: string;
}

export interface LayerHeads {
  /** The tenant's one counter. */
  readonly revision: number;
  readonly layers: ReadonlyMap<string, LayerHead>;
  /** The tenant's ruleset where no layer names one. */
  readonly defaultRuleset: number;
}

export interface StoredRevision {
  readonly about: Revision;
  readonly document: StoredDocument;
}

export const originOf = (fleet: string | null): Origin => (fleet === null ? 'org' : `fleet:${fleet}`);

/** Refuses a layer that the caller's key does not act on, or whose fleet does not exist. A closed fleet's can still be read. */
export async function requireLayer(
  db: Db,
  caller: Caller,
  fleet: string | null,
  { closedToo = true } = {},
): Promise<void> {
  requireFleetAccess(caller, fleet);
  if (fleet !== null) await findFleet(db, fleet, { closedToo });
}

/** As they are now, or as they were at the revision `asOf`. */
export async function findLayerHeads(db: Db, asOf?: number): Promise<LayerHeads> {
  const rows = await db
    .selectFrom('policy_revisions')
    .distinctOn('layer')
    .select(['layer', 'revision', 'digest'])
    .$call((query) => (asOf === undefined ? query : query.where('revision', '<=', asOf)))
    .orderBy('layer')
    .orderBy('revision', 'desc')
    .execute();
  return {
    revision: rows.reduce((latest, { revision }) => Math.max(latest, revision), 0),
    layers: new Map(rows.map(({ layer, ...head }) => [layer, head])),
    defaultRuleset: await findDefaultRuleset(db),
  };
}

/** A layer's latest revision, or its latest before `before`; 0 if there is none. */
export async function latestRevision(db: Db, fleet: string | null, before?: number): Promise<number> {
  const ofLayer = db.selectFrom('policy_revisions').select('revision').where('layer', '=', originOf(fleet));
  const earlier = before === undefined ? ofLayer : ofLayer.where('revision', '<', before);
  return (await earlier.orderBy('revision', 'desc').limit(1).executeTakeFirst())?.revision ?? 0;
}

const selectRevisions = (db: Db, fleet: string | null) =>
  db
    .selectFrom('policy_revisions as revisions')
    .select('seq')
    .$if(fleet !== null, (query) => query.where('layer', '=', originOf(fleet)));

const publication = { seq: sql.ref('revisions.seq') };

/** A document can be a megabyte, and is not needed to describe its revision. */
const withoutDocument: StoredDocument = { source: '', files: [] };

export function toRevision({ at, actor, data }: RecordedEvent<PublishedPolicy>): Revision {
  const { revision, fleet, comment, restores, suggestions, last_of_change, evidence } = data;
  return {
    revision,
    fleet,
    author: actor,
    published_at: at,
    comment,
    restores,
    suggestions,
    last_of_change,
    evidence,
  };
}

/** With `onlyFleet`, another layer's revision does not exist. */
export async function findRevision(db: Db, revision: number, onlyFleet: string | null = null): Promise<StoredRevision> {
  const row = await selectRevisions(db, onlyFleet)
    .select(eventAsJson(publication).as('event'))
    .where('revision', '=', revision)
    .executeTakeFirst();
  if (!row)
    throw new Refusal(
      'not-found',
      `There is no revision ${revision}${onlyFleet ? ` of the fleet "${onlyFleet}"` : ''}.`,
    );
  const event = policyPublished.parse(row.event);
  return { about: toRevision(event), document: { source: event.data.source, files: event.data.files } };
}

/** The newest revision that applied this suggestion. */
export async function findRevisionApplying(db: Db, suggestionId: string): Promise<Revision | undefined> {
  const where = sql`data->'suggestions' ? ${suggestionId}`;
  return (await readEventsOf(db, policyPublished, { where }, newest)).map(toRevision)[0];
}

/** Newest first. */
export async function findRevisions(
  db: Db,
  onlyFleet: string | null,
  { after, limit }: PageQuery,
): Promise<Page<ListedRevision>> {
  const ofLayer = sql`from policy_revisions as other where tenant_id = current_tenant() and other.layer = revisions.layer`;
  const all = selectRevisions(db, onlyFleet).select([
    eventAsJson(publication, { blanked: withoutDocument }).as('event'),
    sql<boolean>`not exists (select ${ofLayer} and other.revision > revisions.revision)`.as('is_latest'),
    sql<number>`(select coalesce(max(other.revision), 0) ${ofLayer} and other.revision < revisions.revision)`.as(
      'previous',
    ),
  ]);
  const older = after === undefined ? all : all.where('revisions.seq', '<', after);
  const inUse = new Set([null, ...(await findFleets(db, onlyFleet)).map(({ name }) => name)]);
  return toPage(
    await older
      .orderBy('revision', 'desc')
      .limit(limit + 1)
      .execute(),
    limit,
    ({ event, is_latest, previous }) => {
      const revision = toRevision(policyPublished.parse(event));
      return { ...revision, in_force: is_latest && inUse.has(revision.fleet), previous };
    },
  );
}

/** The revision that was in force at a moment. */
export async function revisionAt(db: Db, moment: Date): Promise<number> {
  const earlier = db.selectFrom('policy_revisions').where('seq', '<', await firstSeqAt(db, moment));
  return (await earlier.select('revision').orderBy('revision', 'desc').limit(1).executeTakeFirst())?.revision ?? 0;
}
