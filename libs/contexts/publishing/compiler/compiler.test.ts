import { setImmediate } from 'node:timers/promises';
import { Tinypool } from 'tinypool';
import { expect, test, vi } from 'vitest';
import { Compiler } from './compiler.js';

/** Tasks that end only when told to. Each is named by its document's first line. */
const threads = new Map();

vi.spyOn(Tinypool.prototype, 'run').mockImplementation(({ task }) => {
  const [name] = task.args[1].source.split('\n');
  return new Promise((resolve) => threads.set(name, resolve)).finally(() => threads.delete(name));
});

async function running() {
  for (let turns = 0; turns < 10; turns++) await setImmediate();
  return [...threads.keys()].map(String).sort();
}

function start(compiler, task, name) {
  const [tenant] = name.split(' ');
  return compiler.run(tenant, task, 'org', { source: `${name}\n${'#'.repeat(10_000)}` });
}

async function finish(name) {
  threads.get(name)({ result: name });
  return running();
}

test.each(['compile', 'load'])('at most two threads %s at once, and one for a tenant', async (task) => {
  const compiler = new Compiler();
  const names = ['a 1', 'a 2', 'b 1', 'c 1'];
  const results = Promise.all(names.map((name) => start(compiler, task, name)));
  expect(await running()).toEqual(['a 1', 'b 1']);
  expect(await finish('a 1')).toEqual(['b 1', 'c 1']);
  expect(await finish('b 1')).toEqual(['a 2', 'c 1']);
  for (const name of await running()) await finish(name);
  expect(await results).toEqual(names);
});

test('a load, which verdicts wait for, does not wait for drafts', async () => {
  const compiler = new Compiler();
  for (const name of ['a draft', 'b draft']) void start(compiler, 'compile', name);
  void start(compiler, 'load', 'a load');
  expect(await running()).toEqual(['a draft', 'a load', 'b draft']);
  for (const name of await running()) await finish(name);
});
