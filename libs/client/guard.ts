/** From a request to "go ahead", waiting for a person if need be. Anything else is thrown, so it cannot be overlooked. */
import type { Approval, Decision, DecisionRequest, ExecutionStatus } from '#contract';
import { approvalsApi } from './approvals.js';
import { decisionsApi, type DecideOptions } from './decisions.js';
import { GatehouseError, isTransient, type Http } from './http.js';
import { outcomesApi } from './outcomes.js';
import { pause, withTimeout } from './timeouts.js';

export interface WaitOptions {
  readonly signal?: AbortSignal;
  /** Milliseconds to wait for a person. By default, until the approval expires. */
  readonly wait?: number;
  /** Called when the wait begins. */
  readonly onAsk?: (decision: Decision) => void;
}

export interface GuardOptions extends DecideOptions, WaitOptions {
  /** Withdraws the approval if the wait ends first, so that nobody answers in vain. By default it stays pending. */
  readonly withdraw?: boolean;
}

export interface Permit {
  readonly decision: Decision;
  /** Present if a person was asked. */
  readonly approval?: Approval;
}

/** `denied` is by the policy, `rejected` by a person. `unanswered` ended the wait. `failed` has a `cause`. */
export type RefusalKind = 'denied' | 'rejected' | 'expired' | 'withdrawn' | 'unanswered' | 'failed';

export class ActionRefused extends Error {
  override name = 'ActionRefused';
  readonly decision: Decision | undefined;
  readonly approval: Approval | undefined;

  constructor(
    readonly kind: RefusalKind,
    message: string,
    { decision, approval, ...options }: Partial<Permit> & ErrorOptions = {},
  ) {
    super(message, options);
    this.decision = decision;
    this.approval = approval;
  }
}

const pollSeconds = 25;
const shortestPoll = 250;
/** An approval outlives a restart of the server, and so does the wait for it. */
const longestOutage = 30_000;
/** How far this machine's clock may run ahead of the server's. */
const maxClockSkew = 300_000;

const withdrawalTime = 1000;

const failure = (cause: unknown, decision?: Decision) =>
  new ActionRefused('failed', cause instanceof Error ? cause.message : String(cause), { decision, cause });

/** The message is often all that an agent reads, so it ends with the decision's advice. */
function refusal(kind: RefusalKind, why: string, permit: Permit): ActionRefused {
  const { advice } = permit.decision;
  const message = advice ? `${why}${/[.!?]$/.test(why) ? '' : '.'} Advice: ${advice}` : why;
  return new ActionRefused(kind, message, permit);
}

export function guardApi(http: Http) {
  const { decide } = decisionsApi(http);
  const { approvals } = approvalsApi(http);
  const { report } = outcomesApi(http);

  /** Undefined if the signal aborts first. */
  async function settled(id: string, signal: AbortSignal): Promise<Approval | undefined> {
    let failingSince: number | undefined;
    while (!signal.aborted) {
      const asked = Date.now();
      try {
        const approval = await approvals.get(id, pollSeconds, signal);
        if (approval.status !== 'pending') return approval;
        failingSince = undefined;
      } catch (error) {
        if (signal.aborted) break;
        failingSince ??= Date.now();
        if (!isTransient(error) || Date.now() - failingSince >= longestOutage) throw error;
      }
      await pause(Math.max(0, asked + shortestPoll - Date.now()), signal);
    }
    return undefined;
  }

  async function enforce(decision: Decision, { signal, wait, onAsk }: WaitOptions = {}): Promise<Permit> {
    if (decision.verdict === 'allow') return { decision };
    const reason = decision.reason || 'No reason was given.';
    if (decision.verdict !== 'ask') throw refusal('denied', reason, { decision });
    if (!decision.approval?.id)
      throw failure(new GatehouseError('The verdict is "ask", but it names no approval to wait for.'), decision);

    const { id, expires_at } = decision.approval;
    onAsk?.(decision);
    const untilExpiry = Math.max(0, Date.parse(expires_at) - Date.now() || 0) + maxClockSkew;
    const approval = await withTimeout(wait ?? untilExpiry, signal, (limit) => settled(id, limit)).catch(
      (cause: unknown) => {
        throw failure(cause, decision);
      },
    );
    if (!approval)
      throw refusal('unanswered', `${reason} It needs an approval, and nobody has answered ${id} in time.`, {
        decision,
      });
    if (approval.status === 'approved') return { decision, approval };
    if (approval.status === 'expired')
      throw refusal('expired', `${reason} Nobody approved it in time.`, { decision, approval });
    if (approval.status === 'withdrawn')
      throw refusal('withdrawn', `${reason} The request was withdrawn.`, { decision, approval });
    const answer = `${approval.answered_by?.id ?? 'The approver'} said no${approval.comment ? `: ${approval.comment}` : '.'}`;
    throw refusal('rejected', `${reason} ${answer}`, { decision, approval });
  }

  /** A failure is ignored: the refusal stands, and the approval is left to expire. */
  const withdrawQuietly = (id: string) =>
    withTimeout(withdrawalTime, undefined, (limit) => approvals.withdraw(id, limit)).catch(() => undefined);

  async function guard(request: DecisionRequest, options: GuardOptions = {}): Promise<Permit> {
    const decision = await decide(request, options).catch((cause: unknown) => {
      throw failure(cause);
    });
    try {
      return await enforce(decision, options);
    } catch (error) {
      const isSettled = error instanceof ActionRefused && error.approval !== undefined;
      if (options.withdraw && decision.approval?.id && !isSettled) await withdrawQuietly(decision.approval.id);
      throw error;
    }
  }

  async function perform<Result>(
    request: DecisionRequest,
    work: (permit: Permit) => Result | Promise<Result>,
    options: Omit<GuardOptions, 'withdraw'> = {},
  ): Promise<Result> {
    const tell = (decision: Decision | undefined, status: ExecutionStatus) => {
      if (decision?.id) void report({ decision_id: decision.id, status });
    };
    const permit = await guard(request, { ...options, withdraw: true }).catch((error: unknown) => {
      if (error instanceof ActionRefused) tell(error.decision, 'skipped');
      throw error;
    });
    try {
      const result = await work(permit);
      tell(permit.decision, 'ran');
      return result;
    } catch (error) {
      tell(permit.decision, 'failed');
      throw error;
    }
  }

  return {
    /** Resolves only if the action may go ahead, and throws `ActionRefused` otherwise. */
    guard,
    /** As `guard`, and then runs `work`. The outcome is reported in the background: `failed` if `work` throws. */
    perform,
    /** The second half of `guard`, for a decision that `decide` gave. It withdraws nothing, so it can be repeated. */
    enforce,
  };
}
