/** What happens to a channel, and to the messages sent through it. No token and no request's text is in any of it. */
import { z } from 'zod';
import { ApprovalStatus, Channel } from '#contract';
import { defineEvent } from '#platform';

/** Its id is the channel's. */
export const channelCreated = defineEvent(
  'channel.created',
  Channel.pick({ kind: true, name: true, fleet: true, target: true, approvers: true }).extend({
    groups: z.array(z.string()).optional(),
  }),
  // The first release would send it every approval.
  { format: ({ groups }) => groups && 2 },
);

const OfChannel = z.object({ channel_id: z.string(), fleet: z.string().nullable() });
const Failure = OfChannel.extend({ error: z.string() });

/** A chat's approvers can answer for as long as its channel is there. */
export const channelRemoved = defineEvent('channel.removed', OfChannel, { restricts: true });

export const channelDisabled = defineEvent('channel.disabled', OfChannel);

export const channelEnabled = defineEvent('channel.enabled', OfChannel);

/** Prefixes of a channel's id. The newest event of each stream dates its health. */
export const streams = { successes: 'channel-successes:', failures: 'channel-failures:' } as const;

/** An attempt failed, and the one before it did not, or failed in another way. */
export const channelFailing = defineEvent('channel.failing', Failure, {
  stream: ({ channel_id }) => streams.failures + channel_id,
});

export const testSent = defineEvent('channel.test_sent', OfChannel, {
  stream: ({ channel_id }) => streams.successes + channel_id,
});

export const testFailed = defineEvent('channel.test_failed', Failure);

export const channelMoved = defineEvent('channel.moved', OfChannel.extend({ target: z.string() }));

const Delivery = OfChannel.extend({ approval_id: z.string() });
export type Delivery = z.infer<typeof Delivery>;

/** `message` is the platform's name for what was sent, by which it is later updated. It showed so many `answers`. */
const Sent = Delivery.extend({ showed: ApprovalStatus, message: z.string(), answers: z.int().optional() });
export const notificationSent = defineEvent('notification.sent', Sent, {
  stream: ({ channel_id }) => streams.successes + channel_id,
});

/** It was given up. One that was not `attempted` says nothing about the channel. */
const Failed = Delivery.extend({ error: z.string(), attempted: z.literal(false).optional() });
export const notificationFailed = defineEvent('notification.failed', Failed);

/** A channel was not sent this approval: it is for other groups, or with no `cause` it duplicates another. */
const Withheld = Delivery.extend({ cause: z.literal('groups').optional() });
export const notificationWithheld = defineEvent('notification.withheld', Withheld);

const Alert = OfChannel.extend({ discrepancy_id: z.string() });
export type Alert = z.infer<typeof Alert>;

export const alertSent = defineEvent('notification.alert_sent', Alert, {
  stream: ({ channel_id }) => streams.successes + channel_id,
});

/** It was given up with an `error`, or held back because the chat has had many like it. */
export const alertDropped = defineEvent('notification.alert_dropped', Alert.extend({ error: z.string().optional() }));

/** Somebody who is not a named approver pressed a button. */
const Click = z.object({ approval_id: z.string(), fleet: z.string() });
export const clickRefused = defineEvent('notification.click_refused', Click);
