import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { RequestBatcher } from './request-batcher.js';

test('a full batch starts at once, and the rest in the same turn of the event loop, each once and in order', async () => {
  const batcher = new RequestBatcher(3);
  const started: number[] = [];
  for (const n of [1, 2, 3, 4, 5]) batcher.add(() => started.push(n));
  expect(started).toEqual([1, 2, 3]);
  await setImmediate();
  expect(started).toEqual([1, 2, 3, 4, 5]);
  batcher.add(() => started.push(6));
  await setImmediate();
  expect(started).toEqual([1, 2, 3, 4, 5, 6]);
});
