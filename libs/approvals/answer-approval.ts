/** A person's answer, from the API, the console or a chat. */
import { Command, CommandHandler, QueryBus, type ICommandHandler } from '@nestjs/cqrs';
import { Refusal, type Answer, type Approval } from '#contract';
import { ActivePolicies } from '#publishing';
import { Database, EventLog, readHead, systemActor } from '#store';
import type { Caller } from '#tenancy';
import { alreadySettled, approval } from './approval.js';
import { answerRefused, approvalSettled, approvalStream } from './events.js';
import { GetApproval } from './read-approvals.js';

export class AnswerApproval extends Command<Approval> {
  constructor(
    readonly caller: Caller,
    readonly id: string,
    readonly answer: Answer,
  ) {
    super();
  }
}

@CommandHandler(AnswerApproval)
export class AnswerApprovalHandler implements ICommandHandler<AnswerApproval> {
  constructor(
    private readonly log: EventLog,
    private readonly database: Database,
    private readonly policies: ActivePolicies,
    private readonly queries: QueryBus,
  ) {}

  async execute(command: AnswerApproval): Promise<Approval> {
    const { caller, id } = command;
    const { fleet } = await this.queries.execute(new GetApproval(caller, id));
    const { epoch } = await this.database.tenant(caller.tenantId, readHead);
    const { settings, policy } = await this.policies.of(caller.tenantId, fleet, epoch);
    const answer = {
      ...command.answer,
      comment: command.answer.comment && policy.guards.masker.mask(command.answer.comment),
    };

    const events = await this.log.transact(caller.tenantId, async (tx) => {
      const head = await readHead(tx.db);
      if (head.epoch !== epoch) return undefined;
      const state = await tx.load(approvalStream(id), approval);
      const decided = approval.decide(
        { answer, by: caller, selfApproval: settings.selfApproval, now: head.now },
        state,
      );
      return tx.append(state && head.now >= state.expiresAt ? systemActor : caller.actor, ...decided);
    });
    if (!events) return this.execute(command);

    // These two are refused only now, so that their events are kept.
    if (events.some((event) => approvalSettled.is(event) && event.data.cause === 'timeout'))
      throw alreadySettled('expired');
    if (events.some((event) => answerRefused.is(event))) {
      throw new Refusal(
        'forbidden',
        'The policy does not let the requester approve. Somebody else must answer; you can still deny.',
      );
    }
    return this.queries.execute(new GetApproval(caller, id));
  }
}
