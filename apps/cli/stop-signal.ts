/** How a server process is told to stop, and how long it may take. */

/** Requests in flight get 20 of these seconds. */
const secondsToStop = 25;

function abandon(): void {
  console.error(`Gatehouse did not stop within ${secondsToStop} seconds, so it ends without waiting.`);
  process.exit(1);
}

/** A second signal is left to end the process at once. */
export function stopSignal(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => {
    const stop = (signal: NodeJS.Signals) => {
      // Ctrl-C under `npm start` arrives twice: from the terminal, and passed on by npm.
      setTimeout(() => process.off('SIGINT', stop).off('SIGTERM', stop), 500).unref();
      setTimeout(abandon, secondsToStop * 1000).unref();
      resolve(signal);
    };
    process.on('SIGINT', stop).on('SIGTERM', stop);
  });
}
