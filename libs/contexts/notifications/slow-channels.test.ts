import { expect, onTestFinished, test, vi } from 'vitest';
import { SlowChannels } from './slow-channels.js';

test('a channel that hung gets two slots until it is quick again, and no other is held back', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const channels = new SlowChannels();
  const deliver = (id: string, takes: number) =>
    void channels.watch(id, () => new Promise((resolve) => setTimeout(resolve, takes)));

  deliver('hung', 15_000);
  await vi.advanceTimersByTimeAsync(15_000);
  deliver('hung', 15_000);
  expect(channels.isFull('hung')).toBe(false);
  for (const id of ['hung', 'sound', 'sound', 'sound']) deliver(id, 15_000);
  expect([channels.isFull('hung'), channels.isFull('sound')]).toEqual([true, false]);

  deliver('hung', 100);
  await vi.advanceTimersByTimeAsync(100);
  expect(channels.isFull('hung')).toBe(false);
});
