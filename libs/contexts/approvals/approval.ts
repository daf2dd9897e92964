/** The aggregate of one approval. Deciding under the log's lock is what gives it exactly one outcome. */
import { Refusal, type Actor, type Answer, type ApprovalStatus, type SettlementCause } from '#contract';
import type { Decider, NewEvent } from '#platform';
import { decideAnswer, type Answering, type Asked } from './answers.js';
import { approvalAnswered, approvalOpened, approvalSettled, type Settled } from './events.js';

export type OpenedApproval = Asked & { expiresAt: Date; status: ApprovalStatus; outcome?: Settled };
export type ApprovalState = OpenedApproval | undefined;

export interface AnswerCommand extends Answering {
  /** A replica of the first release revokes a key and leaves its requests waiting. */
  readonly askerRevoked?: boolean;
}

export interface WithdrawCommand {
  readonly withdrawnBy: Actor;
  readonly now: Date;
}

export const noSuchApproval = (): Refusal => new Refusal('not-found', 'There is no such approval.');

export const alreadySettled = (status: ApprovalStatus): Refusal =>
  new Refusal('conflict', `This approval is already ${status}.`, { approval_status: status });

export const hasTimedOut = ({ expiresAt }: OpenedApproval, now: Date): boolean => now >= expiresAt;

export const expired = (id: string, fleet: string): NewEvent =>
  approvalSettled({ approval_id: id, fleet, status: 'expired', cause: 'timeout' });

export const denied = (id: string, fleet: string, cause: SettlementCause): NewEvent =>
  approvalSettled({ approval_id: id, fleet, status: 'denied', cause });

export const withdrawn = (id: string, fleet: string): NewEvent =>
  approvalSettled({ approval_id: id, fleet, status: 'withdrawn', cause: 'withdrawal' });

/** Whoever works down the inbox may find that an earlier answer has already done what this one asks. */
function wasSettledTheSameWay({ outcome }: OpenedApproval, { choice, scope = 'exact' }: Answer): boolean {
  if (!outcome?.answered_with) return false;
  if (choice === 'once' || choice === 'deny') return outcome.status === (choice === 'once' ? 'approved' : 'denied');
  return choice === outcome.choice && scope === outcome.scope;
}

function takeAnswer(command: AnswerCommand, state: ApprovalState): NewEvent[] {
  const { answer, by, askerRevoked, now } = command;
  if (!state || (by.fleet !== null && by.fleet !== state.fleet)) throw noSuchApproval();
  if (wasSettledTheSameWay(state, answer)) return [];
  if (state.status !== 'pending') throw alreadySettled(state.status);
  if (hasTimedOut(state, now)) return [expired(state.id, state.fleet)];
  if (askerRevoked) return [denied(state.id, state.fleet, 'key_revoked')];
  return decideAnswer(command, state);
}

/** Withdrawing twice changes nothing, so that a client may retry. */
function decideWithdrawal({ withdrawnBy, now }: WithdrawCommand, state: ApprovalState): NewEvent[] {
  if (!state || state.asker.key_id !== withdrawnBy.key_id) throw noSuchApproval();
  if (state.status === 'withdrawn') return [];
  if (state.status !== 'pending') throw alreadySettled(state.status);
  if (hasTimedOut(state, now)) return [expired(state.id, state.fleet)];
  return [withdrawn(state.id, state.fleet)];
}

export const approval: Decider<ApprovalState, AnswerCommand | WithdrawCommand> = {
  initialState: () => undefined,

  evolve(state, event) {
    if (approvalOpened.is(event)) {
      const expiresAt = new Date(Date.parse(event.at) + event.data.timeout * 1000);
      return { ...event.data, id: event.id, asker: event.actor, expiresAt, status: 'pending', approvals: [] };
    }
    if (state && approvalAnswered.is(event))
      return { ...state, approvals: [...state.approvals, { ...event.data, by: event.actor, at: event.at }] };
    return state && approvalSettled.is(event) ? { ...state, status: event.data.status, outcome: event.data } : state;
  },

  decide: (command, state) => ('answer' in command ? takeAnswer(command, state) : decideWithdrawal(command, state)),
};
