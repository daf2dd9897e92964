import { expect, onTestFinished, test, vi } from 'vitest';
import { Refusal } from '../../libs/contract/index.js';
import { ThreadPool } from '../../libs/platform/threads/thread-pool.js';

function startPool(options = {}) {
  const pool = new ThreadPool<string>({
    module: new URL('thread-tasks.mjs', import.meta.url),
    threads: 1,
    resourceLimits: { maxOldGenerationSizeMb: 64 },
    idleTimeout: 60_000,
    ...options,
  });
  onTestFinished(() => pool.close());
  const started: string[] = [];
  const run = (tenant, task, size = 0) =>
    pool.run(tenant, size, (isColdStart) => (started.push(isColdStart ? `${task} (cold)` : task), task));
  return { run, started };
}

test('tenants take turns at one thread, and a backlog that is too large or too long is refused at once', async () => {
  const { run, started } = startPool({ backlog: { characters: 300, tasks: 3 } });
  const accepted = [run('a', 'a1'), run('a', 'a2'), run('a', 'a3'), run('b', 'b1', 1000), run('c', 'c1')];
  for (const refused of [run('a', 'a4'), run('c', 'c2', 250)])
    await expect(refused).rejects.toMatchObject({ status: 503, members: { retry_after: 1 } });
  const results = await Promise.all(accepted);
  expect(started).toEqual(['a1 (cold)', 'b1', 'c1', 'a2', 'a3']);
  expect(new Set(results.map(({ threadId }) => threadId)).size).toBe(1);
});

test('a refusal keeps its class and its thread; a bug or a full heap fails that task alone, and costs the thread', async () => {
  const { run, started } = startPool();
  const tasks = ['refuse', 'throw', 'fill the heap', 'next'];
  const [refusal, bug, fullHeap, next] = await Promise.all(
    tasks.map((task) => run(task, task).catch((error) => error)),
  );
  expect(refusal).toBeInstanceOf(Refusal);
  expect(refusal).toMatchObject({ status: 429, message: 'Not now.', members: { retry_after: 7 } });
  expect([bug.message, fullHeap.code, next.task]).toEqual(['A bug.', 'ERR_WORKER_OUT_OF_MEMORY', 'next']);
  expect(started).toEqual(['refuse (cold)', 'throw', 'fill the heap (cold)', 'next (cold)']);
});

test('a task fails if its module cannot be loaded', async () => {
  const { run } = startPool({ module: new URL('missing.js', import.meta.url) });
  await expect(run('a', 'task')).rejects.toThrow('missing.js');
});

test('a thread that cannot start fails each task with the reason', async () => {
  const { run } = startPool({ resourceLimits: { maxOldGenerationSizeMb: 2, maxYoungGenerationSizeMb: 1 } });
  const failures = await Promise.all(['a', 'b'].map((tenant) => run(tenant, 'task').catch(({ code }) => code)));
  expect(failures).toEqual(['ERR_WORKER_OUT_OF_MEMORY', 'ERR_WORKER_OUT_OF_MEMORY']);
});

test('a thread is kept after a small task, and ended after one that leaves a large heap', async () => {
  const { run } = startPool({ maxIdleHeap: 64 << 20, resourceLimits: {} });
  const [small, large, next] = await Promise.all(['small', 'keep 80 MB', 'next'].map((task) => run('a', task)));
  expect(large.threadId).toBe(small.threadId);
  expect(next.threadId).not.toBe(large.threadId);
});

test('an idle thread does not keep the process alive, and the task after its end is a cold start', async () => {
  const ports = () => process.getActiveResourcesInfo().filter((kind) => kind === 'MessagePort').length;
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const { run, started } = startPool();
  await vi.waitFor(() => expect(ports()).toBe(0));
  await run('a', 'first');
  expect(ports()).toBe(0);
  vi.advanceTimersByTime(60_000);
  await run('a', 'second');
  expect(started).toEqual(['first (cold)', 'second (cold)']);
});
