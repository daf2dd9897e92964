import { expect, onTestFinished, test, vi } from 'vitest';
import { withSlowNamesInTurn } from './slow-names.js';

test('names that were slow hold one look-up between them, and no other name waits', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const running = new Set();
  const resolve = withSlowNamesInTurn(async (host) => {
    running.add(host);
    await new Promise((done) => setTimeout(done, host === 'quick' ? 10 : 5000));
    running.delete(host);
  });
  async function startedAtOnce() {
    for (const host of ['dead', 'gone', 'quick']) void resolve(host);
    await vi.advanceTimersByTimeAsync(1);
    const started = [...running];
    await vi.runAllTimersAsync();
    return new Set(started);
  }
  expect(await startedAtOnce()).toEqual(new Set(['dead', 'gone', 'quick']));
  expect(await startedAtOnce()).toEqual(new Set(['dead', 'quick']));
});
