import canonicalize from 'canonicalize';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import vectors from '../../../test/fixtures/hash-vectors.json' with { type: 'json' };
import type { LogEvent } from '#contract';
import { canonicalJson, digestOf, genesisHash, hashOf } from './hash.js';

// The vectors were computed in Python, with none of this code. Stored logs depend on them: they never change.
test.each(vectors)('event $event.seq hashes as it always has', ({ event, canonical_data }) => {
  expect(canonicalJson(event.data)).toBe(canonical_data);
  expect(digestOf(event.salt, canonical_data)).toBe(event.digest);
  expect(hashOf(event as LogEvent)).toBe(event.hash);
  expect(event.prev_hash).toBe(vectors[event.seq - 2]?.event.hash ?? genesisHash);
});

test('the canonical form is that of a strict implementation of RFC 8785', () => {
  const agrees = fc.property(
    fc.jsonValue({ stringUnit: 'binary' }),
    (value) => canonicalJson(value) === canonicalize(value),
  );
  fc.assert(agrees, { seed: 8785, numRuns: 2000 });
  expect(canonicalJson({ 10: 1, 9: 2, b: undefined })).toBe('{"10":1,"9":2}');
});
