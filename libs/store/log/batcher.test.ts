import { expect, test } from 'vitest';
import { Batcher, type BatchLimits } from './batcher.js';

function batcher(limits: BatchLimits = { batch: 100, backlog: 100 }) {
  const batches: string[] = [];
  const run = async (key: string, items: number[]) => {
    batches.push(`${key}:${items.join()}`);
    if (items.includes(500)) throw new Error('outage');
    return items.map((item) => (item < 0 ? new Error('bad item') : item * 2));
  };
  const subject = new Batcher(limits, run);
  const submit = (key: string, ...items: number[]) =>
    Promise.all(items.map((item) => subject.submit(key, item).catch((error) => error.status ?? error.message)));
  return { batches, submit };
}

test('what arrives during a batch shares the next, and keys do not wait for each other', async () => {
  const { batches, submit } = batcher();
  expect(await Promise.all([submit('a', 1, 2, 3), submit('b', 4)])).toEqual([[2, 4, 6], [8]]);
  expect(batches).toEqual(['a:1', 'b:4', 'a:2,3']);
});

test('a bad item fails alone, and a failed batch does not stop the line', async () => {
  expect(await batcher().submit('a', 500, 1, -1, 2)).toEqual(['outage', 2, 'bad item', 4]);
});

test('batches are bounded, and so is what may wait', async () => {
  const { batches, submit } = batcher({ batch: 2, backlog: 3 });
  expect(await submit('a', 1, 2, 3, 4, 5)).toEqual([2, 4, 6, 8, 503]);
  expect(batches).toEqual(['a:1', 'a:2,3', 'a:4']);
});

test('with overlap, enough waiting items start without waiting for the batch before', async () => {
  const { batches, submit } = batcher({ batch: 100, backlog: 100, overlap: { waiting: 2, batches: 2 } });
  const results = submit('a', 1, 2, 3, 4, 5, 6);
  expect(batches).toEqual(['a:1', 'a:2,3']);
  expect(await results).toEqual([2, 4, 6, 8, 10, 12]);
  expect(batches).toEqual(['a:1', 'a:2,3', 'a:4,5,6']);
});
