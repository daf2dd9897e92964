/** A server on loopback that answers as a test tells it to, in the place of a broken Gatehouse or an outside service. */
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { listen } from '../ports.js';

export interface Seen {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export type Responder = (response: ServerResponse, request: Seen, count: number) => unknown;

export const respondWith =
  (status: number, body: unknown, headers = {}): Responder =>
  (response) =>
    response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));

export async function startStubServer(respond: Responder) {
  const seen: Seen[] = [];
  const server = createServer((request, response) => {
    void text(request).then(
      (body) => {
        seen.push({ path: request.url!, headers: request.headers, body });
        return respond(response, seen.at(-1)!, seen.length);
      },
      () => {},
    );
  });
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${await listen(server)}`, key: 'any-key', seen, close };
}
