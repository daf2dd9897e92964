/** `gatehouse worker`: the background jobs, beside any number of API replicas. */
import type { Command } from 'commander';
import { Settings } from '#settings';
import { startWorker } from '#worker';
import { present } from '../output.js';
import { withService } from '../server-process.js';
import { stopSignal } from '../stop-signal.js';

export function register(command: Command): void {
  command.action(async () => {
    const settings = new Settings(process.env);
    if (!settings.servers) {
      throw new Error(
        'A separate worker needs GATEHOUSE_DATABASE_URL and GATEHOUSE_REDIS_URL. On the embedded store, "gatehouse serve" runs the jobs itself.',
      );
    }
    const stopped = stopSignal();
    await withService('gatehouse-worker', settings, async (service) => {
      const worker = await startWorker(service);
      present(command, { status: 'working' }, () => 'The Gatehouse worker is running.');
      await stopped;
      await worker.stop();
    });
  });
}
