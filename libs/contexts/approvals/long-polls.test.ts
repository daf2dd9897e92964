import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { PubSub } from '#platform';
import { LongPolls } from './long-polls.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Its database only counts the transactions, and finds every approval still pending. */
function emptyRoom() {
  const directory = vi.fn(async () => []);
  const meter = { createObservableGauge: () => ({ addCallback() {} }) };
  const room = new LongPolls({ directory } as never, { listen() {} } as never, new PubSub(), { meter } as never);
  return { room, directory };
}

test('a full room makes way for another tenant, up to an equal share', async () => {
  const { room } = emptyRoom();
  const fill = (tenant: string, count: number) =>
    Array.from({ length: count }, (_, n) => room.enter(tenant, `${tenant}${n}`, 60));
  const [oldest] = fill('greedy', 20_000);
  expect(() => fill('greedy', 1)).toThrow('Too many long polls');

  const [other] = fill('other', 10_000);
  await oldest.over;
  for (const tenant of ['greedy', 'other']) expect(() => fill(tenant, 1)).toThrow('Too many long polls');
  other.leave();
  other.leave();
  expect(fill('other', 1)).toHaveLength(1);
  expect(() => fill('other', 1)).toThrow('Too many long polls');
});

test('all tenants share one query twice a second, and an empty room makes none', async () => {
  const { room, directory } = emptyRoom();
  const waits = Array.from({ length: 300 }, (_, n) => room.enter(`tenant${n}`, `approval${n}`, 60));
  await vi.advanceTimersByTimeAsync(1200);
  expect(directory).toHaveBeenCalledTimes(2);
  for (const wait of waits) wait.leave();
  await vi.advanceTimersByTimeAsync(5000);
  expect(directory).toHaveBeenCalledTimes(2);
});
