/** Changing, pausing and retrying a sink. Its cursor stays where it is. */
import { isDeepStrictEqual } from 'node:util';
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { NewSink, Refusal, validated, type Sink, type SinkChange } from '#contract';
import { Database, EventLog, type LogTransaction } from '#platform';
import { CommandById, requireFleetAccess, type Caller } from '#tenancy';
import { shownOf, SinkConfigs } from './configs.js';
import { interrupt } from './delivery/cursors.js';
import { sinkChanged, sinkPaused, sinkResumed } from './events.js';
import { SinkStates } from './states.js';

type Settings = Omit<SinkChange, 'paused'>;

/** These are sent as they are, where the other secrets only sign. */
const sentSecrets = ['token', 'headers', 'session_token'] as const;

function applied(config: NewSink, change: Settings): NewSink {
  const stored: Settings = config;
  const { shape = {} } = NewSink.options.find(({ shape }) => shape.kind.value === config.kind) ?? {};
  const foreign = Object.keys(change).find((name) => !(name in shape));
  if (foreign) throw new Refusal('invalid', `${foreign}: a sink of the kind ${config.kind} has no such setting.`);
  // Otherwise an admin could read a stored token by pointing the sink at a server of their own.
  if (change.url && new URL(change.url).origin !== new URL(config.url).origin) {
    const kept = sentSecrets.find((name) => stored[name] && change[name] === undefined);
    if (kept) throw new Refusal('invalid', `${kept}: a stored one is not sent to another host. Give it with the url.`);
  }
  const ofOldKey = change.access_key_id && change.access_key_id !== stored.access_key_id && { session_token: null };
  return validated(NewSink, { ...config, ...ofOldKey, ...change });
}

export class ChangeSink extends CommandById<Sink> {
  constructor(
    caller: Caller,
    id: string,
    readonly change: SinkChange,
  ) {
    super(caller, id);
  }
}

@CommandHandler(ChangeSink)
export class ChangeSinkHandler implements ICommandHandler<ChangeSink> {
  constructor(
    private readonly log: EventLog,
    private readonly configs: SinkConfigs,
    private readonly states: SinkStates,
  ) {}

  /** Setting what is already set appends nothing, so a repeat is harmless. */
  execute({ caller, id, change: { paused, ...settings } }: ChangeSink): Promise<Sink> {
    requireFleetAccess(caller, null);
    return this.log.transact(caller.tenantId, async (tx) => {
      const wasPaused = (await this.states.require(tx.db, id)).state === 'paused';
      if (Object.keys(settings).length > 0) await this.reconfigure(tx, caller, id, settings);
      if (paused === !wasPaused) await tx.append(caller.actor, (paused ? sinkPaused : sinkResumed)({ sink_id: id }));
      if (tx.appended.length > 0) await interrupt(tx.db, id, paused);
      return this.states.require(tx.db, id);
    });
  }

  private async reconfigure(tx: LogTransaction, { actor }: Caller, id: string, settings: Settings): Promise<void> {
    const before = await this.configs.read(tx.db, id);
    const after = applied(before, settings);
    const old = new Map<string, unknown>(Object.entries(before));
    const changed = Object.entries(after)
      .filter(([name, value]) => !isDeepStrictEqual(value ?? null, old.get(name) ?? null))
      .map(([name]) => name);
    if (changed.length === 0) return;
    this.configs.check(after);
    await tx.append(actor, sinkChanged({ sink_id: id, ...shownOf(after), changed }));
    await this.configs.keep(tx, id, after);
  }
}

export class RetrySink extends CommandById<Sink> {}

@CommandHandler(RetrySink)
export class RetrySinkHandler implements ICommandHandler<RetrySink> {
  constructor(
    private readonly database: Database,
    private readonly states: SinkStates,
  ) {}

  execute({ caller, id }: RetrySink): Promise<Sink> {
    requireFleetAccess(caller, null);
    return this.database.tenant(caller.tenantId, async (db) => {
      if ((await this.states.require(db, id)).state === 'paused')
        throw new Refusal('conflict', 'This sink is paused. Resume it instead.');
      await interrupt(db, id);
      return this.states.require(db, id);
    });
  }
}
