/** The grants that still stand, with what each was given for. */
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { sql } from 'kysely';
import { toPage, type Action, type Grant, type GrantQuery, type Page } from '#contract';
import { Database } from '#store';
import { fleetInView, type Caller } from '#tenancy';
import type { Question } from '../events.js';
import { coveredText } from '../repository.js';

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
    const rows = await this.database.tenant(caller.tenantId, (db) =>
      db
        .selectFrom('standing_grants as grants')
        .leftJoin('approvals', 'approvals.id', 'grants.approval_id')
        .leftJoin('events as opened', 'opened.seq', 'approvals.seq')
        .leftJoin('events as decision', 'decision.id', 'approvals.decision_id')
        .selectAll('grants')
        .select([
          sql<Question[] | null>`opened.data->'questions'`.as('questions'),
          sql<Action | null>`decision.data#>'{request,action}'`.as('action'),
          sql<string | null>`decision.data#>>'{request,session}'`.as('session_name'),
        ])
        .where('grants.seq', '>', after)
        .$if(fleet !== null, (query) => query.where('grants.fleet', '=', fleet))
        .orderBy('grants.seq')
        .limit(limit + 1)
        .execute(),
    );
    return toPage(rows, limit, (row) => ({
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
