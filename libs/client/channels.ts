/** Where approvals are sent. */
import type { Channel, CreatedChannel, NewChannel, Page } from '#contract';
import { path, type Http } from './http.js';

export const channelsApi = (http: Http) => ({
  channels: {
    list: () => http.json<Page<Channel>>('GET', '/v1/channels'),
    create: (channel: NewChannel) => http.json<CreatedChannel>('POST', '/v1/channels', { body: channel }),
    remove: (id: string) => http.json<void>('DELETE', path`/v1/channels/${id}`),
  },
});
