import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Batcher, type BatchLimits } from './batcher.js';

/** Each batch runs until `finish` is called. */
function batcher(limits: BatchLimits = { batch: 100, backlog: 100 }) {
  const batches: string[] = [];
  const running: (() => void)[] = [];
  const subject = new Batcher(limits, async (key: string, items: number[]) => {
    batches.push(`${key}:${items.join()}`);
    await new Promise<void>((resolve) => running.push(resolve));
    if (items.includes(500)) throw new Error('outage');
    return items.map((item) => (item < 0 ? new Error('bad item') : item * 2));
  });
  const results: Promise<unknown>[] = [];
  return {
    batches,
    submit(key: string, ...items: number[]) {
      for (const item of items) results.push(subject.submit(key, item).catch((error) => error.status ?? error.message));
      return setImmediate();
    },
    finish() {
      running.shift()?.();
      return setImmediate();
    },
    async results() {
      while (running.length > 0) await this.finish();
      return Promise.all(results);
    },
  };
}

test('a burst goes together, what arrives during a batch shares the next, and keys do not wait for each other', async () => {
  const queue = batcher();
  await queue.submit('a', 1, 2);
  await queue.submit('a', 3);
  await queue.submit('a', 4);
  await queue.submit('b', 5);
  expect(await queue.results()).toEqual([2, 4, 6, 8, 10]);
  expect(queue.batches).toEqual(['a:1,2', 'b:5', 'a:3,4']);
});

test('a bad item fails alone, and a failed batch does not stop the queue', async () => {
  const queue = batcher();
  await queue.submit('a', 500);
  await queue.submit('a', 1, -1, 2);
  expect(await queue.results()).toEqual(['outage', 2, 'bad item', 4]);
});

test('batches are bounded, and so is what may wait', async () => {
  const queue = batcher({ batch: 2, backlog: 3 });
  await queue.submit('a', 1);
  await queue.submit('a', 2, 3, 4, 5);
  expect(await queue.results()).toEqual([2, 4, 6, 8, 503]);
  expect(queue.batches).toEqual(['a:1', 'a:2,3', 'a:4']);
});

test('with overlap, enough waiting items start beside a running batch, and too few wait for all to end', async () => {
  const queue = batcher({ batch: 100, backlog: 100, overlap: { waiting: 2, batches: 2 } });
  for (const item of [1, 2, 3, 4]) await queue.submit('a', item);
  await queue.finish();
  expect(queue.batches).toEqual(['a:1', 'a:2,3']);
  expect(await queue.results()).toEqual([2, 4, 6, 8]);
  expect(queue.batches).toEqual(['a:1', 'a:2,3', 'a:4']);
});
