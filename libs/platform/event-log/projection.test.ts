import { expect, test } from 'vitest';
import { z } from 'zod';
import { Handlers, on, onRun } from './projection.js';
import { defineEvent } from './registry.js';

const [a, b] = ['a', 'b'].map((type) => defineEvent(type, z.object({})));
const logOf = (types) => [...types].map((type, index) => ({ type, version: 1, seq: index + 1, data: {} }));

async function calls(make, events) {
  const seen = [];
  const handlers = new Handlers();
  handlers.add(make((name) => async (_, given) => seen.push(name + [given].flat().map(({ seq }) => seq))));
  await handlers.run(undefined, events);
  return seen;
}

test('neighbours of one type come as a run, which any other event ends', async () => {
  const make = (noting) => [onRun(a, noting('a')), on(b, noting('b'))];
  expect(await calls(make, logOf('aabbaaa'))).toEqual(['a1,2', 'b3', 'b4', 'a5,6,7']);
});

test('a handler of single events never sees a projection that is ahead of it', async () => {
  const make = (noting) => [onRun(a, noting('run')), on(a, noting('one'))];
  expect(await calls(make, logOf('aa'))).toEqual(['run1', 'one1', 'run2', 'one2']);
});

test('erased events are left out of a run', async () => {
  const events = logOf('aaba').map((event) => ([1, 4].includes(event.seq) ? { ...event, data: null } : event));
  expect(await calls((noting) => [onRun(a, noting('a'))], events)).toEqual(['a2']);
});
