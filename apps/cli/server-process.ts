/** Runs a server process until it is told to stop, and closes its store whatever happens. */
import { setFlagsFromString } from 'node:v8';
import { Service } from '#service';
import type { Settings } from '#settings';

/** Requests in flight get 20 of these seconds. */
const secondsToStop = 25;

export async function withService<Result>(
  name: string,
  settings: Settings,
  work: (service: Service) => Promise<Result>,
): Promise<Result> {
  // By default V8 lets garbage grow to several times what is live, which doubles the peak of a job that streams the log.
  setFlagsFromString('--heap-growing-percent=50');
  const service = await Service.open(name, settings);
  try {
    return await work(service);
  } finally {
    await service.close();
    // A library may still be retrying a server that is gone.
    setTimeout(() => process.exit(), 1000).unref();
  }
}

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
