/** Finds the decisions that a search's filters match. */
import { sql, type Expression } from 'kysely';
import { decisionsAnsweredBy, decisionsByApprovalStatus } from '#approvals';
import { ExecutionStatus, Would, type DecisionFilter, type SearchedOutcome } from '#contract';
import { decisionsByExecution, executionStatusOf } from '#outcomes';
import { fromEvents, type Order } from '#platform';
import type { Candidates, Search } from '../log/paging.js';
import type { AskerFilter } from './askers.js';
import { actionWords, decisionOutcome, itsEvent } from './repository.js';

const decidedBy = (rule: string) =>
  rule.endsWith('*') ? sql<boolean>`starts_with(rule, ${rule.slice(0, -1)})` : sql<boolean>`rule = ${rule}`;

/** Any monitored finding counts, and not only the one that `would` names. */
const wouldStop = (rule: string) =>
  sql<boolean>`would is not null and jsonb_path_exists(${fromEvents(itsEvent, sql`data->'findings'`)},
    '$[*] ? (@.rule == $rule && exists (@.cleared.would))', jsonb_build_object('rule', ${rule}::text))`;

const isExecution = (outcome: SearchedOutcome): outcome is ExecutionStatus =>
  ExecutionStatus.safeParse(outcome).success;

function endedIn(outcomes: SearchedOutcome[]) {
  const isAmong = (value: Expression<unknown>, wanted: string[]) =>
    wanted.length > 0 ? sql`${value} = any(${wanted}::text[])` : sql`false`;
  const answers = outcomes.filter((outcome) => !isExecution(outcome));
  return sql<boolean>`(${isAmong(decisionOutcome, answers)} or ${isAmong(executionStatusOf(itsEvent.seq), outcomes.filter(isExecution))})`;
}

/** A sub-select, since a join could be planned as a pass over all of that person's answers. */
const answeredBy = (name: string) =>
  sql<boolean>`(select true from (${decisionsAnsweredBy(name)}) as answered where answered.seq = decisions.seq)`;

const contains = (whole: unknown, part: unknown) => sql<boolean>`strpos(lower(${whole}), lower(${part})) > 0`;

const askedBy = (part: string) =>
  sql<boolean>`(${contains(sql`agent`, part)} or ${contains(fromEvents(itsEvent, sql`actor->>'id'`), part)})`;

const isOffline = fromEvents<boolean>(itsEvent, sql`data->'offline' is not null`);

const compact = (json: unknown) => sql`replace(replace(${json}, ': ', ':'), ', ', ',')`;

/**
 * No index holds text: it would slow every decision, and be one more copy to erase. A tool's arguments are found both as
 * they are shown, in compact JSON, and as the tool got them, without escapes.
 */
function mentions(text: string) {
  const words = fromEvents(itsEvent, actionWords);
  const escaped = JSON.stringify(text).slice(1, -1);
  return sql<boolean>`case when kind = 'tool'
    then ${contains(compact(words), compact(text))} or ${contains(words, escaped)}
    else ${contains(words, text)} end`;
}

const where = (condition: Expression<unknown>): Candidates =>
  sql`select seq from decisions where tenant_id = current_tenant() and (${condition})`;

/** Literals, for the sake of the partial indexes. */
const is = (column: 'verdict' | 'would', value: string) => where(sql`${sql.ref(column)} = ${sql.lit(value)}`);

function thatEndedIn(outcome: Exclude<SearchedOutcome, 'allowed'>): Candidates {
  if (outcome === 'blocked') return is('verdict', 'deny');
  if (outcome === 'handed_to_host') return where(sql`verdict = 'ask' and approval_id is null`);
  return isExecution(outcome) ? decisionsByExecution(outcome) : decisionsByApprovalStatus(outcome);
}

/** By the filter that is likely to leave the fewest. */
function candidatesOf(filter: DecisionFilter, { bySession, byKey }: AskerFilter): Candidates[] | undefined {
  const { approver, outcome, would, would_rule, rule, verdict } = filter;
  if (bySession) return bySession.map(where);
  if (approver) return [decisionsAnsweredBy(approver)];
  if (would || would_rule) return (would ? [would] : Would.shape.verdict.options).map((each) => is('would', each));
  const outcomes = outcome?.every((each) => each !== 'allowed') ? [...new Set(outcome)] : [];
  if (outcomes.length > 0 && !(byKey && outcomes.includes('ran'))) return outcomes.map(thatEndedIn);
  if (rule && !rule.endsWith('*')) return [where(decidedBy(rule))];
  if (verdict && verdict !== 'allow') return [is('verdict', verdict)];
  return byKey?.map(where);
}

export function decisionSearch(filter: DecisionFilter, askers: AskerFilter, order: Order): Search {
  const { agent, agent_contains, approver, verdict, outcome, kind, rule, would, would_rule, offline, text } = filter;
  return {
    candidates: candidatesOf(filter, askers),
    find(db, window, count) {
      let found = db
        .selectFrom('decisions')
        .select('seq')
        .where(window)
        .where(askers.matches('decisions'))
        .where((eb) => eb.and({ agent, verdict, would, kind }));
      if (rule) found = found.where(decidedBy(rule));
      if (would_rule) found = found.where(wouldStop(would_rule));
      if (outcome) found = found.where(endedIn(outcome));
      if (approver) found = found.where(answeredBy(approver));
      if (agent_contains) found = found.where(askedBy(agent_contains));
      if (offline) found = found.where(isOffline, '=', offline === 'true');
      if (text) found = found.where(mentions(text));
      return found.orderBy('seq', order).limit(count).execute();
    },
  };
}
