/** Checks a bundle, as it arrives and again each time that it is used. */
import { hash, verify } from 'node:crypto';
import type { Bundle, BundleStatement } from '#contract';
import { isVouchedFor } from '#contract/succession';
import type { Held } from './store.js';
import type { OfflineTerms } from './terms.js';

/** How far this machine's clock may be behind the server's. */
const maxClockSkew = 300_000;

function isSigned(statement: string, signature: string, publicKey: string): boolean {
  try {
    const key = { kty: 'OKP', crv: 'Ed25519', x: Buffer.from(publicKey, 'hex').toString('base64url') };
    return verify(null, Buffer.from(statement), { key, format: 'jwk' }, Buffer.from(signature, 'base64'));
  } catch {
    return false;
  }
}

/** A pinned key also stands for those that succeeded it. The file may hold anything. */
function isSignedByPinned({ statement, signature, public_key, succession }: Bundle, pinned: string): boolean {
  if (isSigned(statement, signature, pinned)) return true;
  const links = Array.isArray(succession) ? succession.filter(Boolean) : [];
  return (
    isVouchedFor(public_key, [pinned.toLowerCase()], links, isSigned) && isSigned(statement, signature, public_key)
  );
}

/** Throws unless the tenant signed all of it, for this key. */
export function statementOf(bundle: Bundle, { key, signingKey }: OfflineTerms, publicKey: string): BundleStatement {
  const isTenants =
    signingKey === undefined
      ? isSigned(bundle.statement, bundle.signature, publicKey)
      : isSignedByPinned(bundle, signingKey);
  const statement: BundleStatement | undefined = isTenants ? JSON.parse(bundle.statement) : undefined;
  if (statement?.kind !== 'gatehouse.bundle' || statement.policy_digest !== hash('sha256', String(bundle.policy)))
    throw new Error("The offline bundle has been altered, or was not signed with this tenant's key.");
  if (statement.holder !== hash('sha256', hash('sha256', key)))
    throw new Error(
      `The offline bundle is for another key: "${statement.key.name}" of the fleet "${statement.fleet}".`,
    );
  return statement;
}

/** Throws unless it is the newest that has been seen, and holds now both by this machine's clock and at `serverNow`. */
export function requireCurrent({ issued_at, expires_at }: BundleStatement, newest?: Held, serverNow = 0): void {
  if (newest && issued_at < newest.issued_at)
    throw new Error(`The offline bundle is older than that of ${newest.issued_at}, which this machine has had.`);
  if (Math.max(Date.now(), serverNow) >= Date.parse(expires_at))
    throw new Error(`The offline bundle expired at ${expires_at}.`);
  if (Date.now() < Date.parse(issued_at) - maxClockSkew)
    throw new Error(`The offline bundle was issued at ${issued_at}, so this machine's clock is behind.`);
}
