/** The dry run: it stores nothing and asks nobody, and every claim in it is a what-if. */
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import type { Evaluation, EvaluationRequest } from '#contract';
import { claimedKey } from '#engine';
import { defaultFleet, fleetInView, type Principal } from '#tenancy';
import { PolicyEvaluator } from './policy-evaluator.js';

export class EvaluateRequest extends Query<Evaluation> {
  constructor(
    readonly principal: Principal,
    readonly request: EvaluationRequest,
  ) {
    super();
  }
}

@QueryHandler(EvaluateRequest)
export class EvaluateRequestHandler implements IQueryHandler<EvaluateRequest> {
  constructor(private readonly evaluator: PolicyEvaluator) {}

  async execute({ principal, request: asked }: EvaluateRequest): Promise<Evaluation> {
    const { env_type, unattended, role, name, owner, labels } = principal.key;
    const request = { env_type, unattended, ...asked };
    const fleet = fleetInView(principal, asked.fleet) ?? defaultFleet;
    // An agent's own dry run agrees with its live decision, where the name in a request counts for nothing.
    const agent =
      role === 'agent'
        ? { name, owner: asked.owner ?? owner ?? undefined, labels: asked.labels ?? labels }
        : { name: asked.agent, owner: asked.owner, labels: asked.labels };
    const { outcome, active } = await this.evaluator.evaluate(principal, fleet, request, {
      key: claimedKey(request),
      agent,
      traced: true,
    });
    const { verdict, rule, reason, findings, advice, would, demands, trace = { commands: [], steps: [] } } = outcome;
    const notes = asked.memory && [...outcome.notes];
    return { verdict, rule, reason, findings, advice, would, policy_revision: active.revision, trace, demands, notes };
  }
}
