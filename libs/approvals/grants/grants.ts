/** Finds the grants that stand for a request. */
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import type { Finding } from '#contract';
import type { Facts, Grantable } from '#engine';
import { Database } from '#store';
import type { Principal } from '#tenancy';
import { Covers } from './covers.js';

@Injectable()
export class Grants {
  constructor(private readonly database: Database, private readonly covers: Covers) {}

  /** The look-up that the engine takes as a fact; undefined if no grant covers any of `wanted`. */
  async covering({ tenantId, key }: Principal, fleet: string, session: string | undefined, wanted: readonly [Grantable, Finding][]): Promise<Facts['grantFor']> {
    const covers = new Set(wanted.flatMap(([grantable, finding]) => Object.values(this.covers.of(tenantId, fleet, grantable, finding))));
    const ownSession = session === undefined ? null : this.covers.session(tenantId, session);
    const rows = await this.database.tenant(tenantId, (db) =>
      db
        .selectFrom('standing_grants')
        .select(['cover', 'id'])
        .where(sql<boolean>`cover = any(${[...covers]}::text[])`)
        .where((eb) => eb.or([eb('session', 'is', null), eb.and([eb('session', '=', ownSession), eb('key_id', '=', key.id)])]))
        .orderBy('seq')
        .execute(),
    );
    if (rows.length === 0) return undefined;
    const ids = new Map(rows.map(({ cover, id }) => [cover, id]));
    return (grantable, finding) => {
      const { exact, rule } = this.covers.of(tenantId, fleet, grantable, finding);
      return ids.get(exact) ?? ids.get(rule);
    };
  }
}
