/** The entry of the compiler's thread: one task, then it ends and its memory is freed. */
import { constants, setPriority } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import { perform } from './tasks.js';

// On Linux a priority belongs to one thread; elsewhere this would slow the whole process.
if (process.platform === 'linux') setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
parentPort?.postMessage(perform(workerData));
