/** An agent takes back a request that it will not run whatever the answer, so that nobody is kept asking about it. */
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { Approval } from '#contract';
import { EventLog, systemActor } from '#platform';
import { CommandById } from '#tenancy';
import { alreadySettled, approval, hasTimedOut } from './approval.js';
import { approvalStream } from './events.js';
import { ApprovalReader } from './read-approvals.js';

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
