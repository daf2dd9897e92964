/** The entry of the compiler's thread: one task, then it ends and its memory is freed. */
import { parentPort, workerData } from 'node:worker_threads';
import { perform } from './tasks.js';

parentPort?.postMessage(perform(workerData));
