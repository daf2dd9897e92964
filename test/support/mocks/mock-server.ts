/** A mock of another service, on loopback. */
import { createServer, type IncomingHttpHeaders } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll } from 'vitest';
import { listen } from '../ports.js';

export interface Received {
  path: string;
  headers: IncomingHttpHeaders;
  bytes: Buffer;
  text: string;
  json: any;
}

export interface Reply {
  status?: number;
  headers?: Record<string, string>;
  body?: unknown;
}

type Handler = (request: Received) => Reply | Promise<Reply>;

/** `next` holds replies that go before the handler's, to simulate a fault. */
export function createMockServer(handle: Handler) {
  const mock = { url: '', received: [] as Received[], next: [] as (Reply | 'hang')[] };
  const server = createServer((request, response) => {
    void buffer(request).then(
      async (bytes) => {
        const text = bytes.toString();
        const received = {
          path: request.url!,
          headers: request.headers,
          bytes,
          text,
          json: text.startsWith('{') ? JSON.parse(text) : undefined,
        };
        mock.received.push(received);
        const reply = mock.next.shift() ?? (await handle(received));
        if (reply !== 'hang') response.writeHead(reply.status ?? 200, reply.headers).end(JSON.stringify(reply.body));
      },
      () => {},
    );
  });
  return Object.assign(mock, {
    async listen() {
      mock.url = `http://127.0.0.1:${await listen(server)}`;
    },
    close: () => server.close().closeAllConnections(),
  });
}

/** Listens for the whole file. */
export function useMockServer(handle: Handler = () => ({})) {
  const mock = createMockServer(handle);
  beforeAll(() => mock.listen());
  afterAll(() => mock.close());
  return mock;
}

/** The setting that lets a service call the mocks. */
export const loopback = { GATEHOUSE_WEBHOOK_ALLOWED_RANGES: '127.0.0.1/32 ::1/128' };
