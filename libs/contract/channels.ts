/** Where approvals are sent: Slack, Telegram, or a Standard Webhooks endpoint. */
import { z } from 'zod';
import { Time } from './lists.js';
import { FleetName, Name } from './tenancy.js';

const Approvers = z
  .record(z.string().regex(/^[\w-]{1,64}$/, 'expected a user id, not a display name'), Name)
  .refine((approvers) => Object.keys(approvers).length > 0, 'name at least one approver')
  .describe("Who may answer: the platform's user id, to the name that the log and `requested_by` use.");

const Token = z
  .string()
  .trim()
  .regex(/^[\w:.-]{8,512}$/, 'expected the token alone');

const common = { name: Name, fleet: FleetName.nullish().describe("Only this fleet's approvals.") };

export const NewChannel = z.discriminatedUnion('kind', [
  z.strictObject({
    ...common,
    kind: z.literal('slack'),
    channel: Name,
    bot_token: Token,
    signing_secret: Token,
    approvers: Approvers,
  }),
  z.strictObject({
    ...common,
    kind: z.literal('telegram'),
    chat_id: z.union([Name, z.int()]),
    bot_token: Token,
    approvers: Approvers,
  }),
  z.strictObject({ ...common, kind: z.literal('webhook'), url: z.url({ protocol: /^https?$/ }).max(2048) }),
]);
export type NewChannel = z.infer<typeof NewChannel>;

export const Channel = z.object({
  id: z.string(),
  kind: z.enum(['slack', 'telegram', 'webhook']),
  name: z.string(),
  fleet: z.string().nullable(),
  target: z.string().describe("The Slack channel, the Telegram chat, or the webhook's origin."),
  approvers: z.record(z.string(), z.string()),
  created_at: Time,
  last_error: z.string().nullable().describe('Why the latest delivery was given up, if it was.'),
  disabled: z.boolean().describe('The endpoint answered 410 Gone.'),
});
export type Channel = z.infer<typeof Channel>;

export const CreatedChannel = Channel.extend({
  secret: z.string().optional().describe("A webhook's signing secret. Shown once."),
  callback_url: z.string().optional().describe("For Slack: the app's interactivity request URL."),
});
export type CreatedChannel = z.infer<typeof CreatedChannel>;
