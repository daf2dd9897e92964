/** The policy's entries that no decision of a span matched, and the grants that were never used. */
import { QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { sql } from 'kysely';
import { findGrants } from '#approvals';
import type { Unused, UnusedQuery, UnusedRule } from '#contract';
import { ruleId, type PolicySpec } from '#engine';
import { ActivePolicies } from '#publishing';
import { Database, fromEvents, type Db, type Span } from '#platform';
import { FilteredQuery, fleetInView, inFleet } from '#tenancy';
import { itsEvent } from '../decisions/repository.js';
import { erasedFrom } from '../log/erased.js';
import { periodOf, spanOf, timeOf, within } from '../log/span.js';
import { readBackwards } from './read-backwards.js';

const defaultDays = 90;
const reading = { size: 20_000, timeBudget: 5000 };
const mostGrants = 1000;

export class GetUnused extends FilteredQuery<UnusedQuery, Unused> {}

/** What an entry does when it matches. With its layer and its text, that tells it from every other. */
type Effect = 'deny' | 'ask' | 'allowlist' | 'rule';

const keyOf = (source: string, effect: Effect, pattern: string): string => `${source} ${effect} ${pattern}`;

const listsOf = ({ approvals, guards: { paths, tools } }: PolicySpec) =>
  [
    ['approvals.deny', 'deny', approvals.deny],
    ['approvals.ask', 'ask', approvals.ask],
    ['command_allowlist', 'allowlist', approvals.allowlist],
    ['security.paths.deny', 'deny', paths.deny],
    ['security.paths.ask', 'ask', paths.ask],
    ['security.tools.deny', 'deny', tools.deny],
    ['security.tools.ask', 'ask', tools.ask],
  ] as const;

/** Reads every finding, since an entry may match without being the one that decides. */
async function matchesIn(db: Db, part: Span, fleet: string | null): Promise<string[]> {
  const { rows } = await sql<{ source: string; effect: Effect; pattern: string }>`
    select distinct entry.source, entry.effect, entry.pattern
    from decisions,
      jsonb_to_recordset(${fromEvents(itsEvent, sql`data->'findings'`)})
        as finding(rule text, source text, verdict text, pattern text, cleared jsonb),
      lateral (values (source, finding.verdict, pattern), (cleared->>'source', cleared->>'by', cleared->>'pattern'),
        (source, 'rule', finding.rule), (cleared->>'source', 'rule', cleared->>'rule'))
        as entry(source, effect, pattern)
    where tenant_id = current_tenant() and ${within(part)}
      and (decisions.rule is not null or would is not null) and entry.pattern is not null and ${inFleet(fleet)}`.execute(
    db,
  );
  return rows.map(({ source, effect, pattern }) => keyOf(source, effect, pattern));
}

async function countIn(db: Db, part: Span, fleet: string | null): Promise<number> {
  const counted = db.selectFrom('decisions').select(sql<number>`count(*)`.as('count'));
  return (await counted.where(within(part)).where(inFleet(fleet)).executeTakeFirstOrThrow()).count;
}

@QueryHandler(GetUnused)
export class GetUnusedHandler implements IQueryHandler<GetUnused> {
  constructor(
    private readonly database: Database,
    private readonly policies: ActivePolicies,
  ) {}

  async execute({ caller, query }: GetUnused): Promise<Unused> {
    const { tenantId } = caller;
    const fleet = fleetInView(caller, query.fleet);
    const read = <T>(work: (db: Db) => Promise<T>) => this.database.tenant(tenantId, work, 'long');
    const { from, to, ...span } = await read((db) => periodOf(db, query, defaultDays));
    const unused = await this.entriesInForce(tenantId, fleet);
    // A decision that retention spared still proves a use, but only after the erased ones does silence prove anything.
    const erased = await read((db) => erasedFrom(db, span, fleet));
    const whole = erased.until ? await read((db) => spanOf(db, { from: erased.until, to })) : span;
    let decisions = 0;
    const first = await readBackwards(span, reading, async (part) => {
      decisions += await read((db) => countIn(db, { ...part, first: Math.max(part.first, whole.first) }, fleet));
      if (unused.size > 0) for (const key of await read((db) => matchesIn(db, part, fleet))) unused.delete(key);
    });
    const shortened = first > whole.first && { from: await read((db) => timeOf(db, first)), shortened: true };
    const { items: grants, next } = await this.database.tenant(tenantId, (db) =>
      findGrants(db, caller, { fleet: query.fleet, used: 'never', limit: mostGrants }),
    );
    return {
      from: erased.until ?? from,
      to,
      ...shortened,
      erased,
      decisions,
      rules: [...unused.values()],
      grants,
      more_grants: next ?? undefined,
    };
  }

  private async entriesInForce(tenantId: string, only: string | null): Promise<Map<string, UnusedRule>> {
    const entries = new Map<string, UnusedRule>();
    for (const { spec, policy } of (await this.policies.ofFleets(tenantId, only)).values()) {
      for (const { source, id } of spec.rules ?? [])
        entries.set(keyOf(source, 'rule', ruleId(id)), { source, list: 'rules', pattern: id });
      for (const [list, effect, values] of listsOf(spec)) {
        // A finding holds its pattern masked.
        for (const { source, value } of values)
          entries.set(keyOf(source, effect, policy.guards.masker.mask(value)), { source, list, pattern: value });
      }
    }
    return entries;
  }
}
