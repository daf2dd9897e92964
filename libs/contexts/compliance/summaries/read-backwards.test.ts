import { expect, test } from 'vitest';
import { readBackwards } from './read-backwards.js';

test.each([
  [Infinity, [31, 21, 11, 1]],
  [0, [31, 21]],
])('with %d ms it reads the parts that start at %j, and says how far it came', async (timeBudget, expected) => {
  const read: number[] = [];
  const first = await readBackwards({ first: 1, last: 32 }, { size: 10, timeBudget }, async (part) => {
    read.push(part.first);
  });
  expect([read, first]).toEqual([expected, expected.at(-1)]);
});
