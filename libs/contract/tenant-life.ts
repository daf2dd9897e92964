/** What the operator sets for a tenant: its suspension and its limits. */
import { z } from 'zod';
import { Time } from './lists.js';
import { Tenant } from './tenancy.js';

export const NewSuspension = z.strictObject({
  reason: z.string().trim().min(1).max(1000).describe("Everybody who holds one of the tenant's keys is told it."),
});
export type NewSuspension = z.infer<typeof NewSuspension>;

export const Suspension = z.object({ reason: z.string(), suspended_at: Time });
export type Suspension = z.infer<typeof Suspension>;

const limitsOf = <Value extends z.ZodType>(value: Value) => ({
  tenant_rate: value.describe('Requests a second on each replica, of all its keys together.'),
  key_rate: value.describe('Requests a second on each replica, of one key.'),
  max_fleets: value.describe('Fleets that are not closed.'),
  max_keys: value.describe("Issued keys that work. Sign-ins and workloads' keys do not count."),
});

const limit = z.int().min(1).max(1_000_000_000);

/** One that is absent is the installation's default. */
export const Limits = z.object(limitsOf(limit.optional()));
export type Limits = z.infer<typeof Limits>;

export const LimitsChange = z
  .strictObject(limitsOf(limit.nullish()))
  .describe("A limit that is left out stays as it is, and null restores the installation's default.");
export type LimitsChange = z.infer<typeof LimitsChange>;

export const LimitsInForce = z.object({
  ...limitsOf(z.int()),
  max_fleets: z.int().nullable().describe('Null for no limit.'),
  max_keys: z.int().nullable().describe('Null for no limit.'),
  fleets: z.int().describe('How many count against `max_fleets`.'),
  keys: z.int().describe('How many count against `max_keys`.'),
});
export type LimitsInForce = z.infer<typeof LimitsInForce>;

export const ManagedTenant = Tenant.extend({
  state: z.enum(['active', 'suspended', 'deleting']),
  suspension: Suspension.optional(),
  limits: Limits.describe("Those that override the installation's defaults."),
});
export type ManagedTenant = z.infer<typeof ManagedTenant>;
