/** Summaries and the chain's state, as text. */
import type { ChainState, Summary, Unused, VerdictCounts } from '#contract';
import { table } from '../output.js';

const verdicts = {
  ALLOW: ({ allow }: VerdictCounts) => allow,
  ASK: ({ ask }: VerdictCounts) => ask,
  DENY: ({ deny }: VerdictCounts) => deny,
};

const seconds = (value: number | null): string => `${value?.toFixed(1)} s`;

export function summaryText({
  from,
  to,
  totals,
  fleets,
  top_rules,
  prompting_rules,
  approvals,
  time_to_answer: waits,
}: Summary): string {
  if (fleets.length === 0) return `There are no decisions from ${from} to ${to}.`;
  return [
    `From ${from} to ${to}: ${totals.allow} allowed, ${totals.ask} asked, ${totals.deny} denied.`,
    table(fleets, { FLEET: ({ fleet }) => fleet, ...verdicts }, ''),
    table(top_rules, { RULE: ({ rule }) => rule, ...verdicts }, 'No rule decided anything.'),
    table(
      prompting_rules,
      {
        'PROMPTS MOST': ({ rule }) => rule,
        ASKS: ({ asks }) => asks,
        APPROVED: ({ approved }) => approved,
        DENIED: ({ denied }) => denied,
        EXPIRED: ({ expired }) => expired,
        WITHDRAWN: ({ withdrawn }) => withdrawn,
      },
      'Nobody was asked.',
    ),
    `Approvals: ${approvals.approved} approved, ${approvals.denied} denied, ${approvals.expired} expired, ${approvals.withdrawn} withdrawn, ${approvals.pending} pending.` +
      (waits.answers > 0
        ? `\nTime to answer: median ${seconds(waits.median)}, 90th percentile ${seconds(waits.p90)}, longest ${seconds(waits.longest)}.`
        : ''),
  ].join('\n\n');
}

export function unusedText({ from, to, decisions, shortened, rules, grants, more_grants }: Unused): string {
  return [
    decisions === 0
      ? `There are no decisions from ${from} to ${to}, so nothing could be used.`
      : `Unused by the ${decisions} decision(s) from ${from} to ${to}:`,
    table(
      rules,
      { LAYER: ({ source }) => source, LIST: ({ list }) => list, ENTRY: ({ pattern }) => pattern },
      'No entry of the policy is unused.',
    ),
    table(
      grants,
      {
        GRANT: ({ id }) => id,
        OWNER: ({ owner }) => owner,
        SINCE: ({ created_at }) => created_at,
        COVERS: ({ text, rule }) => text ?? rule,
      },
      'No grant is unused.',
    ),
    ...(more_grants ? ['More grants are unused. "gatehouse grants --unused" lists them all.'] : []),
    ...(shortened ? [`The span was too long to read at once. For what came before, ask again up to ${from}.`] : []),
  ].join('\n\n');
}

export function chainText({ status, head, checked_at, checked_seq, break: found, checkpoint }: ChainState): string {
  if (status === 'unchecked')
    return `The log has ${head.seq} events and has not been checked yet. Run "gatehouse logs chain --check".`;
  return [
    found ? `The chain is BROKEN. ${found.message}` : `The chain is intact up to event ${checked_seq} of ${head.seq}.`,
    `Last checked at ${checked_at}.`,
    ...(checkpoint
      ? [`Newest checkpoint: event ${checkpoint.seq}, hash ${checkpoint.hash}, signed at ${checkpoint.at}.`]
      : []),
  ].join('\n');
}
