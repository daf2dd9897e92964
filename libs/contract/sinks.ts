/** Where a tenant's log is streamed: a signed webhook, Splunk's HTTP Event Collector, OTLP logs, or S3. */
import { z } from 'zod';
import { Time } from './lists.js';
import { StoredTime } from './stored-time.js';
import { Name } from './tenancy.js';

export const SinkKind = z.enum(['webhook', 'splunk', 'otlp', 's3']);
export type SinkKind = z.infer<typeof SinkKind>;

export const SinkFormat = z.enum(['events', 'ocsf']);
export type SinkFormat = z.infer<typeof SinkFormat>;

const Url = z.url({ protocol: /^https?$/, error: 'expected an address that starts with https://' }).max(2048);

const Token = z
  .string()
  .trim()
  .regex(/^[!-~]{1,4096}$/, 'expected the token alone, in ASCII and without spaces');

const base64Secret = /^whsec_(?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/;

const SigningSecret = z
  .string()
  .regex(/^[ -~]{8,256}$/, 'expected 8 to 256 ASCII characters')
  .refine((secret) => !secret.startsWith('whsec_') || base64Secret.test(secret), 'expected base64 after whsec_')
  .describe('Signs each request: `whsec_` and a key in base64, or any other text as it is. One is made by default.');

const headerName = /^[A-Za-z0-9][\w-]{0,63}$/;
const reservedHeader =
  /^(?:host|connection|expect|keep-alive|te|trailer|transfer-encoding|upgrade|(?:content|webhook)-.*)$/i;

const Headers = z
  .record(z.string(), z.string().regex(/^[ -~]{1,4096}$/, 'expected one line of ASCII characters'))
  .superRefine((headers, context) => {
    const names = Object.keys(headers);
    if (names.length > 20) context.addIssue('expected at most 20');
    if (names.some((name) => !headerName.test(name))) context.addIssue('expected names such as X-Api-Key');
    const reserved = names.find((name) => headerName.test(name) && reservedHeader.test(name));
    if (reserved) context.addIssue(`Gatehouse sets ${reserved} itself`);
  })
  .describe('Sent with each request, and kept as secret as a token.');

const ObjectLock = z.strictObject({
  mode: z.enum(['governance', 'compliance']),
  days: z.int().min(1).max(36_500).describe('Counted from when a segment is written.'),
});

const splunkOptions = {
  index: z
    .string()
    .regex(/^[\w-]{1,128}$/, 'expected letters, digits, dashes and underscores')
    .nullish()
    .describe("The token's default index if left out."),
  sourcetype: z
    .string()
    .regex(/^[\w:.-]{1,128}$/, 'expected letters, digits, colons, dots, dashes and underscores')
    .nullish()
    .describe('`gatehouse:events` or `gatehouse:ocsf` by default.'),
};

const s3Options = {
  region: z
    .string()
    .regex(/^[a-z0-9-]{1,64}$/, 'expected a region such as eu-west-1')
    .nullish()
    .describe('By default the one in an AWS address, and otherwise `us-east-1`.'),
  object_lock: ObjectLock.nullish().describe('The bucket must have Object Lock enabled.'),
  segment_seconds: z.int().min(1).max(3600).nullish().describe('The pause between segments; 5 by default.'),
};

/** The settings that are no secret, and so are shown and logged. */
export const SinkOptions = z.object({ ...splunkOptions, ...s3Options });
export type SinkOptions = z.infer<typeof SinkOptions>;

const httpSecrets = { token: Token.nullish().describe('Sent as a bearer token.'), headers: Headers.nullish() };
const s3Secrets = { access_key_id: Token, secret_access_key: Token, session_token: Token.nullish() };

const common = {
  url: Url,
  name: Name.optional().describe('Its kind by default.'),
  format: SinkFormat.optional().describe('`events` by default.'),
  start: z
    .union([z.enum(['beginning', 'now']), StoredTime], 'expected beginning, now, or an RFC 3339 time')
    .optional()
    .describe('Where in the log it starts; `beginning` by default.'),
};

export const NewSink = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('webhook'), ...common, ...httpSecrets, secret: SigningSecret.optional() }),
  z.strictObject({ kind: z.literal('splunk'), ...common, ...splunkOptions, token: Token }),
  z.strictObject({ kind: z.literal('otlp'), ...common, ...httpSecrets }),
  z.strictObject({
    kind: z.literal('s3'),
    ...common,
    ...s3Options,
    ...s3Secrets,
    format: z.literal('events', 'a signed segment holds events, so S3 takes no other format').optional(),
  }),
]);
export type NewSink = z.infer<typeof NewSink>;

export const SinkChange = z
  .strictObject({
    name: Name,
    paused: z.boolean().describe('A paused sink keeps its cursor.'),
    url: Url,
    secret: SigningSecret,
    ...httpSecrets,
    ...s3Secrets,
    ...SinkOptions.shape,
  })
  .partial()
  .describe('What is left out stays, and null removes a setting.');
export type SinkChange = z.infer<typeof SinkChange>;

export const SinkFailureCause = z.enum(['address', 'unreachable', 'credentials', 'busy', 'refused', 'internal']);
export type SinkFailureCause = z.infer<typeof SinkFailureCause>;

export const Sink = z.object({
  id: z.string(),
  kind: SinkKind,
  name: z.string(),
  target: z.string().describe("The address's origin, since its path may be a secret. For S3, the whole address."),
  format: SinkFormat,
  options: SinkOptions,
  created_at: Time,
  state: z.enum(['starting', 'working', 'failing', 'paused']),
  delivered_seq: z.int().describe('Its cursor: the next event to send is the one after this.'),
  lag_events: z.int().describe('Events in the log beyond the cursor.'),
  lag_seconds: z.number().describe('The age of the oldest of them, or 0.'),
  last_success_at: Time.nullable(),
  last_error: z.string().nullable().describe('Why the latest attempt failed, if it did.'),
  last_error_cause: SinkFailureCause.nullable(),
  failing_since: Time.nullable(),
  next_attempt_at: Time.nullable().describe('While it is failing.'),
  rejected: z.int().describe('Records that the receiver dropped, or took only without their data.'),
  last_rejection: z.string().nullable(),
  retention_erases_at: Time.nullable().describe(
    'Set when retention is about to erase decisions that it has not taken.',
  ),
});
export type Sink = z.infer<typeof Sink>;

export const CreatedSink = Sink.extend({
  secret: z.string().optional().describe("A webhook's signing secret, if Gatehouse made it. Shown once."),
});
export type CreatedSink = z.infer<typeof CreatedSink>;

export const SinkTest = z.object({ delivered: z.boolean(), error: z.string().nullable() });
export type SinkTest = z.infer<typeof SinkTest>;
