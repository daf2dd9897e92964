/** Issuing, revoking and listing keys. A tenant can have very many, so these commands read the table, not the events. */
import { Command, CommandHandler, QueryHandler, type ICommandHandler, type IQueryHandler } from '@nestjs/cqrs';
import { sql } from 'kysely';
import { Refusal, toPage, type IssuedKey, type Key, type NewKey, type Page, type PageQuery } from '#contract';
import { isSandbox, maskText } from '#engine';
import { Database, EventLog, fromEvents, IdempotencyStore, newId, refuseRepeat, type LogTransaction } from '#platform';
import { defaultFleet, isSingleSignOn, requireFleetAccess, type Caller } from './caller.js';
import { keyIssued, keyRevoked } from './events.js';
import { groupsToStore, requireNotSeparated } from './identity/duties.js';
import { withoutSecrets } from './labels.js';
import { refuseOverLimit } from './limits.js';
import { CommandById, FilteredQuery } from './messages.js';
import { findAdminKeys, findFleet, findKey, isIssued, selectKeys, toKey } from './repository.js';
import { mintToken } from './tokens.js';

export async function issueKey(
  tx: LogTransaction,
  caller: Caller,
  wanted: NewKey & Pick<Key, 'person_id'>,
): Promise<IssuedKey> {
  if (wanted.role === 'developer')
    throw new Refusal('invalid', 'role: a developer is somebody who signs in, and no key is issued with that role.');
  const id = newId();
  const terms = {
    name: maskText(wanted.name),
    role: wanted.role,
    fleet: wanted.fleet ?? caller.fleet ?? (wanted.role === 'agent' ? defaultFleet : null),
    env_type: wanted.env_type ?? 'local',
    unattended: wanted.unattended ?? false,
    owner: wanted.owner ? maskText(wanted.owner) : undefined,
    labels: wanted.labels && Object.keys(wanted.labels).length > 0 ? withoutSecrets(wanted.labels) : undefined,
    groups: groupsToStore(caller, wanted.groups),
    person_id: wanted.person_id,
    expires_at: wanted.expires_at ? new Date(wanted.expires_at).toISOString() : null,
  };
  requireFleetAccess(caller, terms.fleet);
  if (terms.role === 'approver' || terms.role === 'admin') await requireNotSeparated(tx.db, caller, 'make approvers');
  if (isSandbox(terms.env_type)) await requireNotSeparated(tx.db, caller, 'mark a key as isolated');
  if (terms.fleet !== null) await findFleet(tx.db, terms.fleet);
  if (terms.expires_at !== null && new Date(terms.expires_at) <= (await tx.now()))
    throw new Refusal('invalid', 'expires_at: that time has already passed.');
  await tx.append(caller.actor, keyIssued(terms, id));
  // A tenant that is at its limit must still be able to get back in.
  if (caller.actor.type !== 'operator') await refuseOverLimit(tx, 'keys');
  return { ...(await findKey(tx.db, id)), key: await mintToken(tx.db, tx.tenantId, id) };
}

export async function revokeKey(tx: LogTransaction, caller: Caller, id: string): Promise<void> {
  const key = await findKey(tx.db, id, caller.fleet);
  if (key.revoked_at) return;
  const admins = key.role === 'admin' && !isSingleSignOn(key) ? await findAdminKeys(tx.db, await tx.now()) : [];
  if (admins.length === 1 && admins[0] === id)
    throw new Refusal('conflict', "This is the organisation's last admin key. Issue another before you revoke it.");
  await tx.append(caller.actor, keyRevoked({ key_id: id, name: key.name, fleet: key.fleet }));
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
  constructor(private readonly idempotency: IdempotencyStore) {}

  execute({ caller, key }: IssueKey): Promise<IssuedKey> {
    const repeat = refuseRepeat('key', 'Revoke it, and issue another.');
    return this.idempotency.transact(caller, (tx) => issueKey(tx, caller, key), repeat);
  }
}

export class RevokeKey extends CommandById<void> {}

@CommandHandler(RevokeKey)
export class RevokeKeyHandler implements ICommandHandler<RevokeKey> {
  constructor(private readonly log: EventLog) {}

  async execute({ caller, id }: RevokeKey): Promise<void> {
    await this.log.transact(caller.tenantId, (tx) => revokeKey(tx, caller, id));
  }
}

export class ListKeys extends FilteredQuery<PageQuery, Page<Key>> {}

@QueryHandler(ListKeys)
export class ListKeysHandler implements IQueryHandler<ListKeys> {
  constructor(private readonly database: Database) {}

  async execute({ caller, query: { after = 0, limit } }: ListKeys): Promise<Page<Key>> {
    const rows = await this.database.tenant(caller.tenantId, (db) =>
      selectKeys(db, caller.fleet)
        .select(fromEvents<string>({ id: sql.ref('keys.id') }, sql`actor->>'id'`).as('issued_by'))
        .where(isIssued)
        .where('seq', '>', after)
        .orderBy('seq')
        .limit(limit + 1)
        .execute(),
    );
    return toPage(rows, limit, (row) => ({ ...toKey(row), issued_by: row.issued_by }));
  }
}
