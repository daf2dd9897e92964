/** Stands between Gatehouse and Postgres, and can cut a connection after a commit has gone in and before its answer is out. */
import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';

export async function startCuttingProxy(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const port = Number(url.port);
  const state = { cutsLeft: 0, commits: 0 };
  const server = createServer({ noDelay: true }, (client) => {
    const postgres = connect({ host: '127.0.0.1', port, noDelay: true });
    const cut = () => [client, postgres].forEach((socket) => socket.destroy());
    let doomed = false;
    client.on('data', (bytes) => {
      const commits = bytes.includes('append_events') || bytes.includes('commit\0');
      if (commits && !doomed && state.cutsLeft > 0 && ++state.commits % 3 === 0) {
        doomed = true;
        state.cutsLeft--;
      }
      postgres.write(bytes);
    });
    postgres.on('data', (bytes) => (doomed ? cut() : client.write(bytes)));
    for (const socket of [client, postgres]) socket.on('error', cut).on('close', cut);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url.port = String((server.address() as AddressInfo).port);
  return Object.assign(state, { url: url.href, close: () => server.close() });
}
