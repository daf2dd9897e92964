/** Reads channels, and keeps their tokens encrypted. */
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { Refusal, type Channel } from '#contract';
import { Database, EventLog, fromEvents, newest, on, Vault, type Db, type LogTransaction } from '#platform';
import { inFleet, rootKeyRotated } from '#tenancy';
import { streams } from './events.js';
import type { Secrets, ChannelWithSecrets } from './platforms/platform.js';

const newestOf = (stream: string) =>
  fromEvents<Date | null>({ stream: sql`${stream} || channels.id::text` }, sql`at`, newest);

/** Those of one fleet, or all for null. With an id, only that one. */
export async function findChannels(db: Db, fleet: string | null, id?: string): Promise<Channel[]> {
  const rows = await db
    .selectFrom('channels')
    .select(['id', 'kind', 'name', 'fleet', 'target', 'approvers', 'groups', 'created_at', 'last_error', 'disabled'])
    .select([newestOf(streams.successes).as('last_success_at'), newestOf(streams.failures).as('failing_since')])
    .where(inFleet(fleet))
    .where((eb) => eb.and({ id }))
    .orderBy('created_at')
    .execute();
  return rows.map((row) => ({
    ...row,
    state: row.disabled ? 'disabled' : row.last_error ? 'failing' : row.last_success_at ? 'working' : 'untested',
    created_at: row.created_at.toISOString(),
    last_success_at: row.last_success_at?.toISOString() ?? null,
    failing_since: row.last_error && (row.failing_since?.toISOString() ?? null),
  }));
}

export const noSuchChannel = (): Refusal => new Refusal('not-found', 'There is no such channel.');

export async function requireChannel(db: Db, fleet: string | null, id: string): Promise<Channel> {
  const [channel] = await findChannels(db, fleet, id);
  if (!channel) throw noSuchChannel();
  return channel;
}

@Injectable()
export class Channels {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    log: EventLog,
  ) {
    log.react(on(rootKeyRotated, (tx) => this.reseal(tx)));
  }

  async keepSecrets({ db, tenantId }: LogTransaction, channelId: string, secrets: Secrets): Promise<void> {
    await db
      .insertInto('channel_secrets')
      .values({ channel_id: channelId, sealed: this.vault.seal('channel', tenantId, JSON.stringify(secrets)) })
      .execute();
  }

  async withSecrets(
    tenantId: string,
    which: { id: string } | { kind: Channel['kind'] },
  ): Promise<ChannelWithSecrets[]> {
    const rows = await this.database.tenant(tenantId, (db) =>
      db
        .selectFrom('channels')
        .innerJoin('channel_secrets', 'channel_id', 'id')
        .select(['id', 'kind', 'fleet', 'target', 'approvers', 'groups', 'sealed'])
        .where((eb) => eb.and(which))
        .orderBy('created_at')
        .execute(),
    );
    return rows.map(({ sealed, ...channel }) => ({
      ...channel,
      secrets: JSON.parse(this.vault.unseal('channel', tenantId, sealed)),
    }));
  }

  private async reseal({ db, tenantId }: LogTransaction): Promise<void> {
    for (const { channel_id, sealed } of await db.selectFrom('channel_secrets').selectAll().execute())
      await db
        .updateTable('channel_secrets')
        .set({ sealed: this.vault.reseal('channel', tenantId, sealed) })
        .where('channel_id', '=', channel_id)
        .execute();
  }
}
