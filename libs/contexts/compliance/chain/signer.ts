/** Each tenant's Ed25519 keys, one for each root key. They are derived when needed, so they are stored nowhere. */
import { createPrivateKey, createPublicKey, sign, type KeyObject } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { successionText, type DatedSigningKey, type SigningKey, type Succession } from '#contract';
import { Vault, type RootKey } from '#platform';
import { bytesOf, hexOf, isSigned, type Statement } from '../verifier/signature.js';

/** What PKCS #8 puts before the 32 bytes of an Ed25519 seed (RFC 8410). */
const pkcs8Prefix = '302e020100300506032b657004220420';

interface Pair {
  readonly privateKey: KeyObject;
  readonly shown: SigningKey;
}

function pairFrom(seed: string): Pair {
  const privateKey = createPrivateKey({ key: Buffer.from(pkcs8Prefix + seed, 'hex'), type: 'pkcs8', format: 'der' });
  const key = createPublicKey(privateKey);
  const pem = key.export({ type: 'spki', format: 'pem' }).toString();
  return { privateKey, shown: { algorithm: 'Ed25519', public_key: hexOf(key), pem } };
}

/** The members by which a manifest or a bundle names its signer. */
export interface SignedBy {
  readonly public_key: string;
  readonly succession?: Succession[];
}

@Injectable()
export class Signer {
  private readonly pairs = new LRUCache<string, Pair>({ max: 1000, memoMethod: pairFrom });

  constructor(private readonly vault: Vault) {}

  publicKey(tenantId: string): SigningKey {
    return this.pairOf(tenantId, this.vault.current).shown;
  }

  /** Call it in the same turn as `sign`, so that no rotation comes between them. */
  signedBy(tenantId: string): SignedBy {
    const links = this.keysSince(tenantId, 0).flatMap(({ succession }) => succession ?? []);
    return { public_key: this.publicKey(tenantId).public_key, ...(links.length > 0 && { succession: links }) };
  }

  sign(tenantId: string, statement: Statement): string {
    return sign(null, bytesOf(statement), this.pairOf(tenantId, this.vault.current).privateKey).toString('base64');
  }

  /** By any of the tenant's keys. */
  hasSigned(tenantId: string, statement: Statement, signature: string): boolean {
    return this.vault
      .recent()
      .some((key) => isSigned(statement, signature, this.pairOf(tenantId, key).shown.public_key));
  }

  /** Oldest first: those that have been in use since a moment, in milliseconds. */
  keysSince(tenantId: string, moment: number): DatedSigningKey[] {
    const { keys, current } = this.vault;
    const used = keys.slice(0, current.number).filter(({ retiredAt }) => !retiredAt || Date.parse(retiredAt) >= moment);
    return used.map((key, index) => {
      const previous = used[index - 1];
      return {
        ...this.pairOf(tenantId, key).shown,
        number: key.number,
        started_at: key.startedAt,
        retired_at: key.retiredAt,
        succession: previous ? this.succession(tenantId, previous, key) : null,
      };
    });
  }

  private succession(tenant_id: string, previous: RootKey, next: RootKey): Succession {
    const { privateKey, shown } = this.pairOf(tenant_id, previous);
    const link = {
      tenant_id,
      previous_key: shown.public_key,
      public_key: this.pairOf(tenant_id, next).shown.public_key,
    };
    const signature = sign(null, Buffer.from(successionText(link)), privateKey).toString('base64');
    return { kind: 'gatehouse.succession', ...link, signature };
  }

  private pairOf(tenantId: string, key: RootKey): Pair {
    return this.pairs.memo(key.keyedHash('signing', tenantId, ''));
  }
}
