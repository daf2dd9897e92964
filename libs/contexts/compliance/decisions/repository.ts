/** Joins decisions to what became of them. */
import { sql, type Selectable } from 'kysely';
import { approvalOutcomes, findOutcomes, type ApprovalOutcome } from '#approvals';
import type { DecisionEntry, DecisionOutcome, Verdict } from '#contract';
import { decisionMade, type DecisionRecord } from '#decisions';
import { discrepancyRows, findAftermaths, type Aftermath } from '#outcomes';
import { parseEvent, type Db, type RecordedEvent, type Span, type StoredEvent, type Tables } from '#platform';
import { within } from '../log/span.js';

export interface Decided {
  readonly event: RecordedEvent<DecisionRecord>;
  readonly approval?: ApprovalOutcome;
  readonly aftermath: Aftermath;
}

type Call = Pick<Selectable<Tables['decisions']>, 'seq' | 'at' | 'fleet' | 'approval_id'> & {
  verdict: Verdict | 'none';
};

/** The calls that ran without a decision, in the shape of rows of `decisions`. */
const unaskedCalls = sql<Call>`(select seq, at, fleet, 'none'::text as verdict, null::uuid as approval_id, key, session
  from ${discrepancyRows} where kind = 'ran_unasked')`;

/** All that agents are known to have done or wanted: what a session tells of, and what retention erases. */
export const allCalls = sql<Call>`(select seq, at, fleet, verdict, approval_id, key, session
  from decisions where tenant_id = current_tenant() union all ${unaskedCalls})`;

/** For a row of `decisions`: its event, and the condition that finds its `approval` by key. */
export const itsEvent = { seq: sql.ref('decisions.seq') };
export const isItsApproval = sql<boolean>`approval.id = decisions.approval_id`;

/** The `DecisionOutcome` of a row of `decisions`. Only an ask that was handed to the host has no approval. */
export const decisionOutcome = sql<DecisionOutcome>`case verdict when 'allow' then 'allowed' when 'deny' then 'blocked'
  else coalesce((select status from ${approvalOutcomes} where ${isItsApproval}), 'handed_to_host') end`;

/** `actionText` of a stored decision, but that Postgres writes JSON with a space after each colon and comma. */
export const actionWords = sql<string>`(
  select case kind
    when 'command' then command
    when 'url' then url
    when 'file' then concat_ws(' ', operation, path)
    when 'tool' then concat(server, '/', name, ' ', coalesce(arguments, '{}'))
    when 'container' then concat_ws(' ', 'container',
      (select string_agg(flag, ' ') from jsonb_array_elements_text(flags) as flag),
      (select string_agg('-v ' || case jsonb_typeof(mount) when 'string' then mount#>>'{}'
        else concat_ws(':', mount->>'source', mount->>'target') end, ' ') from jsonb_array_elements(mounts) as mount),
      image)
    when 'message' then concat('message from ', user_id, ' on ', platform) end
  from jsonb_to_record(data#>'{request,action}') as action(kind text, command text, url text, operation text,
    path text, server text, name text, arguments jsonb, flags jsonb, mounts jsonb, image text, user_id text, platform text))`;

/** The decisions among `events` that have not been erased, each with its approval and what was reported on it. */
export async function findDecided(db: Db, events: readonly StoredEvent[]): Promise<Decided[]> {
  const decisions = events
    .filter(({ type }) => type === decisionMade.type)
    .map(parseEvent)
    .filter(decisionMade.is);
  const byId = await findOutcomes(
    db,
    decisions.flatMap(({ data }) => data.approval?.id ?? []),
  );
  const aftermathOf = await findAftermaths(
    db,
    decisions.map(({ seq }) => seq),
  );
  return decisions.map((event) => ({
    event,
    approval: event.data.approval && byId.get(event.data.approval.id),
    aftermath: aftermathOf(event.seq),
  }));
}

type Answered = Pick<ApprovalOutcome, 'status' | 'answered_by'> & { approvers?: string[] | null };

function outcomeOf(data: DecisionRecord, approval?: Answered): DecisionOutcome {
  if (data.verdict !== 'ask') return data.verdict === 'allow' ? 'allowed' : 'blocked';
  return data.handed_to_host ? 'handed_to_host' : (approval?.status ?? 'pending');
}

export function toEntry({
  event,
  approval,
  aftermath,
}: Omit<Decided, 'approval'> & { approval?: Answered }): DecisionEntry {
  const { id, seq, at, actor, data } = event;
  return {
    id,
    seq,
    at,
    fleet: data.fleet,
    agent: data.request.agent ?? actor.id,
    key_name: actor.id,
    session: data.request.session,
    session_digest: data.session_digest,
    action: data.request.action,
    verdict: data.verdict,
    rule: data.rule,
    reason: data.reason,
    would: data.would,
    policy_revision: data.policy_revision,
    offline: data.offline,
    decided_at: data.decided_at,
    outcome: outcomeOf(data, approval),
    approval_id: data.approval?.id ?? null,
    answered_by: approval?.answered_by ?? null,
    approvers: approval?.approvers ?? undefined,
    execution: aftermath.execution,
    discrepancies: aftermath.discrepancies,
  };
}

/** The `seq` of the first commands in a span that were asked about or denied. */
export async function findStoppedCommands(db: Db, span: Span, limit: number): Promise<number[]> {
  const stopped = db.selectFrom('decisions').where('kind', '=', 'command').where('verdict', '<>', sql.lit('allow'));
  return (await stopped.select('seq').where(within(span)).orderBy('seq').limit(limit).execute()).map(({ seq }) => seq);
}
