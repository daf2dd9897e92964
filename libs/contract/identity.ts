/** A tenant's identity settings: how its people sign in, which workloads it trusts, and whether duties are separated. */
import { z } from 'zod';
import { secondsOf, spanText } from './duration.js';
import { Labels } from './labels.js';
import { EnvType } from './requests.js';
import { FleetName, Group, Name, Role } from './tenancy.js';

export const span = (shortest: number, longest: number) => {
  const error = `expected seconds, or a span such as 15m or 8h, from ${spanText(shortest)} to ${spanText(longest)}`;
  const fits = (seconds = 0) => seconds >= shortest && seconds <= longest;
  return z.union([z.int(), z.string()], { error }).refine((given) => fits(secondsOf(given)), error);
};

const Text = z.string().trim().min(1).max(1024);
const oneOrMore = <Item extends z.ZodType>(item: Item, what: string) =>
  z.union([item, z.array(item).min(1).max(100)], { error: `expected ${what}, or a list of up to 100` });

const inAnyCase = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((given) => (typeof given === 'string' ? given.trim().toLowerCase() : given), schema);

export const RoleMapping = z.strictObject({
  group: Group,
  role: inAnyCase(Role).describe('`agent` is read as `developer`.'),
  fleet: FleetName.nullish().describe("Confines the role to one fleet. A developer's is `default` unless named."),
});
export type RoleMapping = z.infer<typeof RoleMapping>;

export const Provider = z.strictObject({
  issuer: Text.describe('The URL under which `/.well-known/openid-configuration` is found.'),
  client_id: Text,
  groups_claim: oneOrMore(Text, "a claim's name").optional().describe('`groups` by default.'),
  scopes: z
    .array(z.string().regex(/^[!#-[\]-~]{1,256}$/, 'expected one scope'))
    .max(20)
    .optional()
    .describe('Beside `openid`. By default `profile`, `email`, and `groups` if the provider lists it.'),
  roles: z.array(RoleMapping).max(500),
  ttl: span(60, 86_400).optional().describe('How long a sign-in lasts. 8h by default.'),
  access_ttl: span(3600, 90 * 86_400)
    .optional()
    .describe("How long a person's own agents' keys outlast their latest sign-in. 14d by default."),
});
export type Provider = z.infer<typeof Provider>;

export const Workload = z.strictObject({
  name: Name.describe("Its keys' name."),
  issuer: Text,
  audience: Text,
  claims: z
    .record(Text, oneOrMore(z.union([Text, z.int(), z.boolean()]), 'a glob'))
    .describe(
      "A glob for each claim, or a list of them. A dot leads into a nested claim. One must name the workload's owner.",
    ),
  fleet: FleetName,
  jwks: z
    .object({ keys: z.array(z.record(z.string(), z.unknown())).min(1).max(20) })
    .optional()
    .describe("The issuer's public keys, where the server cannot fetch them."),
  labels: Labels.optional().describe("Beside those from the claims. `{NAME}` in a value stands for a claim's value."),
  owner: Name.optional(),
  env_type: inAnyCase(EnvType).optional(),
  unattended: z.boolean().optional(),
  ttl: span(1, 86_400).optional().describe('How long a key lasts. 1h by default.'),
});
export type Workload = z.infer<typeof Workload>;

const told = {
  revision: z.int().describe('Send it as `If-Match` to change only what you have read.'),
  redirect_uri: z.string().describe('Register it with the provider.'),
  warnings: z.array(z.string()),
};

export const IdentitySettings = z.object({
  sign_in: Provider.extend({ confidential: z.boolean().describe('A client secret is stored.') }).optional(),
  workloads: z.array(Workload),
  separation_of_duties: z.boolean(),
  ...told,
});
export type IdentitySettings = z.infer<typeof IdentitySettings>;

/** It takes back, and ignores, what only the answer has, so that settings can be read, edited and sent again. */
export const IdentityChange = z.strictObject({
  sign_in: Provider.extend({
    client_secret: Text.nullish().describe(
      'Never read back. Left out, it is kept while the issuer and client stay. Null removes it.',
    ),
    confidential: z.boolean().optional(),
  }).nullish(),
  workloads: z.array(Workload).max(200).nullish(),
  separation_of_duties: z.boolean().optional(),
  ...z.object(told).partial().shape,
});
export type IdentityChange = z.infer<typeof IdentityChange>;

export const IssuerTest = z.object({
  subject: z.string().describe('`sign_in`, or the name of a workload.'),
  issuer: z.string(),
  error: z.string().nullable().describe('Null if its settings and its keys could be read.'),
});
export type IssuerTest = z.infer<typeof IssuerTest>;

/** Whatever is wrong with it, the answer is 401. The other fields of an OAuth token exchange are ignored. */
export const TokenExchange = z.object({
  subject_token: z.string().max(32_768).catch('').describe("The workload's JWT."),
});
export type TokenExchange = z.infer<typeof TokenExchange>;

export const ShortLivedKey = z.object({
  key: z.string().describe('Shown once.'),
  expires_at: z.iso.datetime(),
  expires_in: z.int().describe('The same in seconds from now, for a caller whose clock may be wrong.'),
});
export type ShortLivedKey = z.infer<typeof ShortLivedKey>;

/** A slash at the end makes no other issuer, or mending one would make everybody another person. */
export const bareIssuer = (issuer = ''): string => issuer.replace(/\/$/, '');
