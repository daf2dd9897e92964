/** People who sign in through their organisation's provider, and the inventory of agents. */
import { z } from 'zod';
import { ShortLivedKey, span } from './identity.js';
import { Labels } from './labels.js';
import { PageQuery, Time } from './lists.js';
import { FleetName, Role } from './tenancy.js';

export const Person = z.object({
  id: z.string().describe('It follows from the issuer and the subject, and so outlasts a change of name.'),
  name: z.string(),
  issuer: z.string(),
  subject: z.string(),
  groups: z.array(z.string()).describe('As of their latest sign-in.'),
  roles: z.array(z.object({ role: Role, fleet: z.string().nullable() })).describe('What those groups give now.'),
  signed_in_at: Time,
  access_until: Time.describe(
    "When their own agents' keys stop, unless they sign in again. Past once access has ended.",
  ),
  sign_ins: z.array(z.object({ id: z.string(), fleet: z.string().nullable(), created_at: Time, expires_at: Time })),
  agent_keys: z.int(),
});
export type Person = z.infer<typeof Person>;

export const SignInQuery = z.strictObject({
  tenant: z.guid().optional().describe('Not needed on a server with one tenant.'),
});
export type SignInQuery = z.infer<typeof SignInQuery>;

export const SignInOffer = z.object({
  tenant_id: z.string().nullable().describe('Null unless that tenant has single sign-on.'),
  needs_tenant: z.boolean().describe('The server has several tenants, and none was named.'),
});
export type SignInOffer = z.infer<typeof SignInOffer>;

export const SignInStart = z.strictObject({
  next: z
    .string()
    .max(1000)
    .regex(/^\/(?![/\\])[!-~]*$/, "expected one of the console's paths")
    .default('/'),
  fleet: FleetName.optional().describe('Signs in to this fleet alone.'),
  prompt: z
    .literal('login')
    .optional()
    .describe('The provider asks again who it is, so that another account can be used.'),
});
export type SignInStart = z.infer<typeof SignInStart>;

export const DeviceCode = z.object({
  device_code: z.string().describe('The terminal keeps it secret, and polls with it.'),
  user_code: z.string().describe('The person types it at `verification_uri`.'),
  verification_uri: z.string(),
  expires_in: z.int(),
  interval: z.int().describe('Seconds between polls.'),
});
export type DeviceCode = z.infer<typeof DeviceCode>;

export const DeviceConfirmation = z.strictObject({ user_code: z.string().max(64) });
export type DeviceConfirmation = z.infer<typeof DeviceConfirmation>;

export const DevicePoll = z.strictObject({ device_code: z.string().max(512), fleet: SignInStart.shape.fleet });
export type DevicePoll = z.infer<typeof DevicePoll>;

export const DeviceSignIn = z.object({
  sign_in: ShortLivedKey.nullable().describe('Null until the code is confirmed.'),
});
export type DeviceSignIn = z.infer<typeof DeviceSignIn>;

export const NewOwnKey = z.strictObject({
  machine: z
    .string()
    .trim()
    .regex(/^[\w.-]{1,40}$/, 'expected up to 40 letters, digits, dots, dashes or underscores')
    .describe("The key is named `PERSON/MACHINE`, so that nobody can take another agent's name."),
  fleet: FleetName.optional().describe('By default the first in which the person is a developer.'),
});
export type NewOwnKey = z.infer<typeof NewOwnKey>;

export const InventoryEntry = z.object({
  id: z.string().describe("The key's id, or the workload rule's."),
  kind: z.enum(['key', 'workload']).describe('All the keys of one workload rule are one entry.'),
  name: z.string(),
  fleet: z.string(),
  owner: z.string().nullable(),
  labels: Labels.describe("With the fleet's. For a workload, those of its newest key."),
  created_at: Time.describe('When the key was issued, or the rule made.'),
  expires_at: Time.nullable(),
  live_keys: z.int(),
  last_seen: Time.nullable().describe('Its latest request for a decision, to within half a minute.'),
  host: z.string().nullable().describe("The coding agent or program that asked, on the caller's word."),
  version: z.string().nullable().describe("That of Gatehouse's hook, or else of that program."),
  reported_name: z.string().nullable().describe('The `agent` of that request.'),
  silent: z.boolean().describe('It has asked nothing for `silent_after`.'),
});
export type InventoryEntry = z.infer<typeof InventoryEntry>;

export const InventoryQuery = PageQuery.extend({
  fleet: FleetName.optional(),
  silent: z.enum(['true', 'false']).optional().describe('Only those that are silent, or those that are not.'),
  silent_after: span(1, 3650 * 86_400).default('7d'),
});
export type InventoryQuery = z.infer<typeof InventoryQuery>;
