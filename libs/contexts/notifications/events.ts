/** What happens to a channel, and to the messages sent through it. No token and no request's text is in any of it. */
import type { ApprovalStatus, Channel } from '#contract';
import { defineEvent } from '#platform';

/** Its id is the channel's. */
export const channelCreated = defineEvent<Pick<Channel, 'kind' | 'name' | 'fleet' | 'target' | 'approvers'>>(
  'channel.created',
  { version: 1 },
);

interface OfChannel {
  channel_id: string;
  fleet: string | null;
}

export const channelRemoved = defineEvent<OfChannel>('channel.removed', { version: 1 });

export const channelDisabled = defineEvent<OfChannel>('channel.disabled', { version: 1 });

export const channelEnabled = defineEvent<OfChannel>('channel.enabled', { version: 1 });

/** Prefixes of a channel's id. The newest event of each stream dates its health. */
export const streams = { successes: 'channel-successes:', failures: 'channel-failures:' } as const;

/** An attempt failed, and the one before it did not, or failed in another way. */
export const channelFailing = defineEvent<OfChannel & { error: string }>('channel.failing', {
  version: 1,
  stream: ({ channel_id }) => streams.failures + channel_id,
});

export const testSent = defineEvent<OfChannel>('channel.test_sent', {
  version: 1,
  stream: ({ channel_id }) => streams.successes + channel_id,
});

export const testFailed = defineEvent<OfChannel & { error: string }>('channel.test_failed', { version: 1 });

export const channelMoved = defineEvent<OfChannel & Pick<Channel, 'target'>>('channel.moved', { version: 1 });

export interface Delivery extends OfChannel {
  approval_id: string;
}

/** `message` is the platform's name for what was sent, by which it is later updated. */
export const notificationSent = defineEvent<Delivery & { showed: ApprovalStatus; message: string }>(
  'notification.sent',
  { version: 1, stream: ({ channel_id }) => streams.successes + channel_id },
);

/** It was given up. One that was not `attempted` says nothing about the channel. */
export const notificationFailed = defineEvent<Delivery & { error: string; attempted?: false }>('notification.failed', {
  version: 1,
});

/** A chat was not sent this approval, because another speaks for it. */
export const notificationWithheld = defineEvent<Delivery>('notification.withheld', { version: 1 });

/** Somebody who is not a named approver pressed a button. */
export const clickRefused = defineEvent<{ approval_id: string; fleet: string }>('notification.click_refused', {
  version: 1,
});
