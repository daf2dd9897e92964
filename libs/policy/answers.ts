/** From the engine's outcome to what an agent is told: the same on the server and in an agent that decides offline. */
import type { BundleStatement, Evaluation, EvaluationRequest } from '#contract';
import type { Agent, KeyTerms, Outcome } from '#engine';
import type { PolicySettings } from './layering/effective.js';

/** Whether the policy lets an agent's host put this `ask` to its own user. */
export const mayHandToHost = (settings: PolicySettings, outcome: Pick<Outcome, 'hostAsk'>): boolean =>
  (outcome.hostAsk ?? settings.hostAsk) && !settings.fleetRefusesHost;

/** An agent's own dry run agrees with its live decision, where the name in a request counts for nothing. */
export const supposedAgent = ({ name, owner, labels }: Agent, asked: EvaluationRequest): Agent => ({
  name,
  owner: asked.owner ?? owner,
  labels: asked.labels ?? labels,
});

export function evaluationOf(
  outcome: Omit<Outcome, 'trace' | 'grantCandidates'> & Partial<Pick<Evaluation, 'trace'>>,
  asked: EvaluationRequest,
  policy_revision: number,
): Evaluation {
  const { verdict, rule, reason, findings, advice, would, demands, trace = { commands: [], steps: [] } } = outcome;
  const notes = asked.memory && [...outcome.notes];
  return { verdict, rule, reason, findings, advice, would, policy_revision, trace, demands, notes };
}

/** What a bundle says of the agent that holds it. */
export const factsOfBundle = ({ fleet, fleet_labels, key }: BundleStatement): { key: KeyTerms; agent: Agent } => ({
  key: { env_type: key.env_type, unattended: key.unattended },
  agent: { name: key.name, owner: key.owner, fleet, labels: { ...key.labels, ...fleet_labels } },
});
