/** Finds the decisions that a search's filters match. */
import { sql } from 'kysely';
import type { DecisionFilter, DecisionOutcome, Verdict } from '#contract';
import { fromEvents, type Order } from '#platform';
import { fleetInView, inFleet, type Caller } from '#tenancy';
import type { Finder } from '../log/paging.js';
import { within } from '../log/span.js';
import { actionWords, decisionOutcome, itsEvent } from './repository.js';

const decidedBy = (rule: string) =>
  rule.endsWith('*') ? sql<boolean>`starts_with(rule, ${rule.slice(0, -1)})` : sql<boolean>`rule = ${rule}`;

/** Any monitored finding counts, and not only the one that `would` names. */
const wouldStop = (rule: string) =>
  sql<boolean>`would is not null and jsonb_path_exists(${fromEvents(itsEvent, sql`data->'findings'`)},
    '$[*] ? (@.rule == $rule && exists (@.cleared.would))', jsonb_build_object('rule', ${rule}::text))`;

const verdictOf = (outcome: DecisionOutcome): Verdict =>
  outcome === 'allowed' ? 'allow' : outcome === 'blocked' ? 'deny' : 'ask';

/** The verdicts are named for the sake of their index. */
const endedIn = (outcomes: DecisionOutcome[]) =>
  sql<boolean>`verdict = any(${outcomes.map(verdictOf)}::text[]) and ${decisionOutcome} = any(${outcomes}::text[])`;

const contains = (whole: unknown, part: unknown) => sql<boolean>`strpos(lower(${whole}), lower(${part})) > 0`;

const askedBy = (part: string) =>
  sql<boolean>`(${contains(sql`agent`, part)} or ${contains(fromEvents(itsEvent, sql`actor->>'id'`), part)})`;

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

export function decisionFinder(caller: Caller, filter: DecisionFilter, order: Order): Finder {
  const { agent, agent_contains, verdict, outcome, kind, rule, would, would_rule, text } = filter;
  const fleet = fleetInView(caller, filter.fleet);
  return (db, window, count) => {
    let found = db
      .selectFrom('decisions')
      .select('seq')
      .where(within(window))
      .where(inFleet(fleet))
      .where((eb) => eb.and({ agent, verdict, would, kind }));
    if (rule) found = found.where(decidedBy(rule));
    if (would_rule) found = found.where(wouldStop(would_rule));
    if (outcome) found = found.where(endedIn(outcome));
    if (agent_contains) found = found.where(askedBy(agent_contains));
    if (text) found = found.where(mentions(text));
    return found.orderBy('seq', order).limit(count).execute();
  };
}
