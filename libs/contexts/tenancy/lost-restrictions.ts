/** A log that may have lost a restriction would allow what an admin forbade, so its fleets are frozen in the same commit. */
import { eventsLost, on, type Loss } from '#platform';
import { fleetFrozen } from './events.js';
import { findFleets, findFreezes } from './repository.js';

function reasonOf({ last_restriction: last }: Loss): string {
  const what = last
    ? `lost changes in a failover or a restore, the last being ${last.type} at ${last.at}`
    : 'may have lost changes in a failover or a restore';
  return `The database ${what}. Repeat recent publications, freezes and revocations, then unfreeze.`;
}

export const freezeAfterLoss = on(eventsLost, async (tx, { actor, data }) => {
  if (data.lost === 'events') return;
  const held = new Set(
    (await findFreezes(tx.db, null)).flatMap((freeze) => (freeze.by_organisation ? freeze.fleet : [])),
  );
  const fleets = (await findFleets(tx.db, null)).filter(({ name }) => !held.has(name));
  await tx.append(
    actor,
    ...fleets.map(({ name }) => fleetFrozen({ fleet: name, by_organisation: true, reason: reasonOf(data) })),
  );
});
