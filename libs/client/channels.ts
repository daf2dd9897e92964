/** Where approvals are sent. */
import type { Channel, ChannelTest, CreatedChannel, NewChannel, Page } from '#contract';
import { path, type Http } from './http.js';

/** A test waits for the endpoint, which may hang. */
const timeout = 60_000;

export const channelsApi = (http: Http) => ({
  channels: {
    list: () => http.json<Page<Channel>>('GET', '/v1/channels'),
    create: (channel: NewChannel) => http.json<CreatedChannel>('POST', '/v1/channels', { body: channel }),
    /** Resolves also when the message was not `delivered`. */
    test: (id: string) => http.json<ChannelTest>('POST', path`/v1/channels/${id}/test`, { timeout }),
    enable: (id: string) => http.json<Channel>('POST', path`/v1/channels/${id}/enable`),
    remove: (id: string) => http.json<void>('DELETE', path`/v1/channels/${id}`),
  },
});
