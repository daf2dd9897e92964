/** A session ends, and with it its grants. If the agent itself says so, it no longer waits for any answer either. */
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { sql } from 'kysely';
import { EventLog, fromEvents } from '#platform';
import type { Caller } from '#tenancy';
import { appendAll } from './append-all.js';
import { grantRevoked } from './grants/events.js';
import { GrantHashes } from './grants/grant-hashes.js';
import { selectAccessible } from './grants/revoke-grants.js';
import { itsOpening } from './repository.js';
import { withdrawWaiting } from './withdraw-approval.js';

export class EndSession extends Command<void> {
  constructor(
    readonly caller: Caller,
    readonly session: string,
  ) {
    super();
  }
}

@CommandHandler(EndSession)
export class EndSessionHandler implements ICommandHandler<EndSession> {
  constructor(
    private readonly log: EventLog,
    private readonly hashes: GrantHashes,
  ) {}

  execute({ caller, session }: EndSession): Promise<void> {
    const hash = this.hashes.session(caller.tenantId, session);
    return this.log.transact(caller.tenantId, async (tx) => {
      const grants = await selectAccessible(tx.db, caller).where('session', '=', hash).execute();
      await appendAll(
        tx,
        caller.actor,
        grants.map((grant) => grantRevoked({ ...grant, cause: 'session_ended' })),
      );
      if (caller.actor.type === 'agent')
        await withdrawWaiting(tx, caller.actor, sql`${fromEvents(itsOpening, sql`data->>'session'`)} = ${hash}`);
    });
  }
}
