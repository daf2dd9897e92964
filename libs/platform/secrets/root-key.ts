/** One root key, and the keys that it gives for each purpose. */
import { createHmac, type KeyObject } from 'node:crypto';
import { decrypt, derive, encrypt } from './cipher.js';

export class RootKey {
  private readonly derived = new Map<string, KeyObject>();

  constructor(
    private readonly root: string,
    /** The first is 1. */
    readonly number: number,
    /** Null for the first key, and for one that is not in use yet. */
    readonly startedAt: string | null,
    /** When the next one started. */
    readonly retiredAt: string | null,
  ) {}

  /** HMAC-SHA-256 in hex: safe to store even when the text could be guessed. */
  keyedHash(purpose: string, tenantId: string, text: string): string {
    return createHmac('sha256', this.keyFor(purpose)).update(tenantId).update(text).digest('hex');
  }

  /** AES-256-GCM, bound to the tenant. */
  seal(purpose: string, tenantId: string, plain: string): string {
    return encrypt(this.keyFor(purpose), tenantId, plain);
  }

  unseal(purpose: string, tenantId: string, sealed: string): string | undefined {
    return decrypt(this.keyFor(purpose), tenantId, sealed);
  }

  private keyFor(purpose: string): KeyObject {
    let key = this.derived.get(purpose);
    if (!key) this.derived.set(purpose, (key = derive(this.root, purpose)));
    return key;
  }
}
