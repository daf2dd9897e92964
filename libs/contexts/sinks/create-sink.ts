/** Creating a sink. The receiver need not be up yet. */
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Refusal, type CreatedSink, type NewSink } from '#contract';
import { newWebhookSecret } from '#outbound';
import { firstSeqAt, IdempotencyStore, readHead, refuseRepeat, type Db, type LogTransaction } from '#platform';
import { requireFleetAccess, type Caller } from '#tenancy';
import { shownOf, SinkConfigs } from './configs.js';
import { sinkCreated } from './events.js';
import { SinkStates } from './states.js';

const maxSinks = 10;

async function firstSeqOf(db: Db, start = 'beginning'): Promise<number> {
  if (start === 'beginning') return 1;
  const { seq, now } = await readHead(db);
  if (start === 'now') return seq + 1;
  if (new Date(start) > now) throw new Refusal('invalid', `start: ${start} is in the future. Use "now" instead.`);
  return firstSeqAt(db, new Date(start));
}

export class CreateSink extends Command<CreatedSink> {
  constructor(
    readonly caller: Caller,
    readonly sink: NewSink,
  ) {
    super();
  }
}

@CommandHandler(CreateSink)
export class CreateSinkHandler implements ICommandHandler<CreateSink> {
  constructor(
    private readonly idempotency: IdempotencyStore,
    private readonly configs: SinkConfigs,
    private readonly states: SinkStates,
  ) {}

  execute({ caller, sink }: CreateSink): Promise<CreatedSink> {
    requireFleetAccess(caller, null);
    this.configs.check(sink);
    const { kind, format = 'events' } = sink;
    const made = sink.kind === 'webhook' && !sink.secret ? { secret: newWebhookSecret() } : undefined;

    const answer = async ({ id }: { id: string }, db: Db) => ({ ...(await this.states.require(db, id)), ...made });
    const create = async (tx: LogTransaction) => {
      const others = await tx.db.selectFrom('sinks').select('id').execute();
      if (others.length >= maxSinks)
        throw new Refusal('conflict', `A tenant has at most ${maxSinks} sinks. Remove one first.`);
      const first_seq = await firstSeqOf(tx.db, sink.start);
      const created = sinkCreated({ ...shownOf(sink), kind, format, first_seq });
      await tx.append(caller.actor, created);
      await this.configs.keep(tx, created.id, { ...sink, ...made });
      await tx.db
        .insertInto('sink_cursors')
        .values({ sink_id: created.id, kind, delivered_seq: first_seq - 1 })
        .execute();
      await tx.db.insertInto('sink_errors').values({ sink_id: created.id }).execute();
      return answer(created, tx.db);
    };
    const repeat = made ? refuseRepeat('sink', 'Give it a secret of your own, or remove it and add it again.') : answer;
    return this.idempotency.transact(caller, create, repeat);
  }
}
