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
import type { Database } from '../database/database.js';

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

function unwrap(value: string, secrets: (string | undefined)[]): { root: string; secret: string } {
  for (const secret of secrets.filter((each) => each !== undefined)) {
    try {
      return { root: decrypt(derive(secret, 'root'), '', value), secret };
    } catch {
      continue;
    }
  }
  throw new Error(
    'This database was set up with another GATEHOUSE_SECRET_KEY. Set that one; or, to change it, give the old one as GATEHOUSE_PREVIOUS_SECRET_KEY.',
  );
}

export class Vault {
  private readonly keys = new Map<string, KeyObject>();

  constructor(private readonly root: string) {}

  /** Makes the root key on first use, and wraps it anew when the operator's secret has changed. */
  static open({ owner }: Database, secret: string | undefined, previous?: string): Promise<Vault> {
    const stored = (root: string) => ({
      value: secret ? encrypt(derive(secret, 'root'), '', root) : root,
      wrapped: secret !== undefined,
    });
    return owner.transaction().execute(async (db) => {
      const fresh = stored(randomBytes(32).toString('hex'));
      await db
        .insertInto('root_key')
        .values(fresh)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
      const row = await db.selectFrom('root_key').selectAll().forUpdate().executeTakeFirstOrThrow();
      const opened = row.wrapped ? unwrap(row.value, [secret, previous]) : { root: row.value, secret: undefined };
      if (opened.secret !== secret) await db.updateTable('root_key').set(stored(opened.root)).execute();
      return new Vault(opened.root);
    });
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
