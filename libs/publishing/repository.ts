/** The table of policy revisions, and queries on it. */
import type { Origin } from '#policy';
import { on, selectEvents, toLogEvent, type Db, type Projection } from '#store';
import { policyPublished, type Published } from './events.js';

export interface Revision {
  revision: number;
  layer: string;
  seq: number;
  digest: string;
}

export const originOf = (fleet: string | null): Origin => (fleet === null ? 'org' : `fleet:${fleet}`);

export const revisionsProjection: Projection = {
  tables: ['policy_revisions'],
  handlers: [
    on(policyPublished, ({ db }, { seq, data: { revision, fleet, digest } }) =>
      db.insertInto('policy_revisions').values({ revision, layer: originOf(fleet), seq, digest }).execute(),
    ),
  ],
};

/** The latest revision of each layer. */
export const currentRevisions = (db: Db): Promise<Revision[]> =>
  db.selectFrom('policy_revisions').selectAll().distinctOn('layer').orderBy('layer').orderBy('revision', 'desc').execute();

export async function findPublished(db: Db, seq: number): Promise<Published> {
  const event = toLogEvent(await selectEvents(db).where('seq', '=', seq).executeTakeFirstOrThrow());
  if (!policyPublished.is(event)) throw new Error(`Event ${seq} is not a publication; rebuild the projections.`);
  return event.data;
}
