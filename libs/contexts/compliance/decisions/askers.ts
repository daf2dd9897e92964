/** The filters on a session and on a key, which the tables of decisions and of discrepancies index alike. */
import { Injectable } from '@nestjs/common';
import { sql, type Expression, type RawBuilder } from 'kysely';
import { z } from 'zod';
import { Database, fromEvents } from '#platform';
import { SessionNotes } from '#sessions';
import { findKeyName, fleetInView, inFleet, type Caller } from '#tenancy';
import type { Candidates } from '../log/paging.js';

interface Wanted {
  readonly fleet?: string;
  readonly session?: string;
  readonly key?: string;
}

export interface AskerFilter {
  /** For a row of `table`, which is the innermost of its query. */
  readonly matches: (table: string) => RawBuilder<boolean>;
  /** Conditions that an index answers, one of which each match meets. */
  readonly bySession?: readonly Expression<boolean>[];
  readonly byKey?: readonly Expression<boolean>[];
}

/** Undefined without conditions. */
export const candidatesIn = (table: Expression<unknown>, conditions?: readonly Expression<boolean>[]) =>
  conditions?.map((condition): Candidates => sql`select seq from ${table} where ${condition}`);

const named = (column: 'session' | 'key', name: string) => sql<boolean>`${sql.ref(column)} = name_hash(${name})`;

@Injectable()
export class Askers {
  constructor(
    private readonly database: Database,
    private readonly sessions: SessionNotes,
  ) {}

  async filter(caller: Caller, { fleet, session, key }: Wanted): Promise<AskerFilter> {
    const { tenantId } = caller;
    const inView = inFleet(fleetInView(caller, fleet));
    const sessions = session === undefined ? undefined : this.sessions.namesOf(tenantId, session);
    const bySession = sessions?.map((name) => named('session', name));
    const id = z.guid().safeParse(key).data?.toLowerCase();
    // A workload's key is deleted once it has ended, and can then be found only in the events.
    const name = id ? await this.database.tenant(tenantId, (db) => findKeyName(db, id)) : key;
    const byKey = name ? [named('key', name)] : undefined;
    const hasId = (table: string) =>
      fromEvents<boolean>({ seq: sql.ref(`${table}.seq`) }, sql`actor->>'key_id' = ${id} or actor->>'id' = ${key}`);
    return {
      bySession,
      byKey,
      matches(table) {
        const conditions = [
          inView,
          bySession && sql`(${sql.join(bySession, sql` or `)})`,
          byKey?.[0],
          id && hasId(table),
        ];
        return sql`(${sql.join(conditions.filter(Boolean), sql` and `)})`;
      },
    };
  }
}
