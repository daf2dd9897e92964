/** People in the loop: approvals, the grants that their answers leave, and who may speak to an agent. */
export { AnswerApproval, Answers } from './answer-approval.js';
export { ApprovalsModule } from './approvals.module.js';
export type { Answerer } from './answers.js';
export {
  approvalAnswered,
  approvalOpened,
  approvalSettled,
  approvalStream,
  type Question,
  type Settled,
} from './events.js';
export { grantCreated, grantsUsed, tookSeveral } from './grants/events.js';
export { Grants } from './grants/grants.js';
export { endLeaversGrants } from './grants/leavers.js';
export { findGrants, ListGrants } from './grants/list-grants.js';
export { EndSession } from './end-session.js';
export { RevokeGivenGrants, RevokeGrant } from './grants/revoke-grants.js';
export { ApprovalOpener } from './opener.js';
export { GetPairing, ListPairings, RevokePairing } from './pairing/administration.js';
export { IssuePairingCode, RedeemPairingCode } from './pairing/codes.js';
export { LiftLockout, ListLockouts } from './pairing/lockouts.js';
export { Pairings } from './pairing/pairings.js';
export { GetSenderAccess } from './pairing/sender-access.js';
export { expiryJob } from './projection.js';
export { ApprovalReader, GetApproval, ListApprovals } from './read-approvals.js';
export { findNextDuplicates, isDuplicate } from './duplicates.js';
export * from './outcomes.js';
export { findApproval } from './repository.js';
export { LongPolls } from './long-polls.js';
export { SealedChanges } from './sealed-changes.js';
export { withdrawByIds, WithdrawApproval } from './withdraw-approval.js';
