/** Wires up decisions. */
import { Module } from '@nestjs/common';
import { ApprovalsModule } from '#approvals';
import { PublishingModule } from '#publishing';
import { SessionsModule } from '#sessions';
import { TenancyModule } from '#tenancy';
import { EngineRunner } from './runner/engine-runner.js';
import { EvaluateRequestHandler } from './evaluate-request.js';
import { Fingerprints } from './fingerprints.js';
import { GetSandboxHandler, RedactValueHandler } from './guard-queries.js';
import { PolicyEvaluator } from './policy-evaluator.js';
import { MakeDecisionHandler } from './make-decision.js';
import { Reviewer } from './smart/reviewer.js';

@Module({
  imports: [TenancyModule, SessionsModule, PublishingModule, ApprovalsModule],
  providers: [
    EngineRunner,
    PolicyEvaluator,
    Fingerprints,
    Reviewer,
    MakeDecisionHandler,
    EvaluateRequestHandler,
    RedactValueHandler,
    GetSandboxHandler,
  ],
  exports: [EngineRunner, PolicyEvaluator, Fingerprints],
})
export class DecisionsModule {}
