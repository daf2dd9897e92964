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
  // A fleet that is frozen already is frozen again, or its admin would lift the old freeze and never learn of the loss.
  const earlier = new Map((await findFreezes(tx.db, null)).map(({ fleet, reason }) => [fleet, reason]));
  const freezes = (await findFleets(tx.db, null)).map(({ name }) => {
    const before = earlier.has(name)
      ? ` The fleet was already frozen: ${earlier.get(name) ?? 'no reason was given.'}`
      : '';
    return fleetFrozen({ fleet: name, by_organisation: true, reason: reasonOf(data) + before });
  });
  await tx.append(actor, ...freezes);
});
