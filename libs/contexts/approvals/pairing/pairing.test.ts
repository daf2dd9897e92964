import { expect, test } from 'vitest';
import { after, given } from '../../../../test/support/given.js';
import { codeIssued, pairingFailed } from './events.js';
import { pairing } from './pairing.js';

const code = (seconds: number, fleet: string | null = null) =>
  codeIssued({ hash: 'right', fleet, expires_at: after(seconds).toISOString() });
const failures = (count: number, platform = (_: number) => 'slack') =>
  Array.from({ length: count }, (_, n) => pairingFailed({ platform: platform(n), user_id: `u${n}`, fleet: 'web' }));
const redeem = (seconds: number, platform = 'slack') => ({
  hashes: ['under another key', 'right'],
  platform,
  user_id: 'u',
  fleet: 'web',
  now: after(seconds),
});

test('a code works until it expires, and only in its fleet', () => {
  expect(given(pairing, code(600)).when(redeem(599))).toMatchObject([{ type: 'pairing.completed' }]);
  expect(given(pairing, code(600)).when(redeem(600))).toMatchObject([{ type: 'pairing.failed' }]);
  expect(given(pairing, code(600, 'data')).when(redeem(1))).toMatchObject([{ type: 'pairing.failed' }]);
});

test('five wrong codes lock a platform for an hour, against the right code too', () => {
  expect(given(pairing, code(9000), ...failures(4)).when(redeem(1))).toMatchObject([{ type: 'pairing.completed' }]);
  const { when } = given(pairing, code(9000), ...failures(5));
  expect(() => when(redeem(3599))).toThrow('locked');
  expect(when(redeem(1, 'telegram'))).toMatchObject([{ type: 'pairing.completed' }]);
  expect(when(redeem(3600))).toMatchObject([{ type: 'pairing.completed' }]);
});

test('guesses spread over platforms lock them all', () => {
  expect(() => given(pairing, code(9000), ...failures(20, (n) => `p${n}`)).when(redeem(1))).toThrow('locked');
});
