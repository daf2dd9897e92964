import { expect, test } from 'vitest';
import { given } from '../../../test/support/given.js';
import { fleets } from './fleet-aggregate.js';
import { fleetCreated, fleetFrozen } from './events.js';

const organisation = { fleet: null };
const team = { fleet: 'web' };
const web = fleetCreated({ fleet: 'web' });

test('fleets differ by more than letter case', () => {
  expect(() => given(fleets, web).when({ type: 'create-fleet', fleet: 'Web', by: organisation })).toThrow(
    'already exists',
  );
});

test("a fleet's admin lifts its own freeze, but not the organisation's", () => {
  const own = fleetFrozen({ fleet: 'web', by_organisation: false });
  expect(given(fleets, web, own).when({ type: 'unfreeze', fleet: 'web', by: team })).toMatchObject([
    { type: 'fleet.unfrozen' },
  ]);
  const [imposed] = given(fleets, web, own).when({ type: 'freeze', fleet: 'web', by: organisation });
  expect(given(fleets, web, imposed).when({ type: 'freeze', fleet: 'web', by: team })).toEqual([]);
  expect(() => given(fleets, web, own, imposed).when({ type: 'unfreeze', fleet: 'web', by: team })).toThrow(
    'organisation froze',
  );
});
