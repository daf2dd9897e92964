/** Erasing the record of a call that ran unasked, as for a secret that masking missed. Any other goes with its decision. */
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Refusal } from '#contract';
import { findDiscrepancy } from '#outcomes';
import { EventLog } from '#platform';
import { CommandById, requireNotSeparated } from '#tenancy';
import { erase } from './erasures.js';

export class EraseDiscrepancy extends CommandById<void> {}

@CommandHandler(EraseDiscrepancy)
export class EraseDiscrepancyHandler implements ICommandHandler<EraseDiscrepancy> {
  constructor(private readonly log: EventLog) {}

  execute({ caller, id }: EraseDiscrepancy): Promise<void> {
    return this.log.transact(caller.tenantId, async (tx) => {
      await requireNotSeparated(tx.db, caller, 'erase');
      const found = await findDiscrepancy(tx.db, id);
      if (!found || (caller.fleet ?? found.fleet) !== found.fleet)
        throw new Refusal('not-found', 'There is no such discrepancy, or it has been erased.');
      if (found.decision_id)
        throw new Refusal(
          'conflict',
          `This discrepancy goes with its decision. Erase the decision ${found.decision_id}.`,
        );
      await erase(tx, caller.actor, [found.seq], { cause: 'request', discrepancy_id: id, fleet: found.fleet });
    });
  }
}
