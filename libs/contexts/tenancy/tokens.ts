/** A key or a sign-in cookie: the tenant's id and 256 random bits. It names its tenant, so no look-up crosses tenants. */
import { hash, randomBytes } from 'node:crypto';
import type { Db } from '#platform';

const shape = /^gth_[\w-]{64}$/;

export const looksLikeKey = (token: string): boolean => shape.test(token);

/** A fast hash will do: a token cannot be guessed. */
export const hashToken = (token: string): string => hash('sha256', token);

/** The only copy of a new token, and the row of `credentials` that makes it work. */
export function newToken(tenantId: string, keyId: string, expiresAt: Date | null) {
  const token = `gth_${Buffer.concat([Buffer.from(tenantId.replaceAll('-', ''), 'hex'), randomBytes(32)]).toString('base64url')}`;
  return { token, credential: { hash: hashToken(token), key_id: keyId, expires_at: expiresAt } };
}

export async function mintToken(
  db: Db,
  tenantId: string,
  keyId: string,
  expiresAt: Date | null = null,
): Promise<string> {
  const { token, credential } = newToken(tenantId, keyId, expiresAt);
  await db.insertInto('credentials').values(credential).execute();
  return token;
}

export function tenantOfToken(token: string): string | undefined {
  if (!looksLikeKey(token)) return undefined;
  const hex = Buffer.from(token.slice(4), 'base64url').toString('hex', 0, 16);
  return hex.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}
