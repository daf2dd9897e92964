import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Convoy } from './request-batcher.js';

test('a full convoy leaves at once, and the rest when the turn ends, each once and in order', async () => {
  const convoy = new Convoy(3);
  const left: number[] = [];
  for (const n of [1, 2, 3, 4, 5]) convoy.join(() => left.push(n));
  expect(left).toEqual([1, 2, 3]);
  await setImmediate();
  expect(left).toEqual([1, 2, 3, 4, 5]);
  convoy.join(() => left.push(6));
  await setImmediate();
  expect(left).toEqual([1, 2, 3, 4, 5, 6]);
});
