/** Summaries and the chain's state, as text. */
import {
  grantCoverage,
  outcomesByAnswer,
  phraseText,
  visibleLine,
  type ChainState,
  type DecisionCount,
  type ErasedFromSpan,
  type RecentAgents,
  type Summary,
  type Unused,
} from '#contract';
import { table } from '../output.js';

const verdicts = { ALLOW: 'allow', ASK: 'ask', DENY: 'deny' } as const;

const seconds = (value: number | null): string => `${value?.toFixed(1)} s`;

export const erasedLines = ({ until, on_request }: ErasedFromSpan = { until: null, on_request: 0 }): string[] => [
  ...(until ? [`Retention has erased decisions up to ${until}. They are left out.`] : []),
  ...(on_request > 0 ? [`${on_request} decision(s) erased on request are left out.`] : []),
];

function discrepancyLines(counts: Partial<Summary['discrepancies']> = {}): string[] {
  const found = Object.entries(counts).flatMap(([kind, count]) => (count > 0 ? `${count} ${kind}` : []));
  return found.length > 0 ? [`Discrepancies: ${found.join(', ')}. "gatehouse discrepancies" lists them.`] : [];
}

const leftOut = (listed: readonly unknown[], all = 0): string =>
  all > listed.length ? `\nThese are the first ${listed.length} of ${all} rules.` : '';

export const countText = ({ count, exact, erased }: DecisionCount): string =>
  [
    exact ? `${count} decision(s).` : `At least ${count} decision(s): counting stopped there.`,
    ...erasedLines(erased),
  ].join('\n');

export const agentsText = ({ names, complete }: RecentAgents): string =>
  [
    ...names.map((name) => visibleLine(name)),
    ...(complete ? [] : ['Others may have asked earlier; give --until to see them.']),
  ].join('\n') || 'No agent has asked.';

/** A server of the first release gives no `outcomes`, `discrepancies`, `erased` or `rule_counts`. */
export function summaryText({
  from,
  to,
  totals,
  outcomes,
  discrepancies,
  erased,
  rule_counts,
  fleets,
  top_rules,
  prompting_rules,
  approvals,
  time_to_answer: waits,
}: Summary): string {
  const caveats = [...discrepancyLines(discrepancies), ...erasedLines(erased)];
  if (fleets.length === 0) return [`There are no decisions from ${from} to ${to}.`, ...caveats].join('\n');
  const ended = { blocked: totals.deny, ...approvals };
  const refused = outcomesByAnswer.deny.reduce((sum, outcome) => sum + ended[outcome], 0);
  return [
    `From ${from} to ${to}: ${totals.allow} allowed, ${totals.ask} asked, ${totals.deny} denied.\n` +
      `Refused in all: ${refused}, with the asks that a person denied or that expired.`,
    ...caveats,
    table(fleets, { FLEET: 'fleet', ...verdicts }),
    table(top_rules, { RULE: 'rule', ...verdicts }, 'No rule decided anything.') +
      leftOut(top_rules, rule_counts?.deciding),
    table(
      prompting_rules,
      {
        'PROMPTS MOST': 'rule',
        ASKS: 'asks',
        APPROVED: 'approved',
        DENIED: 'denied',
        EXPIRED: 'expired',
        WITHDRAWN: 'withdrawn',
        'AT THE HOST': 'handed_to_host',
      },
      'Nobody was asked.',
    ) + leftOut(prompting_rules, rule_counts?.prompting),
    `Approvals: ${approvals.approved} approved, ${approvals.denied} denied, ${approvals.expired} expired, ${approvals.withdrawn} withdrawn, ${approvals.pending} pending.` +
      (outcomes?.handed_to_host
        ? `\nHanded to the agent's host, which keeps the answer: ${outcomes.handed_to_host}.`
        : '') +
      (waits.answers > 0
        ? `\nTime to answer: median ${seconds(waits.median)}, 90th percentile ${seconds(waits.p90)}, longest ${seconds(waits.longest)}.`
        : ''),
  ].join('\n\n');
}

export function unusedText({ from, to, decisions, shortened, erased, rules, grants, more_grants }: Unused): string {
  return [
    decisions === 0
      ? `There are no decisions from ${from} to ${to}, so nothing could be used.`
      : `Unused by the ${decisions} decision(s) from ${from} to ${to}:`,
    table(rules, { LAYER: 'source', LIST: 'list', ENTRY: 'pattern' }, 'No entry of the policy is unused.'),
    table(
      grants,
      {
        GRANT: 'id',
        OWNER: 'owner',
        SINCE: 'created_at',
        COVERS: (grant) => phraseText(grantCoverage(grant), Infinity),
      },
      'No grant is unused.',
    ),
    ...erasedLines(erased),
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
