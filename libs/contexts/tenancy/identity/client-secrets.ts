/** The secret with which Gatehouse proves itself to a tenant's provider. It is encrypted, and stays out of the log. */
import { Injectable } from '@nestjs/common';
import { Vault, type Db, type LogTransaction } from '#platform';

const purpose = 'client-secret';

@Injectable()
export class ClientSecrets {
  constructor(private readonly vault: Vault) {}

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
}
