/** Tenants, fleets and keys. */
import { z } from 'zod';
import { Labels } from './labels.js';
import { Time } from './lists.js';
import { remark } from './remark.js';
import { EnvType } from './requests.js';
import { StoredTime } from './stored-time.js';

/** The roles that a key is issued with. */
export const roles = ['admin', 'approver', 'auditor', 'author', 'agent'] as const;
/** A `developer` has signed in, and may get keys for their own agents. */
export const Role = z.enum([...roles, 'developer']);
export type Role = z.infer<typeof Role>;

const oneLine = (longest: number) =>
  z
    .string()
    .trim()
    .min(1)
    .max(longest)
    .regex(/^[^\p{Cc}\p{Cs}\p{Bidi_Control}]*$/u, 'a name holds no control characters');

export const Name = oneLine(128);
export const Group = oneLine(256);
export const Groups = z.array(Group).max(100);

export const FleetName = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,62}$/, 'expected up to 63 letters, digits, dots, dashes or underscores');

export const NewTenant = z.strictObject({ name: Name });
export type NewTenant = z.infer<typeof NewTenant>;

export const Tenant = z.object({ id: z.string(), name: z.string(), created_at: Time });
export type Tenant = z.infer<typeof Tenant>;

export const CreatedTenant = Tenant.extend({ admin_key: z.string().describe('Shown once.') });
export type CreatedTenant = z.infer<typeof CreatedTenant>;

export const NewFleet = z.strictObject({ name: FleetName });
export type NewFleet = z.infer<typeof NewFleet>;

export const FleetChange = z.strictObject({ labels: Labels.describe("They replace all of the fleet's labels.") });
export type FleetChange = z.infer<typeof FleetChange>;

export const Freeze = z.strictObject({ reason: remark(1000) });
export type Freeze = z.infer<typeof Freeze>;

export const StandingFreeze = z.object({
  fleet: z.string(),
  frozen_by: z.string(),
  frozen_at: Time,
  by_organisation: z.boolean().describe("Only one of the organisation's admins can lift it."),
  reason: z.string().nullable(),
});
export type StandingFreeze = z.infer<typeof StandingFreeze>;

export const Fleet = z.object({
  name: z.string(),
  labels: Labels.describe("They win over its keys' labels."),
  frozen: z.boolean(),
  freeze: StandingFreeze.optional(),
  created_at: Time,
  closed_at: Time.optional(),
});
export type Fleet = z.infer<typeof Fleet>;

export const FleetsQuery = z.object({
  include: z.enum(['closed']).optional().describe('Also list the closed fleets.'),
});
export type FleetsQuery = z.infer<typeof FleetsQuery>;

export const NewKey = z.strictObject({
  name: Name.describe('The person or agent. It outlives a rotation.'),
  role: Role.describe('Any but `developer`.'),
  fleet: FleetName.nullish().describe('Confines the key to one fleet. An agent is in `default` unless named.'),
  env_type: EnvType.optional().describe('The most isolation that the agent may claim.'),
  unattended: z.boolean().optional(),
  owner: Name.nullish().describe('Who answers for the agent. Conditions read it as `agent.owner`.'),
  labels: Labels.optional().describe("Conditions read them as `agent.labels`. The fleet's labels win over these."),
  groups: Groups.optional().describe("For a rule's `approval.by`. Only the organisation's admins may set them."),
  expires_at: StoredTime.nullish(),
});
export type NewKey = z.infer<typeof NewKey>;

export const Key = z.object({
  id: z.string(),
  name: z.string(),
  role: Role,
  fleet: z.string().nullable(),
  env_type: EnvType,
  unattended: z.boolean(),
  owner: z.string().nullable(),
  labels: Labels,
  groups: z.array(z.string()),
  roles: z.array(Role).optional().describe('For a sign-in: all of its roles, of which `role` is the first.'),
  person_id: z.string().optional().describe('Whose sign-in it is, or who got it for their own agent.'),
  workload_id: z.string().optional().describe('The workload rule under which a token was exchanged for it.'),
  issued_by: z.string().optional().describe('In the list of keys: who issued it.'),
  created_at: Time,
  expires_at: Time.nullable(),
  revoked_at: Time.nullable(),
  refused_at: Time.optional().describe('When it was last tried after it had ended, to within an hour.'),
});
export type Key = z.infer<typeof Key>;

export const IssuedKey = Key.extend({ key: z.string().describe('Shown once.') });
export type IssuedKey = z.infer<typeof IssuedKey>;

export const Identity = z.object({
  tenant: Tenant,
  key: Key,
  separation_of_duties: z.boolean(),
  person: z
    .object({
      fleets: z.array(z.string().nullable()).describe('What they may sign in to. Null is the whole organisation.'),
      agent_fleets: z.array(z.string()).describe('Where they may get keys for their own agents.'),
    })
    .optional()
    .describe("For a sign-in through the organisation's provider."),
  csrf_token: z.string().optional().describe('For a sign-in: send it as `X-CSRF-Token` with every change.'),
});
export type Identity = z.infer<typeof Identity>;
