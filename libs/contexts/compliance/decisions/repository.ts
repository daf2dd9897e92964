/** Joins decisions to what became of them. */
import { sql } from 'kysely';
import type { Actor, ApprovalStatus, Choice, DecisionEntry, DecisionOutcome } from '#contract';
import { decisionMade, type DecisionRecord } from '#decisions';
import type { Db, RecordedEvent } from '#platform';

interface Answered {
  readonly status: ApprovalStatus;
  readonly choice: Choice | null;
  readonly answered_by: Actor | null;
  readonly settled_at: Date | null;
}

export interface Decided {
  readonly event: RecordedEvent<DecisionRecord>;
  readonly approval?: Answered;
}

/** An approval is opened by the event that follows its decision, in the same commit. */
export const opensApproval = sql<boolean>`approvals.seq = decisions.seq + 1`;

/** The `DecisionOutcome` of a row of `decisions`. Only an ask that was handed to the host has no approval. */
export const decisionOutcome = sql<DecisionOutcome>`case verdict when 'allow' then 'allowed' when 'deny' then 'blocked'
  else coalesce((select status from approvals where ${opensApproval}), 'handed_to_host') end`;

/** `actionText` of a row of `events`, but that Postgres writes JSON with a space after each colon and comma. */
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
  from jsonb_to_record(events.data#>'{request,action}') as action(kind text, command text, url text, operation text,
    path text, server text, name text, arguments jsonb, flags jsonb, mounts jsonb, image text, user_id text, platform text))`;

/** The decisions among `events` that have not been erased, each with its approval. */
export async function withApprovals(db: Db, events: readonly RecordedEvent[]): Promise<Decided[]> {
  const decisions = events.filter((event) => decisionMade.is(event));
  const ids = decisions.flatMap(({ data }) => data.approval?.id ?? []);
  const approvals = db.selectFrom('approvals').select(['id', 'status', 'choice', 'answered_by', 'settled_at']);
  const rows = ids.length === 0 ? [] : await approvals.where(sql<boolean>`id = any(${ids}::uuid[])`).execute();
  const byId = new Map(rows.map((row) => [row.id, row]));
  return decisions.map((event) => ({ event, approval: event.data.approval && byId.get(event.data.approval.id) }));
}

function outcomeOf({ event: { data }, approval }: Decided): DecisionOutcome {
  if (data.verdict !== 'ask') return data.verdict === 'allow' ? 'allowed' : 'blocked';
  return data.handed_to_host ? 'handed_to_host' : (approval?.status ?? 'pending');
}

export function toEntry(decided: Decided): DecisionEntry {
  const { id, seq, at, actor, data } = decided.event;
  return {
    id,
    seq,
    at,
    fleet: data.fleet,
    agent: data.request.agent ?? actor.id,
    key_name: actor.id,
    action: data.request.action,
    verdict: data.verdict,
    rule: data.rule,
    reason: data.reason,
    policy_revision: data.policy_revision,
    outcome: outcomeOf(decided),
    approval_id: data.approval?.id ?? null,
    answered_by: decided.approval?.answered_by ?? null,
  };
}
