/** Every way of tampering with an export is caught, and the first event at fault is named. */
import { generateKeyPairSync, sign } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { canonicalJson, digestOf, genesisHash, hashOf } from '#platform/hash';
import { bytesOf, hexOf, readPublicKey } from './signature.js';
import { verifyExport } from './verify-export.js';

const keys = generateKeyPairSync('ed25519');
const publicKey = hexOf(keys.publicKey);
const at = '2027-01-31T12:00:00.000Z';
const actor = { type: 'agent', id: 'ci', key_id: null, via: 'api' };

function sealed(event) {
  const digest = event.salt === null ? event.digest : digestOf(event.salt, canonicalJson(event.data));
  return { ...event, digest, hash: hashOf({ ...event, digest }) };
}

function chained(events) {
  let previous = { seq: 0, hash: genesisHash };
  return events.map((event) => (previous = sealed({ ...event, seq: previous.seq + 1, prev_hash: previous.hash })));
}

const eventOf = (n, type = 'decision.made', data: object = { command: `echo ${n}: "é"` }) => ({
  id: `id-${n}`,
  type,
  version: 1,
  at,
  actor,
  data,
  salt: String(n).padStart(32, '0'),
});
const erased = (event) => ({ ...event, data: null, salt: null });

/** Twelve events, of which the last records the erasure of the third and the fourth. */
const log = chained([
  ...Array.from({ length: 11 }, (_, n) => eventOf(n + 1)),
  eventOf(12, 'erasure.recorded', { ranges: [[3, 4]] }),
]).map((event) => ([3, 4].includes(event.seq) ? erased(event) : event));

function manifestLine(events, more = {}, pair = keys) {
  const manifest = {
    kind: 'gatehouse.export',
    version: 1,
    export_id: 'export',
    tenant_id: 'tenant',
    created_at: at,
    from: null,
    to: null,
    first_seq: events[0].seq,
    last_seq: events.at(-1).seq,
    prev_hash: events[0].prev_hash,
    last_hash: events.at(-1).hash,
    public_key: hexOf(pair.publicKey),
    checkpoint: null,
    later_erasures: [],
    waypoints: events.map(({ seq, hash }) => ({ seq, hash })),
    ...more,
  };
  return JSON.stringify({ manifest, signature: sign(null, bytesOf(manifest), pair.privateKey).toString('base64') });
}

const linesOf = (events) => events.map((event) => (typeof event === 'string' ? event : JSON.stringify(event)));

async function verdictOn(events, manifest = manifestLine(log)) {
  const result = await verifyExport([manifest, ...linesOf(events)], publicKey);
  return result.valid ? 'valid' : `${result.fault.kind} ${result.fault.seq ?? ''}`.trim();
}

const withSixth = (change) => log.with(5, change(log[5]));
const evil = (event) => ({ ...event, data: { command: 'ls' } });

describe.each([
  ['with every hash signed', manifestLine(log)],
  ['between waypoints', manifestLine(log, { waypoints: [] })],
])('%s', (_, manifest) => {
  it.each([
    ['nothing', log, 'valid'],
    ['its data', withSixth(evil), 'changed 6'],
    ['its data and its hashes', withSixth((event) => sealed(evil(event))), 'changed 6'],
    ['its actor', withSixth((event) => ({ ...event, actor: { ...actor, id: 'ann' } })), 'changed 6'],
    ['its number', withSixth((event) => ({ ...event, seq: 60 })), 'changed 6'],
    ['its number, to that of the one before', withSixth((event) => ({ ...event, seq: 5 })), 'changed 6'],
    ['a member that no hash covers', withSixth((event) => ({ ...event, note: 'approved' })), 'changed 6'],
    ['a member given twice', withSixth((event) => `{"data":"ls",${JSON.stringify(event).slice(1)}`), 'changed 6'],
    ['half a surrogate pair', withSixth((event) => ({ ...event, data: '\uD800' })), 'changed 6'],
    ['half a line', withSixth((event) => JSON.stringify(event).slice(0, 50)), 'changed 6'],
    ['data without its salt', withSixth((event) => ({ ...evil(event), salt: null })), 'changed 6'],
    ['an erasure of its own', withSixth(erased), 'erased 6'],
    ['an erasure next to a recorded one', log.with(4, erased(log[4])), 'erased 5'],
    ['the first removed', log.slice(1), 'removed 1'],
    ['two removed', log.toSpliced(5, 2), 'removed 6'],
    ['neighbours swapped', log.toSpliced(5, 2, log[6], log[5]), 'reordered 6'],
    ['one moved to the end', [...log.toSpliced(5, 1), log[5]], 'reordered 6'],
    ['one repeated', log.toSpliced(6, 0, log[5]), 'added 6'],
    ['a later one copied ahead', log.toSpliced(5, 0, log[8]), 'added 9'],
    ['a forged one that links', log.toSpliced(5, 0, sealed(evil(log[5]))), 'added 6'],
    ['a line of prose', log.toSpliced(5, 0, 'all is well'), 'added 6'],
    ['one appended', chained([...log, eventOf(13)]), 'added 13'],
    ['the end cut off', log.slice(0, 9), 'cut_off 10'],
    ['the end cut off within a line', [...log.slice(0, 9), JSON.stringify(log[9]).slice(0, 50)], 'cut_off 10'],
    ['every event cut off', [], 'cut_off 1'],
  ])('a change of %s', async (_, events, wanted) => {
    expect(await verdictOn(events, manifest)).toBe(wanted);
  });
});

it('places a change that was covered up by hashing the rest again', async () => {
  const rewritten = chained(withSixth(evil));
  expect(await verdictOn(rewritten)).toBe('changed 6');
  const sparse = manifestLine(log, { waypoints: [log[3], log[7]].map(({ seq, hash }) => ({ seq, hash })) });
  expect(await verifyExport([sparse, ...linesOf(rewritten)])).toMatchObject({
    fault: { seq: 5, message: expect.stringContaining('events 5 to 8') },
  });
});

it('accounts for an erasure that lies beyond the range', async () => {
  const range = log.slice(1, 8);
  expect(await verdictOn(range, manifestLine(range, { later_erasures: [log[11]] }))).toBe('valid');
  expect(await verdictOn(range, manifestLine(range))).toBe('erased 3');
});

it('holds the manifest to its signature, and the signature to the key', async () => {
  const shortened = log.slice(0, 2);
  const resigned = manifestLine(shortened, {}, generateKeyPairSync('ed25519'));
  expect(await verdictOn(log.slice(0, 11), manifestLine(log).replace('"last_seq":12', '"last_seq":11'))).toBe(
    'signature',
  );
  expect(await verdictOn(shortened, resigned)).toBe('signature');
  expect(await verifyExport([resigned, ...linesOf(shortened)])).toMatchObject({ valid: true });
});

it.each([
  [[], 'The file is empty'],
  [linesOf(log), 'removed or moved'],
  [['seq,id,at'], 'not a jsonl export'],
  [[manifestLine(log, { version: 2 })], 'a newer Gatehouse'],
])('says why a file has no manifest', async (lines, message) => {
  expect(await verifyExport(lines)).toMatchObject({
    fault: { kind: 'manifest', message: expect.stringContaining(message) },
  });
});

it('reads a file that was saved with other spacing, escapes or order of members', async () => {
  const respelled = log.map((event) =>
    JSON.stringify(Object.fromEntries(Object.entries(event).reverse()), null, 1)
      .replaceAll('\n', '')
      .replaceAll('é', '\\u00e9'),
  );
  expect(await verdictOn(['', ...respelled, ' '])).toBe('valid');
});

it('notices any one character that is changed', async () => {
  const text = [manifestLine(log), ...linesOf(log)].join('\n');
  const flipped = fc.asyncProperty(
    fc.nat(text.length - 1),
    fc.constantFrom(...'07af",:}x'.split('')),
    async (place, character) => {
      fc.pre(text[place] !== character);
      const result = await verifyExport(
        (text.slice(0, place) + character + text.slice(place + 1)).split('\n'),
        publicKey,
      );
      expect(result.valid).toBe(false);
    },
  );
  await fc.assert(flipped, { seed: 7, numRuns: 500 });
});

it('reads a public key however it is spelled, and nothing else', () => {
  const pem = keys.publicKey.export({ type: 'spki', format: 'pem' }).toString();
  const bytes = Buffer.from(publicKey, 'hex');
  for (const text of [
    ` ${publicKey.toUpperCase()}\r\n`,
    bytes.toString('base64'),
    bytes.toString('base64url'),
    pem,
    JSON.stringify({ public_key: publicKey }),
  ]) {
    expect(readPublicKey(text)).toBe(publicKey);
  }
  const otherCurve = generateKeyPairSync('x25519').publicKey.export({ type: 'spki', format: 'pem' }).toString();
  for (const text of ['', 'key.pem', '{', publicKey.slice(2), otherCurve]) expect(readPublicKey(text)).toBeUndefined();
});
