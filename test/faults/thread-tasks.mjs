/** Tasks for the tests of `ThreadPool`. */
import { threadId } from 'node:worker_threads';
import { Refusal } from '#contract';

export function perform(task) {
  if (task === 'refuse') throw new Refusal('too-many-requests', 'Not now.', { retry_after: 7 });
  if (task === 'throw') throw new TypeError('A bug.');
  if (task === 'fill the heap') for (const kept = []; ;) kept.push(Array(100_000).fill(task));
  if (task === 'keep 80 MB') globalThis.kept = Array(10_000_000).fill(task);
  return { task, threadId };
}
