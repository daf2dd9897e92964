/** Erasing one decision by name, as for a secret that masking missed. */
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Refusal, type ErasedDecision, type NewErasure } from '#contract';
import { decisionMade } from '#decisions';
import { ActivePolicies } from '#publishing';
import { Database, EventLog, readHead } from '#store';
import type { Caller } from '#tenancy';
import { findDecision, toErased } from '../decisions/story.js';
import { erase } from './erasures.js';

export class EraseDecision extends Command<ErasedDecision> {
  constructor(
    readonly caller: Caller,
    readonly erasure: NewErasure,
  ) {
    super();
  }
}

@CommandHandler(EraseDecision)
export class EraseDecisionHandler implements ICommandHandler<EraseDecision> {
  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
    private readonly policies: ActivePolicies,
  ) {}

  /** Erasing a decision again changes nothing, and answers the same. */
  async execute({ caller, erasure: { decision_id, reason: given } }: EraseDecision): Promise<ErasedDecision> {
    const reason = given && (await this.masked(caller, decision_id, given));
    return this.log.transact(caller.tenantId, async (tx) => {
      const event = await findDecision(tx.db, caller, decision_id);
      if (decisionMade.is(event)) {
        const waiting = await tx.db
          .selectFrom('approvals')
          .select('id')
          .where('decision_id', '=', event.id)
          .where('status', '=', 'pending')
          .executeTakeFirst();
        if (waiting)
          throw new Refusal(
            'conflict',
            `This decision's approval ${waiting.id} is still pending. Answer it, then erase the decision.`,
          );
        await erase(tx, caller.actor, [event.seq], {
          cause: 'request',
          decision_id: event.id,
          fleet: event.data.fleet,
          reason,
        });
      }
      return toErased(tx.db, event);
    });
  }

  private async masked(caller: Caller, id: string, text: string): Promise<string> {
    const event = await this.database.tenant(caller.tenantId, (db) => findDecision(db, caller, id));
    const { epoch } = await this.database.tenant(caller.tenantId, readHead);
    const { policy } = await this.policies.of(caller.tenantId, decisionMade.is(event) ? event.data.fleet : null, epoch);
    return policy.guards.masker.mask(text);
  }
}
