/** The secret with which Gatehouse proves itself to a tenant's provider. It is encrypted, and stays out of the log. */
import { Injectable } from '@nestjs/common';
import { EventLog, on, Vault, type Db, type LogTransaction } from '#platform';
import { rootKeyRotated } from '../root-key-events.js';

const purpose = 'client-secret';

@Injectable()
export class ClientSecrets {
  constructor(
    private readonly vault: Vault,
    log: EventLog,
  ) {
    log.react(on(rootKeyRotated, (tx) => this.reseal(tx)));
  }

  async read(db: Db, tenantId: string): Promise<string | undefined> {
    const row = await db.selectFrom('client_secrets').select('sealed').executeTakeFirst();
    return row && this.vault.unseal(purpose, tenantId, row.sealed);
  }

  async replace({ db, tenantId }: LogTransaction, secret: string | undefined): Promise<void> {
    await db.deleteFrom('client_secrets').execute();
    if (secret === undefined) return;
    await db
      .insertInto('client_secrets')
      .values({ sealed: this.vault.seal(purpose, tenantId, secret) })
      .execute();
  }

  private async reseal({ db, tenantId }: LogTransaction): Promise<void> {
    const row = await db.selectFrom('client_secrets').select('sealed').executeTakeFirst();
    if (row)
      await db
        .updateTable('client_secrets')
        .set({ sealed: this.vault.reseal(purpose, tenantId, row.sealed) })
        .execute();
  }
}
