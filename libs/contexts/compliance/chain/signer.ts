/** Each tenant's Ed25519 key. It is derived from the root key when needed, so it is stored nowhere. */
import { createPrivateKey, createPublicKey, sign, type KeyObject } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { SigningKey } from '#contract';
import { Vault } from '#platform';
import { bytesOf, hexOf, type Statement } from '../verifier/signature.js';

/** What PKCS #8 puts before the 32 bytes of an Ed25519 seed (RFC 8410). */
const pkcs8Prefix = '302e020100300506032b657004220420';

@Injectable()
export class Signer {
  constructor(private readonly vault: Vault) {}

  publicKey(tenantId: string): SigningKey {
    const key = createPublicKey(this.privateKey(tenantId));
    return {
      algorithm: 'Ed25519',
      public_key: hexOf(key),
      pem: key.export({ type: 'spki', format: 'pem' }).toString(),
    };
  }

  sign(tenantId: string, statement: Statement): string {
    return sign(null, bytesOf(statement), this.privateKey(tenantId)).toString('base64');
  }

  private privateKey(tenantId: string): KeyObject {
    const seed = this.vault.keyedHash('signing', tenantId, '');
    return createPrivateKey({ key: Buffer.from(pkcs8Prefix + seed, 'hex'), type: 'pkcs8', format: 'der' });
  }
}
