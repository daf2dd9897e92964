/** People in the loop: approvals, the grants that their answers leave, and who may speak to an agent. */
export { AnswerApproval } from './answer-approval.js';
export { ApprovalsModule } from './approvals.module.js';
export { approvalSettled, approvalStream, type Question, type Settled } from './events.js';
export { grantsUsed } from './grants/events.js';
export { Grants } from './grants/grants.js';
export { ListGrants } from './grants/list-grants.js';
export { EndSession, RevokeGivenGrants, RevokeGrant } from './grants/revoke-grants.js';
export { ApprovalOpener } from './opener.js';
export { GetPairing, ListPairings, RevokePairing } from './pairing/administration.js';
export { IssuePairingCode, RedeemPairingCode } from './pairing/codes.js';
export { Pairings } from './pairing/pairings.js';
export { expiryJob } from './projection.js';
export { GetApproval, ListApprovals } from './read-approvals.js';
export { findNextRepeats, isSpokenFor } from './repeats.js';
export { fromDecision, selectApprovals, toApproval } from './repository.js';
export { WaitingRoom } from './waiting-room.js';
export { WithdrawApproval } from './withdraw-approval.js';
