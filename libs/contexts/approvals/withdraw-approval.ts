/** An agent takes back a request that it will not run whatever the answer, so that nobody is kept asking about it. */
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { sql, type Expression } from 'kysely';
import type { Actor, Approval } from '#contract';
import { EventLog, systemActor, type LogTransaction } from '#platform';
import { CommandById } from '#tenancy';
import { appendAll } from './append-all.js';
import { alreadySettled, approval, hasTimedOut, withdrawn } from './approval.js';
import { approvalStream } from './events.js';
import { ApprovalReader } from './read-approvals.js';
import { findWaiting } from './repository.js';

/** For when the agent has shown in another way that it no longer waits. `which` is a condition on `approvals`. */
export async function withdrawWaiting(tx: LogTransaction, asker: Actor, which: Expression<boolean>): Promise<void> {
  const waiting = await findWaiting(tx.db, sql`key_id = ${asker.key_id} and ${which}`);
  await appendAll(
    tx,
    asker,
    waiting.map(({ id, fleet }) => withdrawn(id, fleet)),
  );
}

export const withdrawByIds = (tx: LogTransaction, asker: Actor, ids: readonly string[]): Promise<void> =>
  withdrawWaiting(tx, asker, sql`id = any(${ids}::uuid[])`);

export class WithdrawApproval extends CommandById<Approval> {}

@CommandHandler(WithdrawApproval)
export class WithdrawApprovalHandler implements ICommandHandler<WithdrawApproval> {
  constructor(
    private readonly log: EventLog,
    private readonly approvals: ApprovalReader,
  ) {}

  async execute({ caller, id }: WithdrawApproval): Promise<Approval> {
    await this.log.transact(caller.tenantId, async (tx) => {
      const [state, now] = [await tx.load(approvalStream(id), approval), await tx.now()];
      const events = approval.decide({ withdrawnBy: caller.actor, now }, state);
      await tx.append(state && hasTimedOut(state, now) ? systemActor : caller.actor, ...events);
    });
    // A time-out is refused only here, so that its event is kept.
    const settled = await this.approvals.read(caller, id);
    if (settled.status !== 'withdrawn') throw alreadySettled(settled.status);
    return settled;
  }
}
