/** Reads channels, and keeps their tokens encrypted. */
import { Injectable } from '@nestjs/common';
import type { Selectable } from 'kysely';
import type { Channel } from '#contract';
import { Database, Vault, type LogTransaction, type Tables } from '#store';
import type { Secrets, Wired } from './platforms/platform.js';

export const toChannel = ({
  id,
  kind,
  name,
  fleet,
  target,
  approvers,
  created_at,
  last_error,
  disabled,
}: Selectable<Tables['channels']>): Channel => ({
  id,
  kind,
  name,
  fleet,
  target,
  approvers,
  created_at: created_at.toISOString(),
  last_error,
  disabled,
});

@Injectable()
export class Channels {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  async keepSecrets({ db, tenantId }: LogTransaction, channelId: string, secrets: Secrets): Promise<void> {
    await db
      .insertInto('channel_secrets')
      .values({ channel_id: channelId, sealed: this.vault.seal('channel', tenantId, JSON.stringify(secrets)) })
      .execute();
  }

  async wired(tenantId: string, which: { id: string } | { kind: Channel['kind'] }): Promise<Wired[]> {
    const rows = await this.database.tenant(tenantId, (db) =>
      db
        .selectFrom('channels')
        .innerJoin('channel_secrets', 'channel_id', 'id')
        .selectAll('channels')
        .select('sealed')
        .where((eb) => eb.and(which))
        .orderBy('created_at')
        .execute(),
    );
    return rows.map((row) => ({
      ...toChannel(row),
      secrets: JSON.parse(this.vault.unseal('channel', tenantId, row.sealed)),
    }));
  }
}
