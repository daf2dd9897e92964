import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import type { Spending } from '../processes/messages.js';
import { SupervisorLink } from '../processes/supervisor-link.js';
import { TokenBuckets } from './rate-limit.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Four processes whose messages take 2 ms. */
function server(perSecond: number) {
  const sent: Spending[] = [];
  const links = [0, 1, 2, 3].map((number) => {
    const link: SupervisorLink = new SupervisorLink({ number, processes: 4 }, (message) => {
      sent.push(message as Spending);
      for (const other of links) if (other !== link) setTimeout(() => other.receive(message as Spending), 2);
    });
    return link;
  });
  const buckets = links.map((link) => new TokenBuckets({ max: perSecond, min: 1 - perSecond, perSecond }, 'a', link));
  const admits = (process: number, id = 'key') => {
    const bucket = buckets[process]!.of(id);
    return bucket.tokens >= 1 && bucket.tokens-- > 0;
  };
  /** Each of the processes is sent `burst` requests every `period` milliseconds, for 20 seconds. */
  const admitted = (processes: number[], burst: number, period: number) => {
    let count = 0;
    for (let ms = 0; ms < 20_000; ms += period, vi.advanceTimersByTime(period))
      for (const process of processes) for (let at = 0; at < burst; at++) count += Number(admits(process));
    return count;
  };
  return { sent, links, buckets, admits, admitted };
}

test.each([
  ['one connection', [2], 20, 10],
  ['a flood of every process', [0, 1, 2, 3], 20, 10],
  ['bursts at every process, with pauses to refill', [0, 1, 2, 3], 500, 2000],
])('%s gets the rate of one process', (_, processes, burst, period) => {
  for (const perSecond of [10, 200]) {
    const seconds = server(perSecond).admitted(processes, burst, period) / perSecond;
    expect(seconds).toBeGreaterThan(processes.length > 1 ? 9.5 : 20);
    expect(seconds).toBeLessThanOrEqual(20 + processes.length);
  }
});

test('a client that keeps to the rate is never refused', () => {
  expect(server(200).admitted([0, 1, 2, 3], 1, 20)).toBe(4000);
});

test('keys that are far below their limit cost no message', () => {
  const { admits, sent } = server(20_000);
  for (let key = 0; key < 1000; key++) admits(key % 4, `key ${key}`);
  vi.advanceTimersByTime(1000);
  expect(sent).toEqual([]);
});

test("one key's urgent spending does not discard what another has gathered", () => {
  const { buckets, sent } = server(20_000);
  for (let ms = 0; ms < 50; ms += 5, vi.advanceTimersByTime(5)) {
    buckets[0]!.of('steady').tokens -= 10;
    buckets[0]!.of('costly').tokens -= 1000;
  }
  const total = (key: string) =>
    sent.flatMap(({ taken }) => taken).reduce((sum, [id, tokens]) => sum + (id === key ? tokens : 0), 0);
  expect([total('steady'), total('costly')]).toEqual([expect.closeTo(100), expect.closeTo(10_000)]);
});

test('a process that has stalled is not charged for what has been refilled since', () => {
  const { admits, links } = server(10);
  const spent = (ago: number) =>
    links[0]!.receive({ type: 'spending', limit: 'a', at: Date.now() - ago, taken: [['key', 10]] });
  spent(1500);
  expect(admits(0)).toBe(true);
  spent(5);
  expect(admits(0)).toBe(false);
});
