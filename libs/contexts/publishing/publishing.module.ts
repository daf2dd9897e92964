/** Wires up publishing. */
import { Module } from '@nestjs/common';
import { EventLog, Jobs } from '#platform';
import { ActivePolicies } from './active-policies.js';
import { AddToAllowlistHandler } from './add-to-allowlist.js';
import { GetBacktestHandler, ListFlippedHandler, RequestBacktestHandler } from './backtests/backtests.js';
import { backtestsProjection } from './backtests/events.js';
import { Replayer } from './backtests/replayer.js';
import { Compiler } from './compiler/compiler.js';
import { DiffPolicyHandler } from './diff.js';
import { Documents } from './documents.js';
import { Drafts } from './drafts.js';
import { GetDecidingRuleHandler, GetEffectivePolicyHandler } from './in-force.js';
import { Layers } from './layers.js';
import { publishingProjection } from './projection.js';
import { PublishPolicyHandler, ValidatePolicyHandler } from './publish.js';
import { GetPolicyHandler, ListRevisionsHandler } from './queries.js';
import { Revisions } from './revisions.js';
import { RollBackPolicyHandler } from './roll-back.js';

@Module({
  providers: [
    ActivePolicies,
    Compiler,
    Documents,
    Drafts,
    Layers,
    Replayer,
    Revisions,
    PublishPolicyHandler,
    ValidatePolicyHandler,
    RollBackPolicyHandler,
    AddToAllowlistHandler,
    GetPolicyHandler,
    ListRevisionsHandler,
    GetEffectivePolicyHandler,
    GetDecidingRuleHandler,
    DiffPolicyHandler,
    RequestBacktestHandler,
    GetBacktestHandler,
    ListFlippedHandler,
  ],
  exports: [ActivePolicies],
})
export class PublishingModule {
  constructor(log: EventLog, jobs: Jobs, replayer: Replayer) {
    log.project(publishingProjection);
    log.project(backtestsProjection);
    jobs.define(replayer);
  }
}
