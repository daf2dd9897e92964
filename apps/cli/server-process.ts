/** Runs a server process's work, and closes its store whatever happens. */
import { setFlagsFromString } from 'node:v8';
import { Service } from '#service';
import type { Settings } from '#settings';

export async function withService<Result>(
  name: string,
  settings: Settings,
  work: (service: Service) => Promise<Result>,
): Promise<Result> {
  // By default V8 lets garbage grow to several times what is live, which doubles the peak of a job that streams the log.
  setFlagsFromString('--heap-growing-percent=30');
  const service = await Service.open(name, settings);
  try {
    return await work(service);
  } finally {
    await service.close();
    // A library may still be retrying a server that is gone.
    setTimeout(() => process.exit(), 1000).unref();
  }
}
