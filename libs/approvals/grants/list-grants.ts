/** The grants that still stand, with what each was given for. */
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { sql } from 'kysely';
import { toPage, type Action, type Grant, type GrantQuery, type Page } from '#contract';
import { Database, type Db } from '#store';
import { fleetInView, inFleet, type Caller } from '#tenancy';
import type { Question } from '../events.js';
import { coveredText } from '../repository.js';

const pageBytes = 4 * 1024 * 1024;

const selectGrants = (db: Db, fleet: string | null, after: number) =>
  db
    .selectFrom('standing_grants as grants')
    .leftJoin('approvals', 'approvals.id', 'grants.approval_id')
    .leftJoin('events as opened', 'opened.seq', 'approvals.seq')
    .leftJoin('events as decision', 'decision.id', 'approvals.decision_id')
    .where('grants.seq', '>', after)
    .where(inFleet(fleet, 'grants.fleet'))
    .orderBy('grants.seq');

/** A decision can be megabytes and is read once for each of its grants, so a page ends at the grant that fills it. */
async function countFitting(db: Db, grants: ReturnType<typeof selectGrants>, limit: number): Promise<number> {
  const running = db
    .selectFrom(grants.select(['grants.seq', 'decision.data']).limit(limit).as('page'))
    .select([
      'seq',
      sql<number>`row_number() over (order by seq rows unbounded preceding)`.as('count'),
      sql<number>`sum(octet_length(data::text)) over (order by seq rows unbounded preceding)`.as('bytes'),
    ]);
  const filling = db.selectFrom(running.as('running')).select('count').where('bytes', '>', pageBytes);
  return (await filling.orderBy('seq').limit(1).executeTakeFirst())?.count ?? limit;
}

function textOf({
  questions,
  action,
  scope,
  cover,
}: {
  questions: Question[] | null;
  action: Action | null;
  scope: Grant['scope'];
  cover: string;
}) {
  const question = questions?.find(({ covers }) => covers?.[scope] === cover);
  return question && action ? coveredText(question, action) : null;
}

export class ListGrants extends Query<Page<Grant>> {
  constructor(
    readonly caller: Caller,
    readonly query: GrantQuery,
  ) {
    super();
  }
}

@QueryHandler(ListGrants)
export class ListGrantsHandler implements IQueryHandler<ListGrants> {
  constructor(private readonly database: Database) {}

  async execute({ caller, query: { after = 0, limit, fleet: asked } }: ListGrants): Promise<Page<Grant>> {
    const fleet = fleetInView(caller, asked);
    const { rows, size } = await this.database.tenant(caller.tenantId, async (db) => {
      const grants = selectGrants(db, fleet, after);
      const size = await countFitting(db, grants, limit);
      const rows = await grants
        .selectAll('grants')
        .select([
          sql<Question[] | null>`opened.data->'questions'`.as('questions'),
          sql<Action | null>`decision.data#>'{request,action}'`.as('action'),
          sql<string | null>`decision.data#>>'{request,session}'`.as('session_name'),
        ])
        .limit(size + 1)
        .execute();
      return { rows, size };
    });
    return toPage(rows, size, (row) => ({
      id: row.id,
      fleet: row.fleet,
      kind: row.session === null ? 'always' : 'session',
      scope: row.scope,
      rule: row.rule,
      text: textOf(row),
      cwd: (row.action && 'cwd' in row.action && row.action.cwd) || null,
      session: row.session === null ? null : row.session_name,
      owner: row.owner,
      approval_id: row.approval_id,
      created_at: row.created_at.toISOString(),
      expires_at: row.expires_at?.toISOString() ?? null,
      last_used_at: row.last_used_at?.toISOString() ?? null,
      uses: row.uses,
    }));
  }
}
