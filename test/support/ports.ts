/**
 * Ports that a run uses once. Clients go on calling a server that a test has stopped, so a port that the system gave
 * out again would bring their requests to another test's mock.
 */
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer, type Server } from 'node:net';
import { join } from 'node:path';
import { scratchFolder } from './programs.js';

/** Above the ports that browsers refuse, and below those that systems give out. */
const range = [11_000, 32_000] as const;
let ownFolder: string;

/** Listens on loopback, and returns the port. */
export async function listen(server: Server) {
  const claims = process.env.GATEHOUSE_TEST_SCRATCH ?? (ownFolder ??= scratchFolder('ports'));
  for (;;) {
    const port = randomInt(...range);
    try {
      await writeFile(join(claims, `port-${port}`), '', { flag: 'wx' });
      await once(server.listen(port, '127.0.0.1'), 'listening');
      return port;
    } catch (error: any) {
      if (error.code !== 'EEXIST' && error.code !== 'EADDRINUSE') throw error;
    }
  }
}

/** For another program to listen on, or for an address at which nothing answers. */
export async function freePort() {
  const server = createServer();
  const port = await listen(server);
  await once(server.close(), 'close');
  return port;
}
