/** Wires up publishing. */
import { Module } from '@nestjs/common';
import { EventLog } from '#store';
import { ActivePolicies } from './active-policies.js';
import { PublishPolicyHandler } from './publish-policy.js';
import { revisionsProjection } from './repository.js';

@Module({ providers: [ActivePolicies, PublishPolicyHandler], exports: [ActivePolicies] })
export class PublishingModule {
  constructor(log: EventLog) {
    log.project(revisionsProjection);
  }
}
