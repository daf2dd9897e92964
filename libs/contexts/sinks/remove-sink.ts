/** Removing a sink. A turn that is running finds its cursor gone, and ends. */
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { IdempotencyStore, type LogTransaction } from '#platform';
import { CommandById, requireFleetAccess } from '#tenancy';
import { sinkRemoved } from './events.js';
import { SinkStates } from './states.js';

export class RemoveSink extends CommandById<void> {}

@CommandHandler(RemoveSink)
export class RemoveSinkHandler implements ICommandHandler<RemoveSink> {
  constructor(
    private readonly idempotency: IdempotencyStore,
    private readonly states: SinkStates,
  ) {}

  execute({ caller, id }: RemoveSink): Promise<void> {
    requireFleetAccess(caller, null);
    const remove = async (tx: LogTransaction) => {
      const { delivered_seq } = await this.states.require(tx.db, id);
      await tx.append(caller.actor, sinkRemoved({ sink_id: id, delivered_seq }));
      for (const table of ['sink_cursors', 'sink_errors', 'sink_secrets'] as const)
        await tx.db.deleteFrom(table).where('sink_id', '=', id).execute();
    };
    return this.idempotency.transact(caller, remove, () => undefined);
  }
}
