/** The program that the primary of `serve --processes` runs as each of its children. */
import cluster from 'node:cluster';
import { primary } from '#processes';
import { Settings } from '#settings';
import { describeFailure } from '../output.js';
import { stopSignal } from '../stop-signal.js';
import { runApiProcess } from './api-process.js';

if (!primary) throw new Error('Only "gatehouse serve --processes" runs this file.');
const { place, send } = primary;

// Ctrl-C reaches every process, so the primary sends a message: a second signal would end this one at once.
const stopped = Promise.race([stopSignal(), primary.next('stop').then(({ signal }) => signal)]);

try {
  const worker = place.number === 0 && !process.argv.includes('--no-worker');
  await runApiProcess(new Settings(process.env), {
    worker,
    stopped,
    listening: (url) => send({ type: 'listening', url }),
  });
} catch (error) {
  send({ type: 'failed', reason: describeFailure(error) });
  process.exitCode = 1;
}
cluster.worker?.disconnect();
