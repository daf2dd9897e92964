/** The grants that still stand, with what each was given for. */
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { sql, type Expression } from 'kysely';
import { toPage, type Grant, type GrantQuery, type Page } from '#contract';
import { decisionMade } from '#decisions/events';
import { Database, eventAsJson, fromEvents, type Db, type StoredEvent } from '#platform';
import { fleetInView, inFleet, type Caller } from '#tenancy';
import { approvalOpened } from '../events.js';
import { coverOf, itsDecision, itsOpening } from '../repository.js';
import type { GrantTerms } from './events.js';
import { ownedByHolderOf, ownerRevokedAt } from './owners.js';
import { overlapping } from './overlap.js';

const pageBytes = 4 * 1024 * 1024;

const selectGrants = (db: Db) => db.selectFrom('standing_grants as grants').orderBy('seq');

/** Null once the grant's decision has been erased. */
const fromApproval = <T>(value: Expression<T>) =>
  sql<T | null>`(select ${value} from approvals where tenant_id = current_tenant() and approvals.id = grants.approval_id)`;

/** A decision can be megabytes and is read once for each of its grants, so a page ends at the grant that fills it. */
async function countFitting(db: Db, grants: ReturnType<typeof selectGrants>, limit: number): Promise<number> {
  const size = fromApproval(fromEvents<number>(itsDecision, sql`octet_length(data::text)`));
  const running = db
    .selectFrom(grants.select(['seq', 'approval_id']).limit(limit).as('grants'))
    .select([
      'seq',
      sql<number>`row_number() over (order by seq rows unbounded preceding)`.as('count'),
      sql<number>`sum(${size}) over (order by seq rows unbounded preceding)`.as('bytes'),
    ]);
  const filling = db.selectFrom(running.as('running')).select('count').where('bytes', '>', pageBytes);
  return (await filling.orderBy('seq').limit(1).executeTakeFirst())?.count ?? limit;
}

type Origin = Pick<GrantTerms, 'scope' | 'cover'> & Record<'opening' | 'decision', StoredEvent | null>;

/** What the grant was given for, as far as an erasure has left it. */
function givenFor({ scope, cover, opening, decision }: Origin) {
  const request = decision && decisionMade.parse(decision).data.request;
  const questions = opening && approvalOpened.parse(opening).data.questions;
  const question = questions?.find(({ covers }) => covers?.[scope] === cover);
  const covered = question && request ? coverOf(question, request.action) : undefined;
  return { ...covered, text: covered?.text ?? null, cwd: covered?.cwd ?? null, session: request?.session ?? null };
}

/** Only those that the holder of a key gave, or those that overlap a grant. */
type Only = { keyId?: string; overlaps?: string };

export async function findGrants(db: Db, caller: Caller, query: GrantQuery, only: Only = {}): Promise<Page<Grant>> {
  const { after = 0, limit, used } = query;
  const fleet = fleetInView(caller, query.fleet);
  let grants = selectGrants(db).where('seq', '>', after).where(inFleet(fleet));
  if (used === 'never') grants = grants.where('uses', '=', 0);
  if (only.keyId) grants = grants.where(await ownedByHolderOf(db, caller, only.keyId));
  if (only.overlaps) grants = grants.where(await overlapping(db, caller, only.overlaps));
  const size = await countFitting(db, grants, limit);
  const rows = await grants
    .selectAll()
    .select([
      fromApproval(eventAsJson(itsOpening)).as('opening'),
      fromApproval(eventAsJson(itsDecision, { blanked: { findings: [] } })).as('decision'),
      ownerRevokedAt.as('owner_revoked_at'),
    ])
    .limit(size + 1)
    .execute();
  return toPage(rows, size, (row) => ({
    id: row.id,
    fleet: row.fleet,
    kind: row.session === null ? 'always' : 'session',
    scope: row.scope,
    rule: row.rule,
    ...givenFor(row),
    ...(row.session === null && { session: null }),
    owner: row.owner,
    approvers: row.approvers && row.approvers.length > 1 ? row.approvers.map(({ name }) => name) : undefined,
    owner_revoked_at: row.owner_revoked_at?.toISOString(),
    approval_id: row.approval_id,
    created_at: row.created_at.toISOString(),
    expires_at: row.expires_at?.toISOString() ?? null,
    last_used_at: row.last_used_at?.toISOString() ?? null,
    uses: row.uses,
  }));
}

export class ListGrants extends Query<Page<Grant>> {
  constructor(
    readonly caller: Caller,
    readonly query: GrantQuery,
    readonly only?: Only,
  ) {
    super();
  }
}

@QueryHandler(ListGrants)
export class ListGrantsHandler implements IQueryHandler<ListGrants> {
  constructor(private readonly database: Database) {}

  execute({ caller, query, only }: ListGrants): Promise<Page<Grant>> {
    return this.database.tenant(caller.tenantId, (db) => findGrants(db, caller, query, only));
  }
}
