/** Finds the grants that stand for a request. */
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import type { Finding } from '#contract';
import type { Grantable } from '#engine';
import { Database, EpochCache } from '#store';
import type { Principal } from '#tenancy';
import { Covers } from './covers.js';

interface Wanted {
  readonly grantable: Grantable;
  readonly finding: Finding;
}

@Injectable()
export class Grants {
  /** The rules for which a tenant has any grant. Only those cost a query, which the database's clock then settles. */
  private readonly grantedRules = new EpochCache<Set<string>>(10_000);

  constructor(
    private readonly database: Database,
    private readonly covers: Covers,
  ) {}

  /** Those of `findings` that a grant covers. */
  async covering(
    { tenantId, key, epoch }: Principal,
    fleet: string,
    session: string | undefined,
    findings: readonly Wanted[],
  ): Promise<(Wanted & { grantId: string })[]> {
    const rules = await this.grantedRules.get(tenantId, epoch, () => this.loadRules(tenantId));
    const wanted = findings
      .filter(({ grantable }) => rules.has(grantable.rule))
      .map(({ grantable, finding }) => ({
        grantable,
        finding,
        ...this.covers.of(tenantId, fleet, grantable, finding),
      }));
    if (wanted.length === 0) return [];

    const ownSession = session === undefined ? null : this.covers.session(tenantId, session);
    const rows = await this.database.tenant(tenantId, (db) =>
      db
        .selectFrom('standing_grants')
        .select(['cover', 'id'])
        .where(sql<boolean>`cover = any(${wanted.flatMap(({ exact, rule }) => [exact, rule])}::text[])`)
        .where((eb) =>
          eb.or([eb('session', 'is', null), eb.and([eb('session', '=', ownSession), eb('key_id', '=', key.id)])]),
        )
        .orderBy('seq')
        .execute(),
    );
    const ids = new Map(rows.map(({ cover, id }) => [cover, id]));
    return wanted.flatMap(({ grantable, finding, exact, rule }) => {
      const grantId = ids.get(exact) ?? ids.get(rule);
      return grantId ? [{ grantable, finding, grantId }] : [];
    });
  }

  private async loadRules(tenantId: string): Promise<Set<string>> {
    const rows = await this.database.tenant(tenantId, (db) =>
      db.selectFrom('grants').select('rule').distinct().execute(),
    );
    return new Set(rows.map(({ rule }) => rule));
  }
}
