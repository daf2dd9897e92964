/** A worker has no API, so it offers `/metrics` and `/healthz` on a port of its own. */
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { Telemetry } from '#telemetry';

export async function serveMetrics(telemetry: Telemetry, host: string, port: number): Promise<Server> {
  const server = createServer((request, response) => {
    if (request.url !== '/metrics') return void response.writeHead(request.url === '/healthz' ? 200 : 404).end();
    telemetry.scrape().then(
      (text) => response.writeHead(200, { 'content-type': 'text/plain; version=0.0.4' }).end(text),
      () => response.writeHead(500).end(),
    );
  });
  await once(server.listen(port, host), 'listening');
  return server;
}
