/** Issuing, revoking and listing keys. */
import { Command, CommandHandler, Query, QueryHandler, type ICommandHandler, type IQueryHandler } from '@nestjs/cqrs';
import { toPage, type IssuedKey, type Key, type NewKey, type Page, type PageQuery } from '#contract';
import { maskText } from '#engine';
import { Database, EventLog, newId, type LogTransaction } from '#store';
import { access } from './access.js';
import type { Caller } from './caller.js';
import { accessStream } from './events.js';
import { findKey, selectKeys, toKey } from './repository.js';
import { mintToken } from './tokens.js';

export const defaultFleet = 'default';

export async function issueKey(tx: LogTransaction, caller: Caller, wanted: NewKey): Promise<IssuedKey> {
  const id = newId();
  const terms = {
    name: maskText(wanted.name),
    role: wanted.role,
    fleet: wanted.fleet ?? caller.fleet ?? (wanted.role === 'agent' ? defaultFleet : null),
    env_type: wanted.env_type ?? 'local',
    unattended: wanted.unattended ?? false,
    expires_at: wanted.expires_at ? new Date(wanted.expires_at).toISOString() : null,
  };
  await tx.decide(
    accessStream,
    access,
    { type: 'issue-key', id, terms, by: caller, now: await tx.now() },
    caller.actor,
  );
  return { ...(await findKey(tx.db, id)), key: await mintToken(tx.db, tx.tenantId, id) };
}

export class IssueKey extends Command<IssuedKey> {
  constructor(
    readonly caller: Caller,
    readonly key: NewKey,
  ) {
    super();
  }
}

@CommandHandler(IssueKey)
export class IssueKeyHandler implements ICommandHandler<IssueKey> {
  constructor(private readonly log: EventLog) {}

  execute({ caller, key }: IssueKey): Promise<IssuedKey> {
    return this.log.transact(caller.tenantId, (tx) => issueKey(tx, caller, key));
  }
}

export class RevokeKey extends Command<void> {
  constructor(
    readonly caller: Caller,
    readonly id: string,
  ) {
    super();
  }
}

@CommandHandler(RevokeKey)
export class RevokeKeyHandler implements ICommandHandler<RevokeKey> {
  constructor(private readonly log: EventLog) {}

  async execute({ caller, id }: RevokeKey): Promise<void> {
    await this.log.transact(caller.tenantId, async (tx) =>
      tx.decide(accessStream, access, { type: 'revoke-key', id, by: caller, now: await tx.now() }, caller.actor),
    );
  }
}

export class ListKeys extends Query<Page<Key>> {
  constructor(
    readonly caller: Caller,
    readonly page: PageQuery,
  ) {
    super();
  }
}

@QueryHandler(ListKeys)
export class ListKeysHandler implements IQueryHandler<ListKeys> {
  constructor(private readonly database: Database) {}

  async execute({ caller, page: { after = 0, limit } }: ListKeys): Promise<Page<Key>> {
    const rows = await this.database.tenant(caller.tenantId, (db) =>
      selectKeys(db, caller.fleet)
        .where('seq', '>', after)
        .orderBy('seq')
        .limit(limit + 1)
        .execute(),
    );
    return toPage(rows, limit, toKey);
  }
}
