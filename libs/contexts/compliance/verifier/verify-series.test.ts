/** Several exports are verified as one stretch of a log, or the file that does not fit is named. */
import { generateKeyPairSync } from 'node:crypto';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { rechained, signedExport } from '../../../../test/support/chain.js';
import { verifySeries } from './verify-series.js';

const log = rechained(
  Array.from({ length: 12 }, (_, n) => ({
    seq: 1,
    id: `id-${n}`,
    type: 'something.happened',
    version: 1,
    at: '2027-01-31T12:00:00.000Z',
    actor: { type: 'agent', id: 'ci', key_id: null, via: 'api' },
    data: { n },
    salt: '0'.repeat(32),
    prev_hash: '0'.repeat(64),
  })),
);
const rewritten = rechained(log.with(3, { ...log[3], data: { n: 'other' } }));

const fileOf = (name, text) => ({ name, lines: () => text.split('\n') });
const part = (first, last, { events = log, keys, ...more } = {}) =>
  fileOf(`${first}-${last}`, signedExport(events.slice(first - 1, last), more, keys));
const empty = fileOf('empty', signedExport([log[11]], { first_seq: 13, prev_hash: log[11].hash }).split('\n')[0]);

it('reads each event once and in order, or names the first that no file has', async () => {
  const range = fc.tuple(fc.integer({ min: 1, max: 12 }), fc.nat(7)).map(([at, more]) => [at, Math.min(at + more, 12)]);
  const agrees = fc.asyncProperty(fc.array(range, { minLength: 1, maxLength: 5 }), async (ranges) => {
    const read = [];
    const files = [empty, ...ranges.map(([first, last]) => part(first, last))];
    const result = await verifySeries(files, undefined, ({ seq }) => read.push(seq));
    const span = log.slice(Math.min(...ranges.flat()) - 1, Math.max(...ranges.flat())).map(({ seq }) => seq);
    const missing = span.find((seq) => !ranges.some(([first, last]) => first <= seq && seq <= last));
    expect({ ...result, read }).toMatchObject(
      missing
        ? { valid: false, fault: { kind: 'gap', seq: missing } }
        : { valid: true, events: span.length, last_hash: log[span.at(-1) - 1].hash, read: span },
    );
  });
  await fc.assert(agrees, { seed: 7, numRuns: 150 });
});

it.each([
  ['follows another history', part(7, 12, { events: rewritten }), 'conflict'],
  ['overlaps with another history', part(3, 12, { events: rewritten }), 'conflict'],
  ['has the same range of another history', part(1, 6, { events: rewritten }), 'conflict'],
  ['is of another tenant', part(7, 12, { tenant_id: 'other' }), 'tenant'],
  ['is signed by another key', part(7, 12, { keys: generateKeyPairSync('ed25519') }), 'signature'],
  ['was changed', fileOf('changed', signedExport(log.slice(6)).replace('"n":8', '"n":0')), 'changed'],
  [
    'was changed where it overlaps',
    fileOf('changed', signedExport(log.slice(1, 4)).replace('"n":2', '"n":0')),
    'changed',
  ],
  ['is no export', fileOf('other', '{"command":"ls"}'), 'manifest'],
])('names a file that %s', async (_, file, kind) => {
  expect(await verifySeries([part(1, 6), file])).toMatchObject({ valid: false, fault: { kind, file: file.name } });
});

it('notices another history that lies wholly inside a file', async () => {
  expect(await verifySeries([part(1, 12), part(3, 5, { events: rewritten })])).toMatchObject({
    fault: { kind: 'conflict', seq: 5, file: '1-12', message: expect.stringContaining('3-5') },
  });
});

it('holds every file to the key that is given', async () => {
  expect(await verifySeries([part(1, 6)], 'a'.repeat(64))).toMatchObject({ fault: { kind: 'signature', file: '1-6' } });
});

it('notices a file that is replaced after its manifest was read', async () => {
  const versions = [part(1, 6), part(1, 3)];
  const replaced = { name: 'replaced', lines: () => versions.shift().lines() };
  expect(await verifySeries([replaced, part(7, 12)])).toMatchObject({ fault: { kind: 'manifest', file: 'replaced' } });
});

it('verifies files that hold no events', async () => {
  expect(await verifySeries([empty, empty])).toMatchObject({ valid: true, files: 2, events: 0 });
});
