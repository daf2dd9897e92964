/** A proxy on loopback that hands each request to the next replica, so that no two in a row meet the same one. */
import { createServer, request } from 'node:http';
import { pipeline } from 'node:stream';
import { listen } from './ports.js';

export async function startLoadBalancer(replicas: string[]) {
  let turn = 0;
  const server = createServer((incoming, outgoing) => {
    const { method, url: path, headers } = incoming;
    const hangUp = () => outgoing.destroy();
    const forwarded = request(replicas[turn++ % replicas.length], { method, path, headers }, (answer) => {
      outgoing.writeHead(answer.statusCode!, answer.headers);
      pipeline(answer, outgoing, (error) => error && hangUp());
    });
    incoming.pipe(forwarded.on('error', hangUp));
    // A replica must see that the caller of a long poll has left.
    outgoing.on('close', () => outgoing.writableFinished || forwarded.destroy());
  });
  // Clients close idle connections, so that none is closed here just as a request is sent on it.
  server.keepAliveTimeout = 0;
  return {
    url: `http://127.0.0.1:${await listen(server)}`,
    stop: () => server.close().closeAllConnections(),
  };
}
