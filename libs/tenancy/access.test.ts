import { expect, test } from 'vitest';
import { after, given, start } from '../../test/support/given.js';
import { access } from './access.js';
import { fleetCreated, fleetFrozen, keyIssued, keyRevoked, type KeyTerms } from './events.js';

const organisation = { fleet: null };
const team = { fleet: 'web' };
const web = fleetCreated({ fleet: 'web' });
const terms = (more: Partial<KeyTerms> = {}): KeyTerms => ({
  name: 'ann',
  role: 'admin',
  fleet: null,
  env_type: 'local',
  unattended: false,
  expires_at: null,
  ...more,
});

test('fleets differ by more than letter case', () => {
  expect(() => given(access, web).when({ type: 'create-fleet', fleet: 'Web', by: organisation })).toThrow(
    'already exists',
  );
});

test("a fleet's admin lifts its own freeze, but not the organisation's", () => {
  const own = fleetFrozen({ fleet: 'web', by_organisation: false });
  expect(given(access, web, own).when({ type: 'unfreeze', fleet: 'web', by: team })).toMatchObject([
    { type: 'fleet.unfrozen' },
  ]);
  const [imposed] = given(access, web, own).when({ type: 'freeze', fleet: 'web', by: organisation });
  expect(given(access, web, imposed).when({ type: 'freeze', fleet: 'web', by: team })).toEqual([]);
  expect(() => given(access, web, own, imposed).when({ type: 'unfreeze', fleet: 'web', by: team })).toThrow(
    'organisation froze',
  );
});

test("a fleet's admin issues and revokes only that fleet's keys", () => {
  const { when } = given(access, web, keyIssued(terms(), 'root'));
  expect(when({ type: 'issue-key', id: 'k', terms: terms({ fleet: 'web' }), by: team, now: start })).toHaveLength(1);
  expect(() => when({ type: 'issue-key', id: 'k', terms: terms(), by: team, now: start })).toThrow('"web" alone');
  expect(() => when({ type: 'revoke-key', id: 'root', by: team, now: start })).toThrow('no such key');
});

test('the last admin key that works cannot be revoked', () => {
  const keys = [keyIssued(terms(), 'a'), keyIssued(terms({ expires_at: after(60).toISOString() }), 'b')];
  const revoke = (now: Date) => ({ type: 'revoke-key', id: 'a', by: organisation, now }) as const;
  expect(given(access, ...keys).when(revoke(start))).toMatchObject([{ type: 'key.revoked', raisesEpoch: true }]);
  expect(() => given(access, ...keys).when(revoke(after(61)))).toThrow('last admin key');
  expect(() =>
    given(access, ...keys, keyRevoked({ key_id: 'b', name: 'ann', fleet: null })).when(revoke(start)),
  ).toThrow('last admin key');
});
