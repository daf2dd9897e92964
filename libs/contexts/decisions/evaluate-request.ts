/** The dry run: it stores nothing and asks nobody, and every claim in it is a what-if. */
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import type { Evaluation, EvaluationRequest } from '#contract';
import { defaultFleet, fleetInView, type Principal } from '#tenancy';
import { Judge } from './policy-evaluator.js';
import { withKeyDefaults } from './key-terms.js';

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
  constructor(private readonly judge: Judge) {}

  async execute({ principal, request: asked }: EvaluateRequest): Promise<Evaluation> {
    const request = { ...withKeyDefaults(asked, principal.key), unattended_key: asked.unattended_key };
    const fleet = fleetInView(principal, asked.fleet) ?? defaultFleet;
    const { outcome, active } = await this.judge.rule(principal, fleet, request, 'dry');
    const { verdict, rule, reason, findings, trace = { commands: [], steps: [] } } = outcome;
    return { verdict, rule, reason, findings, policy_revision: active.revision, trace };
  }
}
