/** Node looks up only about two names at a time, and cannot give one up. So names that were slow last time take turns. */
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';

/** Milliseconds. */
const slow = 1000;

export function withSlowNamesInTurn<Result>(lookUp: (host: string) => Promise<Result>) {
  const slowHosts = new LRUCache<string, true>({ max: 10_000 });
  const inTurn = pLimit(1);
  function timed(host: string): Promise<Result> {
    const started = performance.now();
    return lookUp(host).finally(() =>
      performance.now() - started < slow ? slowHosts.delete(host) : slowHosts.set(host, true),
    );
  }
  return (host: string): Promise<Result> => (slowHosts.has(host) ? inTurn(timed, host) : timed(host));
}
