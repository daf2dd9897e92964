/** The dry run: it stores nothing and asks nobody, and every claim in it is a what-if. */
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import type { Evaluation, EvaluationRequest } from '#contract';
import { claimedKey } from '#engine';
import { evaluationOf, supposedAgent } from '#policy';
import { defaultFleet, fleetInView, type Principal } from '#tenancy';
import { askerOf, PolicyEvaluator } from './policy-evaluator.js';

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
    const own = askerOf(principal.key);
    const request = { ...own.key, ...asked };
    const fleet = fleetInView(principal, asked.fleet) ?? defaultFleet;
    const { outcome, active } = await this.evaluator.evaluate(principal, fleet, request, {
      key: claimedKey(request),
      agent: supposedAgent(principal.key.role === 'agent' ? own.agent : { name: asked.agent }, asked),
      traced: true,
    });
    return evaluationOf(outcome, asked, active.revision);
  }
}
