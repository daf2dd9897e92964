/** Stands between Gatehouse and Postgres, to count statements, hold one back, or cut a connection in mid-commit. */
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { listen } from '../support/ports.js';

/** The watches for a failover and for a new root key, and the opening of a connection, which those may cause. */
const watchesServer = /database_state|root_key|pg_postmaster_start_time|application_name/;

/**
 * Passes on what a connection sends, except that and the transactions that note when agents last asked: timers start those,
 * at any moment. A `begin`, and the lock on the tenant, are passed on with the next statement, which shows what the transaction is for.
 */
function withoutWriteBehind(note: (statement: string) => void) {
  let opening: string[] = [];
  let writingBehind = false;
  return (statement: string) => {
    if (watchesServer.test(statement)) return;
    if (/begin;|for key share/.test(statement)) return void opening.push(statement);
    if (opening.length > 0) writingBehind = statement.includes('insert into "last_requests"');
    if (!writingBehind) [...opening, statement].forEach(note);
    if (/(commit|rollback)\0/.test(statement)) writingBehind = false;
    opening = [];
  };
}

export async function startDatabaseProxy(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const { hostname: host, port } = url;
  const state = { cutsLeft: 0, commits: 0, sent: undefined as string[] | undefined };
  const holds = new Map<string, (release: () => Promise<unknown>) => void>();

  const server = createServer({ noDelay: true }, (client) => {
    const postgres = connect({ host, port: Number(port || 5432), noDelay: true });
    let doomed = false;
    let silent = false;
    const cut = () => silent || [client, postgres].forEach((socket) => socket.destroy());
    const note = withoutWriteBehind((statement) => state.sent?.push(statement));
    client.on('data', (bytes) => {
      if (silent) return;
      note(bytes.toString());
      const held = [...holds.keys()].find((text) => bytes.includes(text));
      if (held) {
        silent = true;
        holds.get(held)!(() => once(postgres.end(bytes), 'close'));
        return void holds.delete(held);
      }
      const commits = bytes.includes('append_events') || bytes.includes('commit\0');
      if (commits && !doomed && state.cutsLeft > 0 && ++state.commits % 3 === 0) {
        doomed = true;
        state.cutsLeft--;
      }
      postgres.write(bytes);
    });
    postgres.on('data', (bytes) => silent || (doomed ? cut() : client.write(bytes)));
    for (const socket of [client, postgres]) socket.on('error', cut).on('close', cut);
  });
  url.host = `127.0.0.1:${await listen(server)}`;

  return Object.assign(state, {
    url: url.href,
    close: () => server.close(),

    /** The next connection to send `text` falls silent and stays open. Resolves with a way to deliver it late. */
    hold: (text: string) => new Promise<() => Promise<unknown>>((resolve) => holds.set(text, resolve)),

    /** What requests sent to Postgres during `work`, one item a write. */
    async record(work: () => Promise<unknown>) {
      const sent = (state.sent = [] as string[]);
      await work().finally(() => (state.sent = undefined));
      return sent;
    },
  });
}
