/** The program that the supervisor of `serve --processes` runs as each of its children. */
import cluster from 'node:cluster';
import { supervisor } from '#processes';
import { Settings } from '#settings';
import { describeFailure } from '../output.js';
import { stopSignal } from '../stop-signal.js';
import { runApiProcess } from './api-process.js';

if (!supervisor) throw new Error('Only "gatehouse serve --processes" runs this file.');
const { child, send } = supervisor;

// Ctrl-C reaches every process, so the supervisor sends a message: a second signal would end this one at once.
const stopped = Promise.race([stopSignal(), supervisor.next('stop').then(({ signal }) => signal)]);

try {
  const worker = child.number === 0 && !process.argv.includes('--no-worker');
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
