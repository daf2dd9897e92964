import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { RequestBatcher } from './request-batcher.js';

test('a full batch starts at once, and the rest when the turn ends, each once and in order', async () => {
  const batcher = new RequestBatcher(3);
  const left: number[] = [];
  for (const n of [1, 2, 3, 4, 5]) batcher.join(() => left.push(n));
  expect(left).toEqual([1, 2, 3]);
  await setImmediate();
  expect(left).toEqual([1, 2, 3, 4, 5]);
  batcher.join(() => left.push(6));
  await setImmediate();
  expect(left).toEqual([1, 2, 3, 4, 5, 6]);
});
