/** One answer for all the actions of a tool call: the strictest. */
import { ActionRefused, type Client } from '#client';
import type { Action, Decision, DecisionRequest } from '#contract';

export type Ruling = { readonly verdict: 'allow' } | { readonly verdict: 'ask' | 'deny'; readonly reason: string };

export interface Question extends Omit<DecisionRequest, 'action'> {
  readonly actions: readonly Action[];
  readonly hostCanAsk: boolean;
}

const maxActions = 500;
const atOnce = 8;

async function mapInBatches<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let at = 0; at < items.length; at += atOnce)
    results.push(...(await Promise.all(items.slice(at, at + atOnce).map(work))));
  return results;
}

function denial({ message, decision }: ActionRefused): Ruling {
  const marks = [decision?.rule && `rule ${decision.rule.id}`, decision?.id && `decision ${decision.id}`]
    .filter(Boolean)
    .join(', ');
  return { verdict: 'deny', reason: `Gatehouse blocked this action. ${message}${marks && ` (${marks})`}` };
}

/** Throws if there is no verdict. `signal` ends the wait for an approval. */
export async function rule(
  client: Client,
  { actions: all, hostCanAsk, ...context }: Question,
  signal: AbortSignal,
): Promise<Ruling> {
  const actions = [...new Map(all.map((action) => [JSON.stringify(action), action])).values()];
  if (actions.length > maxActions)
    throw new Error(`The call has ${actions.length} targets; split it into calls of at most ${maxActions}.`);
  const decide = (action: Action) =>
    client.decide({ action, ...context, host_can_ask: hostCanAsk || undefined }, { signal });
  const isHanded = ({ verdict, handed_to_host }: Decision) =>
    hostCanAsk && verdict === 'ask' && handed_to_host === true;

  try {
    // Nobody should be asked about one target of a call that another has already sunk.
    const previews =
      actions.length > 1
        ? await mapInBatches(actions, (action) => client.evaluate({ action, ...context }, { signal }))
        : [];
    const doomed = actions[previews.findIndex(({ verdict }) => verdict === 'deny')];
    const decisions = doomed ? [await decide(doomed)] : [];
    if (decisions[0]?.verdict !== 'deny')
      decisions.push(
        ...(await mapInBatches(
          actions.filter((action) => action !== doomed),
          decide,
        )),
      );

    const denied = decisions.find(({ verdict }) => verdict === 'deny');
    const binding = denied ? [denied] : decisions.filter((decision) => !isHanded(decision));
    await Promise.all(binding.map((decision) => client.enforce(decision, { signal })));
    const questions = decisions.filter(isHanded).map(({ reason }) => reason);
    return questions.length > 0
      ? { verdict: 'ask', reason: `Gatehouse: ${questions.join(' ')}` }
      : { verdict: 'allow' };
  } catch (error) {
    if (error instanceof ActionRefused && error.kind !== 'failed') return denial(error);
    throw error;
  }
}
