/** Keys derived from the installation's one root key, which the database keeps wrapped under the operator's secret. */
import {
  createCipheriv,
  createDecipheriv,
  createHmac,
  createSecretKey,
  hkdfSync,
  randomBytes,
  type KeyObject,
} from 'node:crypto';
import { sql } from 'kysely';
import type { Database, Db } from '../database/database.js';
import type { Tables } from '../database/tables.js';

const derive = (secret: Buffer | string, purpose: string): KeyObject =>
  createSecretKey(Buffer.from(hkdfSync('sha256', secret, 'gatehouse', purpose, 32)));

function encrypt(key: KeyObject, context: string, plain: string): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(context));
  return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]).toString('base64');
}

function decrypt(key: KeyObject, context: string, sealed: string): string {
  const bytes = Buffer.from(sealed, 'base64');
  const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, 12)).setAAD(Buffer.from(context));
  decipher.setAuthTag(bytes.subarray(-16));
  return Buffer.concat([decipher.update(bytes.subarray(12, -16)), decipher.final()]).toString();
}

function unwrap({ value, wrapped }: Tables['root_key'], secrets: (string | undefined)[]) {
  if (!wrapped) return { root: value, secret: undefined };
  for (const secret of secrets.filter((each) => each !== undefined)) {
    try {
      return { root: decrypt(derive(secret, 'root'), '', value), secret };
    } catch {
      continue;
    }
  }
  return undefined;
}

const wrap = (root: string, secret: string | undefined) => ({
  value: secret ? encrypt(derive(secret, 'root'), '', root) : root,
  wrapped: secret !== undefined,
});

const wrongSecret = () =>
  new Error(
    'This database was set up with another GATEHOUSE_SECRET_KEY. Set that one; or, to change it, give the old one as GATEHOUSE_PREVIOUS_SECRET_KEY.',
  );

/** Keeps processes from starting until the transaction ends. */
export const lockRootKey = (db: Db) => sql`lock table root_key in exclusive mode`.execute(db);

export class Vault {
  private readonly keys = new Map<string, KeyObject>();

  constructor(private readonly root: string) {}

  /** Makes the root key on first use, and wraps it anew when the operator's secret has changed. */
  static open({ owner }: Database, secret: string | undefined, previous?: string): Promise<Vault> {
    return owner.transaction().execute(async (db) => {
      const fresh = wrap(randomBytes(32).toString('hex'), secret);
      await db
        .insertInto('root_key')
        .values(fresh)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
      const row = await db.selectFrom('root_key').selectAll().forUpdate().executeTakeFirstOrThrow();
      const opened = unwrap(row, [secret, previous]);
      if (!opened) throw wrongSecret();
      if (opened.secret !== secret) await db.updateTable('root_key').set(wrap(opened.root, secret)).execute();
      return new Vault(opened.root);
    });
  }

  /** Changes nothing. Undefined if none of the secrets opens it. */
  static async read(db: Db, secrets: (string | undefined)[]): Promise<Vault | undefined> {
    const opened = unwrap(await db.selectFrom('root_key').selectAll().executeTakeFirstOrThrow(), secrets);
    return opened && new Vault(opened.root);
  }

  /** Puts it in place of the root key of a database that has no tenants. */
  async replaceIn(db: Db, secret: string | undefined, previous?: string): Promise<void> {
    const present = await db.deleteFrom('root_key').returningAll().executeTakeFirst();
    if (present && !unwrap(present, [secret, previous])) throw wrongSecret();
    await db.insertInto('root_key').values(wrap(this.root, secret)).execute();
  }

  /** Thirty-two bytes that belong to one purpose. */
  key(purpose: string): KeyObject {
    let key = this.keys.get(purpose);
    if (!key) this.keys.set(purpose, (key = derive(this.root, purpose)));
    return key;
  }

  /** HMAC-SHA-256 in hex: safe to store even when the text could be guessed. */
  keyedHash(purpose: string, tenantId: string, text: string): string {
    return createHmac('sha256', this.key(purpose)).update(tenantId).update(text).digest('hex');
  }

  /** AES-256-GCM, bound to the tenant. */
  seal(purpose: string, tenantId: string, plain: string): string {
    return encrypt(this.key(purpose), tenantId, plain);
  }

  unseal(purpose: string, tenantId: string, sealed: string): string {
    return decrypt(this.key(purpose), tenantId, sealed);
  }
}
