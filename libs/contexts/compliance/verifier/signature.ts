/** Ed25519 signatures over canonical JSON, and public keys as people paste them. */
import { createPublicKey, verify, type KeyObject } from 'node:crypto';
import { canonicalJson } from '#platform/hash';

/** Every statement that is signed has a `kind`, so that the signature of one cannot pass for another's. */
export interface Statement {
  readonly kind: string;
}

export const bytesOf = (statement: Statement): Buffer => Buffer.from(canonicalJson(statement));

export const hexOf = (key: KeyObject): string =>
  key.export({ type: 'spki', format: 'der' }).subarray(-32).toString('hex');

/** A statement that is given as text is in its canonical form already. */
export function isSigned(statement: Statement | string, signature: string, publicKey: string): boolean {
  try {
    const bytes = Buffer.from(signature, 'base64');
    const signed = typeof statement === 'string' ? Buffer.from(statement) : bytesOf(statement);
    return (
      bytes.toString('base64') === signature && verify(null, signed, fromBytes(Buffer.from(publicKey, 'hex')), bytes)
    );
  } catch {
    // What has no canonical form, or is no key, was not signed.
    return false;
  }
}

const fromBytes = (bytes: Buffer): KeyObject =>
  createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x: bytes.toString('base64url') } });

function parseKey(text: string): KeyObject {
  if (text.startsWith('{')) return parseKey(JSON.parse(text).public_key);
  const bare = text.replace(/-----(BEGIN|END) PUBLIC KEY-----|\\n|[\s"']/g, '');
  const bytes = Buffer.from(bare, /^[0-9a-f]{64}$/i.test(bare) ? 'hex' : 'base64');
  return bytes.length === 32 ? fromBytes(bytes) : createPublicKey({ key: bytes, type: 'spki', format: 'der' });
}

/** Takes hex, base64, PEM or the API's answer, and gives hex. Undefined if it is not an Ed25519 public key. */
export function readPublicKey(text: string): string | undefined {
  try {
    const key = parseKey(text.trim());
    return key.asymmetricKeyType === 'ed25519' ? hexOf(key) : undefined;
  } catch {
    return undefined;
  }
}

function piecesOf(text: string): string[] {
  if (!text.startsWith('{')) return text.match(/-----BEGIN[^]*?-----END[^-]*-----|^[0-9a-f]{64}\b/gim) ?? [];
  try {
    return JSON.parse(text).items.map(({ public_key }: { public_key: string }) => public_key);
  } catch {
    return [];
  }
}

/** One key, or several: PEM blocks, lines that begin with one in hex, or the API's list. Empty unless each is a key. */
export function readPublicKeys(text: string): string[] {
  const pieces = piecesOf(text.trim()).map(readPublicKey);
  const keys = pieces.length > 0 && !pieces.includes(undefined) ? pieces : [readPublicKey(text)];
  return keys.filter((key) => key !== undefined);
}
