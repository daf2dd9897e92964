/** Where the log is streamed. */
import type { CreatedSink, NewSink, Page, Sink, SinkChange, SinkTest } from '#contract';
import { path, type Http } from './http.js';

export const sinksApi = (http: Http) => ({
  sinks: {
    list: () => http.json<Page<Sink>>('GET', '/v1/sinks'),
    get: (id: string) => http.json<Sink>('GET', path`/v1/sinks/${id}`),
    create: (sink: NewSink) => http.json<CreatedSink>('POST', '/v1/sinks', { body: sink }),
    /** The cursor stays where it is. */
    update: (id: string, change: SinkChange) => http.json<Sink>('PATCH', path`/v1/sinks/${id}`, { body: change }),
    /** Waits for the receiver, and resolves also when the test was not `delivered`. */
    test: (id: string) => http.json<SinkTest>('POST', path`/v1/sinks/${id}/test`, { timeout: 60_000 }),
    retry: (id: string) => http.json<Sink>('POST', path`/v1/sinks/${id}/retry`),
    remove: (id: string) => http.json<void>('DELETE', path`/v1/sinks/${id}`),
  },
});
