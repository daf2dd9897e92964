/** Tells an outage from an answer. */
import { TimedOut, withTimeout } from '../timeouts.js';
import type { Incoming, Outgoing, Transport } from '../transport.js';
import { isUnexpired, serverTime, type Held } from './store.js';

export interface Outage {
  readonly cause: string;
  readonly hasTimedOut?: boolean;
  /** Nothing listens there. */
  readonly isRefused?: boolean;
}

/** A gateway answers so for a server that is down, and the server for a database that is. A 500 is the server's own answer. */
const firstOutageStatus = 502;

const outageOf = ({ message, code }: NodeJS.ErrnoException): Outage => ({
  cause: message.replace(/\.$/, ''),
  isRefused: code === 'ECONNREFUSED',
});

/** Rejects only if its caller aborts. A quick failure gets a second try, as one replica may just have stopped. */
export function reach(server: Transport, url: string, request: Outgoing, held: Held): Promise<Incoming | Outage> {
  const patience = isUnexpired(held) ? held.timeout * 1000 : Infinity;
  // A server that was only paused must not log a request that has since been decided offline.
  const timed = { ...request.headers, 'gatehouse-deadline': String(serverTime(held) + patience) };
  return withTimeout(patience, request.signal, async (signal) => {
    const attempt = (headers: Outgoing['headers']): Promise<Incoming | Outage> =>
      server(url, { ...request, headers, signal }).then(
        (reply) => (reply.status >= firstOutageStatus ? { cause: `it answered ${reply.status}` } : reply),
        (error: unknown) => {
          if (!signal.aborted) return outageOf(error as NodeJS.ErrnoException);
          if (signal.reason instanceof TimedOut) return { cause: signal.reason.message, hasTimedOut: true };
          throw error;
        },
      );
    const first = await attempt(timed);
    if ('cause' in first) return first.hasTimedOut || first.isRefused ? first : attempt(timed);
    // To be told in time that it was too late means that a clock has been set since the bundle came.
    return first.status === 408 ? attempt(request.headers) : first;
  });
}
