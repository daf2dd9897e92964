/** Wires up approvals, grants and pairing. */
import { Module } from '@nestjs/common';
import { PublishingModule } from '#publishing';
import { EventLog } from '#platform';
import { AnswerApprovalHandler, Answers } from './answer-approval.js';
import { EndSessionHandler } from './end-session.js';
import { Expiry } from './expiry.js';
import { GrantHashes } from './grants/grant-hashes.js';
import { Grants } from './grants/grants.js';
import { ListGrantsHandler } from './grants/list-grants.js';
import { grantsProjection } from './grants/projection.js';
import { RevokeGivenGrantsHandler, RevokeGrantHandler } from './grants/revoke-grants.js';
import { GrantSweep } from './grants/sweep.js';
import { cascades } from './cascades.js';
import { ApprovalOpener } from './opener.js';
import { GetPairingHandler, ListPairingsHandler, RevokePairingHandler } from './pairing/administration.js';
import { IssuePairingCodeHandler, RedeemPairingCodeHandler } from './pairing/codes.js';
import { LiftLockoutHandler, ListLockoutsHandler } from './pairing/lockouts.js';
import { Pairings, pairingsProjection } from './pairing/pairings.js';
import { GetSenderAccessHandler } from './pairing/sender-access.js';
import { approvalsProjection } from './projection.js';
import { ApprovalReader, GetApprovalHandler, ListApprovalsHandler } from './read-approvals.js';
import { LongPolls } from './long-polls.js';
import { SealedChanges } from './sealed-changes.js';
import { WithdrawApprovalHandler } from './withdraw-approval.js';

const services = [ApprovalOpener, ApprovalReader, Answers, Grants, Pairings, LongPolls, SealedChanges];

@Module({
  imports: [PublishingModule],
  providers: [
    ...services,
    GrantHashes,
    Expiry,
    GrantSweep,
    AnswerApprovalHandler,
    WithdrawApprovalHandler,
    GetApprovalHandler,
    ListApprovalsHandler,
    ListGrantsHandler,
    RevokeGrantHandler,
    RevokeGivenGrantsHandler,
    EndSessionHandler,
    IssuePairingCodeHandler,
    RedeemPairingCodeHandler,
    ListPairingsHandler,
    GetPairingHandler,
    RevokePairingHandler,
    GetSenderAccessHandler,
    ListLockoutsHandler,
    LiftLockoutHandler,
  ],
  exports: services,
})
export class ApprovalsModule {
  constructor(log: EventLog) {
    for (const projection of [approvalsProjection, grantsProjection, pairingsProjection]) log.project(projection);
    log.react(...cascades);
  }
}
