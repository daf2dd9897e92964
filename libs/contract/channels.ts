/** Where approvals are sent: Slack, Telegram, or a Standard Webhooks endpoint. */
import { z } from 'zod';
import { Time } from './lists.js';
import { FleetName, Groups, Name } from './tenancy.js';

const Approvers = z
  .record(z.string().regex(/^[\w-]{1,64}$/, 'expected a user id, not a display name'), Name)
  .refine((approvers) => Object.keys(approvers).length > 0, 'name at least one approver')
  .describe("Who may answer: the platform's user id, to the name that the log and `requested_by` use.");

const Token = z
  .string()
  .trim()
  .regex(/^[\w:.-]{8,512}$/, 'expected the token alone');

const common = {
  name: Name,
  fleet: FleetName.nullish().describe("Only this fleet's approvals."),
  groups: Groups.optional().describe(
    "Only approvals that these groups may answer, and its approvers count as their members. For the organisation's admins.",
  ),
};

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
  groups: z.array(z.string()),
  created_at: Time,
  state: z
    .enum(['untested', 'working', 'failing', 'disabled'])
    .describe('By the latest attempt to deliver, a test included.'),
  last_error: z.string().nullable().describe('Why the latest attempt failed, if it did. It may yet be retried.'),
  failing_since: Time.nullable().describe('Since when attempts have failed in that way.'),
  last_success_at: Time.nullable(),
  disabled: z.boolean().describe('The endpoint answered 410 Gone, and is sent no approval until it is enabled.'),
});
export type Channel = z.infer<typeof Channel>;

export const ChannelTest = z.object({
  delivered: z.boolean(),
  error: z.string().nullable(),
  channel: Channel,
});
export type ChannelTest = z.infer<typeof ChannelTest>;

export const CreatedChannel = Channel.extend({
  secret: z.string().optional().describe("A webhook's signing secret. Shown once."),
  callback_url: z.string().optional().describe("For Slack: the app's interactivity request URL."),
});
export type CreatedChannel = z.infer<typeof CreatedChannel>;
