/** The inventory: each agent's key that works, and then each workload rule, which stands for all its keys. */
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { sql } from 'kysely';
import { secondsOf, toPage, type InventoryEntry, type InventoryQuery, type Page } from '#contract';
import { Database, readHead, type Db } from '#platform';
import { fleetInView, type Principal } from '../caller.js';
import type { WorkloadRule } from '../identity/events.js';
import { findSettings } from '../identity/settings.js';
import { findFleets, inFleet, isIssued, works } from '../repository.js';
import { LastRequests } from './last-requests.js';

type Listed = Omit<InventoryEntry, 'last_seen' | 'host' | 'version' | 'reported_name' | 'silent'> & { seq: number };

/** Rules have no place in the log's order, so their cursors lie beyond any key's. */
const firstRule = 2 ** 52;

async function ofRule(db: Db, rule: WorkloadRule & { seq: number }, now: Date): Promise<Listed> {
  const { seq, id, name, fleet, owner = null, created_at } = rule;
  const keys = db.selectFrom('keys').where('workload_id', '=', id);
  const newest = await keys.select('labels').orderBy('expires_at', 'desc').limit(1).executeTakeFirst();
  const { live_keys } = await keys
    .select(sql<number>`count(*)`.as('live_keys'))
    .where('expires_at', '>', now)
    .where('revoked_at', 'is', null)
    .executeTakeFirstOrThrow();
  return {
    seq,
    id,
    kind: 'workload',
    name,
    fleet,
    owner,
    labels: newest?.labels ?? rule.labels ?? {},
    created_at,
    expires_at: null,
    live_keys,
  };
}

interface Wanted extends Omit<InventoryQuery, 'fleet' | 'silent' | 'silent_after'> {
  readonly fleet: string | null;
  readonly personId?: string;
  readonly silent?: boolean;
  /** An agent that has not asked since then, and is not newer, is silent. */
  readonly since: Date;
}

async function findKeys(
  db: Db,
  { fleet, personId, silent, since, after = 0, limit }: Wanted,
  now: Date,
): Promise<Listed[]> {
  const isSilent = sql`coalesce((select at from last_requests
    where tenant_id = current_tenant() and last_requests.id = keys.id), created_at) < ${since}`;
  const rows = await db
    .selectFrom('keys')
    .selectAll()
    .where((eb) => eb.and([isIssued, works(now), inFleet(fleet), eb.and({ role: 'agent', person_id: personId })]))
    .where(sql<boolean>`${silent === undefined ? sql`true` : sql`(${isSilent}) = ${silent}`}`)
    .where('seq', '>', after)
    .orderBy('seq')
    .limit(limit + 1)
    .execute();
  return rows.map(({ seq, id, name, fleet, owner, labels, created_at, expires_at }) => ({
    seq,
    id,
    kind: 'key',
    name,
    fleet: fleet ?? '',
    owner,
    labels,
    created_at: created_at.toISOString(),
    expires_at: expires_at?.toISOString() ?? null,
    live_keys: 1,
  }));
}

async function findAgents(db: Db, wanted: Wanted, now: Date): Promise<Page<InventoryEntry>> {
  const { fleet, personId, silent, since, after = 0, limit } = wanted;
  const listed = await findKeys(db, wanted, now);
  const { workloads } = await findSettings(db);
  for (const rule of workloads.map((each, at) => ({ ...each, seq: firstRule + at })))
    if (!personId && rule.seq > after && (fleet ?? rule.fleet) === rule.fleet) listed.push(await ofRule(db, rule, now));

  const ofThese = sql<boolean>`id = any(${listed.map(({ id }) => id)}::uuid[])`;
  const requests = new Map(
    (await db.selectFrom('last_requests').selectAll().where(ofThese).execute()).map((row) => [row.id, row]),
  );
  const fleetLabels = new Map((await findFleets(db, fleet)).map(({ name, labels }) => [name, labels]));
  const entries = listed.map((agent) => {
    const { at, host = null, version = null, reported_name = null } = requests.get(agent.id) ?? {};
    const labels = { ...agent.labels, ...fleetLabels.get(agent.fleet) };
    return {
      ...agent,
      labels,
      last_seen: at?.toISOString() ?? null,
      host,
      version,
      reported_name,
      silent: (at ?? new Date(agent.created_at)) < since,
    };
  });
  return toPage(
    entries.filter((entry) => (silent ?? entry.silent) === entry.silent),
    limit,
    ({ seq: _seq, ...entry }) => entry,
  );
}

export class ListAgents extends Query<Page<InventoryEntry>> {
  /** `own`: those whose keys the caller got for themselves, in any fleet. */
  constructor(
    readonly principal: Principal,
    readonly query: InventoryQuery,
    readonly whose: 'all' | 'own',
  ) {
    super();
  }
}

@QueryHandler(ListAgents)
export class ListAgentsHandler implements IQueryHandler<ListAgents> {
  constructor(
    private readonly database: Database,
    private readonly lastRequests: LastRequests,
  ) {}

  async execute({ principal, query, whose }: ListAgents): Promise<Page<InventoryEntry>> {
    const { tenantId, key } = principal;
    if (whose === 'own' && !key.person_id) return { items: [], next: null };
    const scope =
      whose === 'own'
        ? { personId: key.person_id, fleet: query.fleet ?? null }
        : { fleet: fleetInView(principal, query.fleet) };
    await this.lastRequests.write(tenantId);
    return this.database.tenant(tenantId, async (db) => {
      const { now } = await readHead(db);
      const since = new Date(now.getTime() - (secondsOf(query.silent_after) ?? 0) * 1000);
      return findAgents(db, { ...query, ...scope, silent: query.silent && query.silent === 'true', since }, now);
    });
  }
}
