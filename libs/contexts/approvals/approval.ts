/** The aggregate of one approval. Deciding under the log's lock is what gives it exactly one outcome. */
import {
  Refusal,
  type Actor,
  type Answer,
  type ApprovalStatus,
  type Choice,
  type Scope,
  type SettlementCause,
} from '#contract';
import type { Decider, NewEvent } from '#platform';
import { answerRefused, approvalOpened, approvalSettled, type Opened, type Settled } from './events.js';
import { grantCreated } from './grants/events.js';

export type OpenedApproval = Opened & {
  id: string;
  asker: Actor;
  expiresAt: Date;
  status: ApprovalStatus;
  outcome?: Settled;
};
export type ApprovalState = OpenedApproval | undefined;

export interface AnswerCommand {
  readonly answer: Answer;
  readonly by: { readonly actor: Actor; readonly fleet: string | null };
  readonly selfApproval: boolean;
  /** A replica of the first release revokes a key and leaves its requests waiting. */
  readonly askerRevoked?: boolean;
  readonly now: Date;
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

/** A standing choice needs something that a grant may cover, and `session` needs a session. */
export function choicesFor({ questions, session }: Opened): Choice[] {
  if (!questions.some(({ covers }) => covers)) return ['once', 'deny'];
  return session === undefined ? ['once', 'always', 'deny'] : ['once', 'session', 'always', 'deny'];
}

export function isRequester(
  { requested_by, asker }: Pick<OpenedApproval, 'requested_by' | 'asker'>,
  { id: approver }: Actor,
): boolean {
  const plain = (name: string) => name.normalize('NFKC').trim().toLowerCase();
  return [requested_by, asker.id].some((name) => name !== undefined && plain(name) === plain(approver));
}

function grantExpiry({ expires_at, expires_in }: Answer, now: Date): string | undefined {
  const end = Math.min(expires_at ? Date.parse(expires_at) : Infinity, now.getTime() + (expires_in ?? Infinity) * 1000);
  return Number.isFinite(end) ? new Date(end).toISOString() : undefined;
}

function grantsOf(
  state: OpenedApproval,
  choice: 'session' | 'always',
  scope: Scope,
  expires_at: string | null,
): NewEvent[] {
  const rulesByCover = new Map(
    state.questions.flatMap(({ rule, covers }) => (covers ? [[covers[scope], rule] as const] : [])),
  );
  const session =
    choice === 'session' && state.session && state.asker.key_id
      ? { key_id: state.asker.key_id, name: state.session, idle: state.session_idle }
      : undefined;
  return [...rulesByCover].map(([cover, rule]) =>
    grantCreated({ approval_id: state.id, fleet: state.fleet, rule, scope, cover, session, expires_at }),
  );
}

/** Whoever works down the inbox may find that an earlier answer has already done what this one asks. */
function wasSettledTheSameWay({ outcome }: OpenedApproval, { choice, scope = 'exact' }: Answer): boolean {
  if (!outcome?.answered_with) return false;
  if (choice === 'once' || choice === 'deny') return outcome.status === (choice === 'once' ? 'approved' : 'denied');
  return choice === outcome.choice && scope === outcome.scope;
}

function decideAnswer(
  { answer, by, selfApproval, askerRevoked, now }: AnswerCommand,
  state: ApprovalState,
): NewEvent[] {
  if (!state || (by.fleet !== null && by.fleet !== state.fleet)) throw noSuchApproval();
  if (wasSettledTheSameWay(state, answer)) return [];
  if (state.status !== 'pending') throw alreadySettled(state.status);
  if (hasTimedOut(state, now)) return [expired(state.id, state.fleet)];
  if (askerRevoked) return [denied(state.id, state.fleet, 'key_revoked')];

  const about = { approval_id: state.id, fleet: state.fleet };
  const settled = { ...about, cause: 'answer', comment: answer.comment } as const;
  if (answer.choice === 'deny') return [approvalSettled({ ...settled, status: 'denied', choice: 'deny' })];
  if (!selfApproval && isRequester(state, by.actor))
    return [answerRefused({ ...about, choice: answer.choice, cause: 'self_approval' })];
  if (answer.expires_at && new Date(answer.expires_at) <= now)
    throw new Refusal('invalid', 'expires_at: that time has already passed.');

  const choice = choicesFor(state).includes(answer.choice) ? answer.choice : 'once';
  if (choice === 'once') return [approvalSettled({ ...settled, status: 'approved', choice })];
  const [scope, grant_expires_at] = [answer.scope ?? 'exact', grantExpiry(answer, now)];
  return [
    approvalSettled({ ...settled, status: 'approved', choice, scope, grant_expires_at }),
    ...grantsOf(state, choice, scope, grant_expires_at ?? null),
  ];
}

/** Withdrawing twice changes nothing, so that a client may retry. */
function decideWithdrawal({ withdrawnBy, now }: WithdrawCommand, state: ApprovalState): NewEvent[] {
  if (!state || state.asker.key_id !== withdrawnBy.key_id) throw noSuchApproval();
  if (state.status === 'withdrawn') return [];
  if (state.status !== 'pending') throw alreadySettled(state.status);
  if (hasTimedOut(state, now)) return [expired(state.id, state.fleet)];
  return [approvalSettled({ approval_id: state.id, fleet: state.fleet, status: 'withdrawn', cause: 'withdrawal' })];
}

export const approval: Decider<ApprovalState, AnswerCommand | WithdrawCommand> = {
  initialState: () => undefined,

  evolve(state, event) {
    if (approvalOpened.is(event)) {
      const expiresAt = new Date(Date.parse(event.at) + event.data.timeout * 1000);
      return { ...event.data, id: event.id, asker: event.actor, expiresAt, status: 'pending' };
    }
    return state && approvalSettled.is(event) ? { ...state, status: event.data.status, outcome: event.data } : state;
  },

  decide: (command, state) => ('answer' in command ? decideAnswer(command, state) : decideWithdrawal(command, state)),
};
