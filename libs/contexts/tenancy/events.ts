/** What happens to a tenant, its fleets and its keys. */
import { z } from 'zod';
import { Key, Labels, Limits } from '#contract';
import { defineEvent } from '#platform';

/** Running replicas of the first release load fleets and keys from this one stream. */
const stream = () => 'access';

/** Its id is the tenant's, which ties the hash chain to the tenant. */
export const tenantCreated = defineEvent(
  'tenant.created',
  z.object({
    name: z.string(),
    /** The ruleset while its policy names none. Absent, it is 1. */
    ruleset: z.int().optional(),
  }),
  // The first release would allow what ruleset 2 stops.
  { stream, format: ({ ruleset }) => (ruleset ? 2 : undefined) },
);

/** The first release would go on as if none of these had happened. */
const onEveryReplica = { changesEpoch: true, format: () => 2 };

export const tenantSuspended = defineEvent('tenant.suspended', z.object({ reason: z.string() }), onEveryReplica);

export const tenantResumed = defineEvent('tenant.resumed', z.object({}), { ...onEveryReplica, restricts: false });

/** `limits` are all that override the installation's defaults from now on. */
export const limitsChanged = defineEvent('tenant.limits_changed', z.object({ limits: Limits }), onEveryReplica);

/** The database lets a log be deleted only if it holds this. */
export const tenantDeleted = defineEvent('tenant.deleted', z.object({}), onEveryReplica);

const OfFleet = z.object({ fleet: z.string() });

export const fleetCreated = defineEvent('fleet.created', OfFleet, { stream });

const Freeze = OfFleet.extend({ by_organisation: z.boolean(), reason: z.string().optional() });
export const fleetFrozen = defineEvent('fleet.frozen', Freeze, { stream, changesEpoch: true });

export const fleetUnfrozen = defineEvent('fleet.unfrozen', OfFleet, { stream, changesEpoch: true, restricts: false });

/** Every key that is confined to the fleet ends with it, without an event of its own. */
export const fleetClosed = defineEvent('fleet.closed', OfFleet, { stream, ...onEveryReplica });

/** `labels` are all that the fleet has from now on. The first release would record decisions without them. */
export const fleetLabelled = defineEvent('fleet.labelled', OfFleet.extend({ labels: Labels }), {
  stream,
  changesEpoch: true,
  format: () => 2,
});

/** Its id is the key's. */
export const keyIssued = defineEvent(
  'key.issued',
  Key.pick({ name: true, role: true, fleet: true, env_type: true, unattended: true, expires_at: true }).extend({
    owner: z.string().optional(),
    labels: Labels.optional(),
    groups: z.array(z.string()).optional(),
    /** A person got it for their own agent. */
    person_id: z.string().optional(),
  }),
  // The first release would drop the owner, the labels and the groups, and does not know what an author may do.
  {
    stream,
    format: ({ role, owner, labels, groups }) => (role === 'author' || owner || labels || groups ? 2 : undefined),
  },
);

const OfKey = Key.pick({ name: true, fleet: true }).extend({ key_id: z.string() });

export const keyRevoked = defineEvent('key.revoked', OfKey, { stream, restricts: true });

const RefusalCause = z.enum(['unknown', 'revoked', 'expired']);
export type RefusalCause = z.infer<typeof RefusalCause>;

/** A caller that has already hung up has no `address`. */
export const keyRefused = defineEvent(
  'key.refused',
  OfKey.partial({ key_id: true, name: true }).extend({ cause: RefusalCause, address: z.string().optional() }),
);

export const signInStarted = defineEvent('sign_in.started', Key.pick({ fleet: true }));

export const signInEnded = defineEvent('sign_in.ended', Key.pick({ fleet: true }));
