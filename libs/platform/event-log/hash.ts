/** The hash format of the log. It is stored for ever: test/fixtures/hash-vectors.json pins it. */
import { hash } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';
import type { LogEvent } from '#contract';

/** The `prev_hash` of a tenant's first event. */
export const genesisHash = '0'.repeat(64);

/** RFC 8785, which is `JSON.stringify` with keys sorted by UTF-16 code unit. A test compares it with a strict implementation. */
export const canonicalJson = (value: unknown): string => stringify(value) ?? 'null';

/** The salt goes with the data on erasure, so that what was erased cannot be guessed from its digest. */
export const digestOf = (salt: string, canonicalData: string): string => hash('sha256', salt + canonicalData);

export function hashOf({
  actor,
  at,
  digest,
  id,
  prev_hash,
  seq,
  type,
  version,
}: Omit<LogEvent, 'hash' | 'data' | 'salt'>): string {
  return hash('sha256', canonicalJson({ actor, at, digest, id, prev_hash, seq, type, version }));
}
