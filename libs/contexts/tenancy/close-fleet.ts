/** Closing a fleet for good. Other contexts end what they hold of it in the same commit, by reacting to the event. */
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { Actor } from '#contract';
import { EventLog, type LogTransaction } from '#platform';
import type { Caller } from './caller.js';
import { fleetEvents, fleets } from './fleet-aggregate.js';
import { identityChanged } from './identity/events.js';
import { findSettings } from './identity/settings.js';
import { endKeysOfRules } from './workloads/rules.js';

/** Then nobody can get a key for it, and the settings that remain can be applied again as they are. */
async function removeFromIdentitySettings(tx: LogTransaction, by: Actor, closed: string): Promise<void> {
  const { sign_in, workloads, separation_of_duties } = await findSettings(tx.db);
  const remains = ({ fleet }: { fleet?: string | null }) => fleet !== closed;
  if ([...workloads, ...(sign_in?.roles ?? [])].every(remains)) return;
  const after = {
    sign_in: sign_in && { ...sign_in, roles: sign_in.roles.filter(remains) },
    workloads: workloads.filter(remains),
    separation_of_duties,
  };
  await endKeysOfRules(tx, by, workloads, after.workloads);
  await tx.append(by, identityChanged(after));
}

export class CloseFleet extends Command<void> {
  constructor(
    readonly caller: Caller,
    readonly fleet: string,
  ) {
    super();
  }
}

@CommandHandler(CloseFleet)
export class CloseFleetHandler implements ICommandHandler<CloseFleet> {
  constructor(private readonly log: EventLog) {}

  execute({ caller, fleet }: CloseFleet): Promise<void> {
    return this.log.transact(caller.tenantId, async (tx) => {
      await tx.decide(fleetEvents, fleets, { type: 'close', fleet, by: caller }, caller.actor);
      await removeFromIdentitySettings(tx, caller.actor, fleet);
    });
  }
}
