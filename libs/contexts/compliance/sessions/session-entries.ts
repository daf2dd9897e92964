/** Describes a session from its latest call: who, where, since when, and how much. */
import { sql } from 'kysely';
import type { LogEvent, SessionEntry, Verdict } from '#contract';
import { decisionMade } from '#decisions';
import { discrepancyFound, discrepancyRows } from '#outcomes';
import { parseEvent, type Db, type RecordedEvent } from '#platform';
import type { AskerFilter } from '../decisions/askers.js';
import { allCalls } from '../decisions/repository.js';
import { among } from '../log/span.js';

const mostCounted = 1000;

type Counts = Record<Verdict | 'seq' | 'calls' | 'discrepancies', number> & { started_at: Date };

/** The limits keep each a walk along the session's index. */
async function countSessions(db: Db, latest: readonly number[], { matches }: AskerFilter): Promise<Counts[]> {
  const ofSession = (table: string) => sql`session = latest.session and ${matches(table)}`;
  const count = (verdict: Verdict) => sql`count(*) filter (where verdict = ${verdict}) as ${sql.ref(verdict)}`;
  const { rows } = await sql<Counts>`
    select latest.seq, counted.*, (select count(*) from (
      select from ${discrepancyRows} where ${ofSession('discrepancy')} limit ${mostCounted}) as found) as discrepancies
    from ${allCalls} as latest, lateral (
      select min(at) as started_at, count(*) as calls, ${count('allow')}, ${count('ask')}, ${count('deny')}
      from (select at, verdict from ${allCalls} as calls where ${ofSession('calls')} order by seq limit ${mostCounted}) as oldest
    ) as counted
    where ${among(latest, 'latest.seq')}`.execute(db);
  return rows;
}

export function whoAndWhere(event: RecordedEvent) {
  if (discrepancyFound.is(event)) {
    const { session = '', session_digest, fleet, agent } = event.data;
    return { session, session_digest, fleet, agent };
  }
  if (!decisionMade.is(event)) return undefined;
  const { fleet, facts, session_digest, request } = event.data;
  const { session = '', agent, requested_by } = request;
  const { workspace, repository, branch, kube_context, cloud_profile } = request.context ?? {};
  const context = request.context && { workspace, repository, branch, kube_context, cloud_profile };
  return { session, session_digest, fleet, agent, owner: facts.owner, requested_by, context };
}

/** One that has been erased meanwhile is left out. */
export async function toSessionEntries(
  db: Db,
  latest: readonly LogEvent[],
  askers: AskerFilter,
): Promise<SessionEntry[]> {
  const counted = await countSessions(
    db,
    latest.map(({ seq }) => seq),
    askers,
  );
  const bySeq = new Map(counted.map((counts) => [counts.seq, counts]));
  return latest.map(parseEvent).flatMap((event) => {
    const [asker, counts] = [whoAndWhere(event), bySeq.get(event.seq)];
    if (!asker || !counts) return [];
    const { allow, ask, deny, calls, discrepancies, started_at } = counts;
    return {
      ...asker,
      seq: event.seq,
      agent: asker.agent ?? event.actor.id,
      key_name: event.actor.id,
      started_at: started_at.toISOString(),
      last_at: event.at,
      verdicts: { allow, ask, deny },
      discrepancies,
      exact: Math.max(calls, discrepancies) < mostCounted,
    };
  });
}
