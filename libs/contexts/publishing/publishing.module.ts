/** Wires up publishing. */
import { Module } from '@nestjs/common';
import { EventLog, Jobs } from '#platform';
import { SessionsModule } from '#sessions';
import { ActivePolicies } from './active-policies.js';
import { GetBacktestHandler, ListFlippedHandler, RequestBacktestHandler } from './backtests/backtests.js';
import { backtestsProjection } from './backtests/events.js';
import { Replayer } from './backtests/replayer.js';
import { Compiler } from './compiler/compiler.js';
import { DiffPolicyHandler } from './diff.js';
import { Documents } from './documents.js';
import { Drafts } from './drafts.js';
import { EnforcePolicyHandler } from './enforce.js';
import { GetDecidingRuleHandler, GetEffectivePolicyHandler } from './in-force.js';
import { LayerEdits } from './layer-edits.js';
import { Layers } from './layers.js';
import { publishingProjection } from './projection.js';
import { Publisher, PublishLayersHandler, PublishPolicyHandler } from './publish.js';
import { GetPolicyHandler, ListLayersHandler, ListRevisionsHandler } from './queries.js';
import { Revisions } from './revisions.js';
import { RollBackPolicyHandler } from './roll-back.js';
import { ValidateLayersHandler, ValidatePolicyHandler } from './validate.js';

@Module({
  imports: [SessionsModule],
  providers: [
    ActivePolicies,
    Compiler,
    Documents,
    Drafts,
    LayerEdits,
    Layers,
    Publisher,
    Replayer,
    Revisions,
    PublishPolicyHandler,
    PublishLayersHandler,
    ValidatePolicyHandler,
    ValidateLayersHandler,
    RollBackPolicyHandler,
    EnforcePolicyHandler,
    GetPolicyHandler,
    ListLayersHandler,
    ListRevisionsHandler,
    GetEffectivePolicyHandler,
    GetDecidingRuleHandler,
    DiffPolicyHandler,
    RequestBacktestHandler,
    GetBacktestHandler,
    ListFlippedHandler,
  ],
  exports: [ActivePolicies, LayerEdits],
})
export class PublishingModule {
  constructor(log: EventLog, jobs: Jobs, replayer: Replayer) {
    log.project(publishingProjection);
    log.project(backtestsProjection);
    jobs.define(replayer);
  }
}
