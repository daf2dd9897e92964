/** The table of who is paired, and the question that a `message` action puts to it. */
import { Injectable } from '@nestjs/common';
import type { Selectable } from 'kysely';
import type { MessageAction, Pairing } from '#contract';
import { Database, on, type Db, type Projection, type Tables } from '#platform';
import { pairingRevoked, personPaired, type Person } from './events.js';

export const personOf = ({ platform, user_id }: Pick<MessageAction, 'platform' | 'user_id'>): Person => ({
  platform: platform.trim().toLowerCase(),
  user_id: String(user_id).trim(),
});

export const toPairing = ({ id, platform, user_id, fleet, paired_at }: Selectable<Tables['pairings']>): Pairing => ({
  id,
  platform,
  user_id,
  fleet,
  paired_at: paired_at.toISOString(),
});

export const findPairingsOf = (db: Db, person: Pick<MessageAction, 'platform' | 'user_id'>) =>
  db
    .selectFrom('pairings')
    .select(['id', 'fleet'])
    .where((eb) => eb.and(personOf(person)))
    .execute();

export const pairingsProjection: Projection = {
  tables: ['pairings'],
  handlers: [
    on(personPaired, async ({ db }, { id, seq, at, data: { platform, user_id, fleet } }) => {
      // Pairing again replaces the earlier pairing, so that one revocation always shuts the person out.
      await db
        .deleteFrom('pairings')
        .where('platform', '=', platform)
        .where('user_id', '=', user_id)
        .where('fleet', 'is not distinct from', fleet)
        .execute();
      await db.insertInto('pairings').values({ id, seq, platform, user_id, fleet, paired_at: at }).execute();
    }),
    on(pairingRevoked, ({ db }, { data }) => db.deleteFrom('pairings').where('id', '=', data.pairing_id).execute()),
  ],
};

@Injectable()
export class Pairings {
  constructor(private readonly database: Database) {}

  async isPaired(tenantId: string, fleet: string, action: MessageAction): Promise<boolean> {
    const rows = await this.database.tenant(tenantId, (db) => findPairingsOf(db, action));
    return rows.some((row) => row.fleet === null || row.fleet === fleet);
  }
}
