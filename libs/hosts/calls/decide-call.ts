/** One answer for all the actions of a tool call: the strictest. */
import { ActionRefused, type Client } from '#client';
import type { Action, Decision, DecisionRequest, Evaluation } from '#contract';
import type { GatheredRequest } from '../gather/gathering.js';
import { blocked } from './failure.js';

export type CallVerdict = { readonly verdict: 'allow' } | { readonly verdict: 'ask' | 'deny'; readonly reason: string };

export type RequestFields = Omit<DecisionRequest, keyof GatheredRequest>;

interface Call extends RequestFields {
  readonly requests: readonly GatheredRequest[];
  readonly hostCanAsk: boolean;
}

export interface Connection {
  readonly client: Client;
  /** Ends the wait. */
  readonly signal: AbortSignal;
  /** Kept as the ids of the approvals that are still open, for the caller to withdraw. */
  readonly openApprovals?: Set<string>;
}

const maxActions = 500;
const batchSize = 8;

async function mapInBatches<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let at = 0; at < items.length; at += batchSize)
    results.push(...(await Promise.all(items.slice(at, at + batchSize).map(work))));
  return results;
}

function denial({ message, decision }: ActionRefused): CallVerdict {
  const marks = [decision?.rule && `rule ${decision.rule.id}`, decision?.id && `decision ${decision.id}`]
    .filter(Boolean)
    .join(', ');
  return { verdict: 'deny', reason: `${blocked} ${message}${marks && ` (${marks})`}` };
}

type Previews = readonly (Evaluation | undefined)[];

/** What the readings of one action have in common. */
const subjectOf = (action: Action): string => JSON.stringify({ ...action, cwd: undefined, real_path: undefined });

/** The first action needs no dry run if it is the only one that will be decided. */
async function previewsOf(actions: Action[], preview: (action: Action) => Promise<Evaluation>): Promise<Previews> {
  const [first, ...others] = actions;
  if (!first || new Set(actions.map(subjectOf)).size > 1) return mapInBatches(actions, preview);
  const later = await mapInBatches(others, preview);
  const foundNothing = later.every(({ verdict, would }) => verdict === 'allow' && !would);
  return [foundNothing ? undefined : await preview(first), ...later];
}

/**
 * Where the hook cannot tell the folder, one action comes in several readings. A reading is left out if another finds all
 * that it finds, so that a person is asked once and the log names the likeliest.
 */
function withoutRedundantReadings(actions: readonly Action[], previews: Previews): Action[] {
  const readings = actions.map((action, at) => {
    const { verdict, would, findings = [] } = previews[at] ?? {};
    const open = findings
      .filter(({ cleared }) => !cleared)
      .map(({ rule: id, source, pattern }) => `${id} ${source} ${pattern}`);
    // A reading that only a monitored rule stands against is decided too, so that the log has it.
    const monitored = would ? [`would ${would.rule.id}`] : [];
    return {
      action,
      at,
      subject: subjectOf(action),
      findings: verdict === 'allow' ? monitored : [verdict, ...open],
    };
  });
  type Reading = (typeof readings)[number];
  const includes = (one: Reading, other: Reading) =>
    one.subject === other.subject && other.findings.every((finding) => one.findings.includes(finding));
  return readings
    .filter((one) => !readings.some((other) => includes(other, one) && (other.at < one.at || !includes(one, other))))
    .map(({ action }) => action);
}

/** Throws if there are too many. */
export function distinct(all: readonly Action[]): Action[] {
  const actions = [...new Map(all.map((action) => [JSON.stringify(action), action])).values()];
  if (actions.length > maxActions)
    throw new Error(`The call has ${actions.length} targets; split it into calls of at most ${maxActions}.`);
  return actions;
}

/** Throws if there is no verdict. */
export async function decideCall(
  { requests, hostCanAsk, ...fields }: Call,
  { client, signal, openApprovals }: Connection,
): Promise<CallVerdict> {
  const actions = requests.map(({ action }) => action);
  const requestFor = (action: Action) => ({ ...requests[actions.indexOf(action)], action, ...fields });
  const decide = async (action: Action) => {
    const decision = await client.decide({ ...requestFor(action), host_can_ask: hostCanAsk || undefined }, { signal });
    if (decision.approval?.id) openApprovals?.add(decision.approval.id);
    return decision;
  };
  const enforce = async (decision: Decision) => {
    const { approval } = await client.enforce(decision, { signal });
    if (approval) openApprovals?.delete(approval.id);
  };
  const isHanded = ({ verdict, handed_to_host }: Decision) =>
    hostCanAsk && verdict === 'ask' && handed_to_host === true;

  try {
    // Nobody should be asked about one target of a call that will be denied for another.
    const previews = await previewsOf(actions, (action) => client.evaluate(requestFor(action), { signal }));
    const refused = actions[previews.findIndex((preview) => preview?.verdict === 'deny')];
    const decisions = refused ? [await decide(refused)] : [];
    if (decisions[0]?.verdict !== 'deny')
      decisions.push(
        ...(await mapInBatches(
          refused ? actions.filter((action) => action !== refused) : withoutRedundantReadings(actions, previews),
          decide,
        )),
      );

    const denied = decisions.find(({ verdict }) => verdict === 'deny');
    const binding = denied ? [denied] : decisions.filter((decision) => !isHanded(decision));
    await Promise.all(binding.map(enforce));
    const questions = decisions.filter(isHanded).map(({ reason }) => reason);
    return questions.length > 0
      ? { verdict: 'ask', reason: `Gatehouse: ${questions.join(' ')}` }
      : { verdict: 'allow' };
  } catch (error) {
    if (!(error instanceof ActionRefused) || error.kind === 'failed') throw error;
    if (error.approval) openApprovals?.delete(error.approval.id);
    return denial(error);
  }
}
