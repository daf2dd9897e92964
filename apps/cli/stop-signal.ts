/** How a server process is told to stop, and how long it may take. */
import { constants } from 'node:os';

/** Requests in flight get 20 of these seconds. */
const secondsToStop = 25;

function abandon(): void {
  console.error(`Gatehouse did not stop within ${secondsToStop} seconds, so it ends without waiting.`);
  process.exit(1);
}

const exit = (signal: NodeJS.Signals) => process.exit(128 + constants.signals[signal]);

/** With no handler, a container's first process would ignore these signals, and no `exit` listener would run. */
export function exitOnSignal(): void {
  process.on('SIGINT', exit).on('SIGTERM', exit);
}

/** A second signal ends the process at once. */
export function stopSignal(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => {
    const stop = (signal: NodeJS.Signals) => {
      // Ctrl-C under `npm start` arrives twice: from the terminal, and passed on by npm.
      setTimeout(exitOnSignal, 500).unref();
      setTimeout(abandon, secondsToStop * 1000).unref();
      resolve(signal);
    };
    process.on('SIGINT', stop).on('SIGTERM', stop);
  });
}
