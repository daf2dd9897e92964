/** What is derived from the root keys. New material is made with the current key, and old material is read with any. */
import type { Ring } from './key-ring.js';
import { RootKey } from './root-key.js';

export class Vault {
  /** Oldest first, with any that is not in use yet: another process may have begun to use it. */
  keys!: readonly RootKey[];
  current!: RootKey;
  private first!: RootKey;

  /** The ring is in plain. */
  constructor(ring: Ring) {
    this.load(ring);
  }

  load({ value, later }: Ring): void {
    const endOf = (index: number) => later[index]?.started_at ?? null;
    const rest = later.map((key, index) => new RootKey(key.value, index + 2, key.started_at, endOf(index + 1)));
    this.first = new RootKey(value, 1, null, endOf(0));
    this.current = rest.findLast(({ startedAt }) => startedAt !== null) ?? this.first;
    this.keys = [this.first, ...rest];
  }

  /** Newest first: those that may have been in use in the last `seconds`. What is short-lived trusts no older one. */
  recent(seconds = Infinity): RootKey[] {
    const since = Date.now() - seconds * 1000;
    return this.keys.filter(({ retiredAt }) => retiredAt === null || Date.parse(retiredAt) > since).reverse();
  }

  keyedHash(purpose: string, tenantId: string, text: string): string {
    return this.current.keyedHash(purpose, tenantId, text);
  }

  /** Every value that `keyedHash` may have given for the text. */
  keyedHashes(purpose: string, tenantId: string, text: string, seconds?: number): string[] {
    return this.recent(seconds).map((key) => key.keyedHash(purpose, tenantId, text));
  }

  /** For an identifier, which must stay the same for ever. No rotation changes it: after a leak, only a new `text` does. */
  stableHash(purpose: string, tenantId: string, text: string): string {
    return this.first.keyedHash(purpose, tenantId, text);
  }

  seal(purpose: string, tenantId: string, plain: string): string {
    return this.current.seal(purpose, tenantId, plain);
  }

  unseal(purpose: string, tenantId: string, sealed: string, seconds?: number): string {
    const plain = this.tryUnseal(purpose, tenantId, sealed, seconds);
    if (plain === undefined) throw new Error(`No root key opens a stored secret (${purpose}): it has been changed.`);
    return plain;
  }

  /** The same under the current key. What no key opens stays as it is. */
  reseal(purpose: string, tenantId: string, sealed: string): string {
    const plain = this.tryUnseal(purpose, tenantId, sealed);
    return plain === undefined ? sealed : this.seal(purpose, tenantId, plain);
  }

  private tryUnseal(purpose: string, tenantId: string, sealed: string, seconds?: number): string | undefined {
    for (const key of this.recent(seconds)) {
      const plain = key.unseal(purpose, tenantId, sealed);
      if (plain !== undefined) return plain;
    }
    return undefined;
  }
}
