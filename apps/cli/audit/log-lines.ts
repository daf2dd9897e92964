/** Decisions and events as a person reads them. Every value is put on one line, so that none can pose as another entry. */
import {
  actionText,
  clearanceText,
  conductText,
  discrepancyTexts,
  endingText,
  executionText,
  findingText,
  ifAskedText,
  justificationText,
  ranUnjudged,
  termsText,
  visibleLine,
  whoAnswered,
  type DecisionEntry,
  type DecisionStory,
  type Discrepancy,
  type LogEvent,
} from '#contract';

const longestText = 200;

export function clipped(text: string): string {
  return visibleLine(text.length > longestText ? `${text.slice(0, longestText).toWellFormed()}…` : text);
}

export const moment = (at: string): string => `${at.slice(0, 19)}Z`;

function ending(entry: DecisionEntry): string | undefined {
  if (entry.verdict !== 'ask') return undefined;
  const who = whoAnswered(entry);
  return who ? `${entry.outcome} by ${who}` : entry.outcome.replaceAll('_', ' ');
}

const wouldText = ({ would }: DecisionEntry): string | undefined =>
  would && `would ${would.verdict} by ${would.rule.id}`;

export const pairs = (values: object = {}): string =>
  Object.entries(values)
    .map(([name, value]) => `${name}=${String(value)}`)
    .join(', ');

/** The action comes last: it is the one part whose length and wording the agent chooses freely. */
export function decisionLine(entry: DecisionEntry): string {
  // An older server sends neither.
  const { execution, discrepancies }: Partial<DecisionEntry> = entry;
  const ran = [execution && executionText(execution), ...(discrepancies ?? []).map((kind) => kind.toUpperCase())];
  const why = [entry.rule?.id, entry.offline && 'offline', ending(entry), wouldText(entry), ...ran]
    .filter(Boolean)
    .join(', ');
  const parts = [
    moment(entry.at),
    entry.id,
    entry.verdict.padEnd(5),
    `${entry.fleet}/${entry.agent}`,
    why && `[${why}]`,
  ];
  return `${visibleLine(parts.filter(Boolean).join('  '))}  ${clipped(actionText(entry.action))}`;
}

/** It has the columns of a decision's line, and names the decision if there is one. */
export function discrepancyLine(found: Discrepancy): string {
  const { at, id, decision_id, kind, fleet, agent, action, other_actions } = found;
  const ifAsked = ifAskedText(found);
  const more = other_actions.length > 0 && `${other_actions.length} more action(s)`;
  const why = [conductText(found), kind.toUpperCase(), ifAsked && `a dry run says ${ifAsked}`, more].filter(Boolean);
  const parts = [moment(at), decision_id ?? id, '!'.padEnd(5), `${fleet}/${agent}`, `[${why.join(', ')}]`];
  return `${visibleLine(parts.join('  '))}  ${action ? clipped(actionText(action)) : '(the report names no action)'}`;
}

/** Hashes and references say nothing at a glance; `--json` has them. */
const opaque =
  /^(cover|digest|sha256|file_id|key_id|session|session_digest|call_digest|decision_seq|engine_version|lossy|step|sealed_change|signature|previous_key)$/;

function gist(data: unknown): string {
  if (data === null || typeof data !== 'object') return '(erased)';
  if ('request' in data && 'verdict' in data) {
    const { verdict, request } = data as { verdict: string; request: Pick<DecisionEntry, 'action'> };
    return `${verdict}  ${actionText(request.action)}`;
  }
  const isWords = (value: unknown) =>
    Array.isArray(value) && value.length > 0 && value.every((each) => typeof each === 'string');
  const shown: object = 'limits' in data ? Object(data.limits) : data;
  const plain = Object.entries(shown)
    .map(([name, value]) => [name, isWords(value) ? String(value) : value])
    .filter(([name, value]) => typeof value !== 'object' && !opaque.test(name));
  return plain
    .map(([name, value]) => `${name}=${/^[\w.:/@-]+$/.test(String(value)) ? value : JSON.stringify(value)}`)
    .join(' ');
}

export const eventLine = ({ at, seq, type, actor, data }: LogEvent): string =>
  `${moment(at)}  ${String(seq).padStart(6)}  ${type.padEnd(18)}  ${visibleLine(actor.id)}  ${clipped(gist(data))}`;

type Fact = [label: string, value: string | null | undefined];

export const factLines = (facts: Fact[]): string =>
  facts.flatMap(([label, value]) => (value ? `${label.padEnd(13)}${visibleLine(value)}` : [])).join('\n');

export function storyText(story: DecisionStory): string {
  const heading: Fact = ['Decision', `${story.id}, event ${story.seq}, at ${story.at}`];
  if (story.erased) {
    const { erasure } = story;
    const how =
      erasure &&
      `at ${erasure.at}, ${erasure.cause === 'retention' ? 'by retention' : `by ${erasure.by.id}`} (event ${erasure.seq})`;
    return factLines([
      heading,
      ['Key', story.key_name],
      ['Erased', how ?? 'with no erasure on record: the chain is broken'],
      ['Reason', erasure?.reason],
    ]);
  }
  const { request, action, rule, approval, review } = story;
  return factLines([
    heading,
    ['Agent', `${story.agent} (key ${story.key_name}, fleet ${story.fleet})`],
    ['Owner', story.owner],
    ['Labels', pairs(story.labels)],
    ['Context', pairs(request.context)],
    ['Session', request.session],
    ['Call', request.call_id],
    ['For', request.requested_by],
    ['Action', actionText(action)],
    ['Directory', 'cwd' in action ? action.cwd : undefined],
    ['Why', justificationText(request, Infinity)],
    ['Verdict', `${story.verdict}: ${story.reason}`],
    [
      'Offline',
      story.decided_at &&
        `decided by the agent at ${story.decided_at}, and uploaded by ${story.uploaded_by ?? story.key_name}`,
    ],
    ['Advice', story.advice],
    ['Rule', rule && `${rule.id} (${rule.source})`],
    ['If enforced', wouldText(story)],
    ['Policy', `revision ${story.policy_revision}, engine ${story.engine_version}`],
    ...story.findings.map((finding): Fact => [
      'Finding',
      `${finding.rule}${finding.cleared ? ` (cleared ${clearanceText(finding.cleared)})` : ''}: ${findingText(finding)}`,
    ]),
    ['Model', review && `${review.risk} risk: ${review.assessment}`],
    ['Outcome', ending(story)],
    ['Answer', approval?.choice && `${approval.choice}, via ${approval.answered_by?.via}, at ${approval.settled_at}`],
    ...(approval?.demands ?? []).map((demand): Fact => ['Demand', `${termsText(demand)} (${demand.rule})`]),
    ...(approval?.demands ? approval.answers : []).map(({ by, choice, at }): Fact => [
      'Given',
      `${choice}, by ${by.id}, via ${by.via}, at ${at}`,
    ]),
    ['Along with', approval?.answered_with && `approval ${approval.answered_with}`],
    ['Cause', endingText(approval?.cause)],
    ['Comment', approval?.comment],
    ['Execution', story.execution && `${executionText(story.execution)}, reported at ${story.execution.at}`],
    ...(story.discrepancy_details ?? []).flatMap((found): Fact[] => [
      ['Discrepancy', `${found.kind}: ${discrepancyTexts[found.kind].advice}`],
      ['Server says', found.offline_verdict && ifAskedText(found)],
      ...ranUnjudged(found).map((each): Fact => ['Ran instead', actionText(each)]),
    ]),
  ]);
}
