import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { PubSub } from '#platform';
import { LongPolls } from './long-polls.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Its database only counts the transactions, and finds every approval still pending. */
function setUp() {
  const reachable = vi.fn(async () => Array.from({ length: 300 }, (_, index) => ({ place: index + 1 })));
  const meter = { createObservableUpDownCounter: () => ({ addCallback() {} }) };
  const polls = new LongPolls({ reachable } as never, { listen() {} } as never, new PubSub(), { meter } as never);
  return { polls, reachable };
}

test('when every slot is taken, another tenant still gets up to an equal share', async () => {
  const { polls } = setUp();
  const fill = (tenant: string, count: number) =>
    Array.from({ length: count }, (_, n) => polls.start(tenant, `${tenant}${n}`, 60));
  const [oldest] = fill('greedy', 20_000);
  expect(() => fill('greedy', 1)).toThrow('Too many long polls');

  const [other] = fill('other', 10_000);
  await oldest.over;
  for (const tenant of ['greedy', 'other']) expect(() => fill(tenant, 1)).toThrow('Too many long polls');
  other.end();
  other.end();
  expect(fill('other', 1)).toHaveLength(1);
  expect(() => fill('other', 1)).toThrow('Too many long polls');
});

test('all tenants share one query twice a second, and none is made while nobody waits', async () => {
  const { polls, reachable } = setUp();
  const waits = Array.from({ length: 300 }, (_, n) => polls.start(`tenant${n}`, `approval${n}`, 60));
  await vi.advanceTimersByTimeAsync(1200);
  expect(reachable).toHaveBeenCalledTimes(2);
  for (const wait of waits) wait.end();
  await vi.advanceTimersByTimeAsync(5000);
  expect(reachable).toHaveBeenCalledTimes(2);
});
