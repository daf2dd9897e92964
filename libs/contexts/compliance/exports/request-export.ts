/** Asking for an export. */
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Refusal, type Export, type NewExport } from '#contract';
import { IdempotencyStore, type LogTransaction } from '#platform';
import { findFleet, fleetInView, type Caller } from '#tenancy';
import { spanOf } from '../log/span.js';
import { exportRequested } from './events.js';
import { findExport, toExport } from './repository.js';

const mostPending = 25;

export class RequestExport extends Command<Export> {
  constructor(
    readonly caller: Caller,
    readonly wanted: NewExport,
  ) {
    super();
  }
}

const inUtc = (time: string | null | undefined): string | null => (time ? new Date(time).toISOString() : null);

@CommandHandler(RequestExport)
export class RequestExportHandler implements ICommandHandler<RequestExport> {
  constructor(private readonly idempotency: IdempotencyStore) {}

  execute({ caller, wanted }: RequestExport): Promise<Export> {
    const { format } = wanted;
    const fleet = fleetInView(caller, wanted.fleet);
    if (format === 'jsonl' && fleet !== null) {
      const message = `A jsonl export is an unbroken chain, so it cannot be confined to the fleet "${fleet}". Take csv or ocsf for one fleet.`;
      throw new Refusal(caller.fleet === null ? 'invalid' : 'forbidden', message);
    }
    const request = async (tx: LogTransaction) => {
      if (fleet !== null) await findFleet(tx.db, fleet, { closedToo: true });
      const { first, last } = await spanOf(tx.db, wanted);
      const pending = await tx.db.selectFrom('exports').select('id').where('status', '=', 'pending').execute();
      if (pending.length >= mostPending) {
        throw new Refusal(
          'too-many-requests',
          `${mostPending} exports are still being written. Wait for one, and check that a worker is running.`,
          { retry_after: 10 },
        );
      }
      const event = exportRequested({
        format,
        from: inUtc(wanted.from),
        to: inUtc(wanted.to),
        fleet,
        first_seq: first,
        last_seq: last,
      });
      await tx.append(caller.actor, event);
      return toExport(await findExport(tx.db, event.id));
    };
    return this.idempotency.transact(caller, request, async ({ id }, db) => toExport(await findExport(db, id)));
  }
}
