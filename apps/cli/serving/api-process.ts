/** One API process, from opening its store to the end of its drain. */
import { createFirstTenant, startApi, type FirstKeys } from '#api';
import type { Settings } from '#settings';
import { JobRunner } from '#worker';
import { withService } from '../server-process.js';

interface Options {
  readonly worker: boolean;
  readonly stopped: Promise<NodeJS.Signals>;
  listening(this: void, url: string, firstKeys?: FirstKeys): void;
}

export function runApiProcess(settings: Settings, { worker, stopped, listening }: Options): Promise<void> {
  return withService('gatehouse-api', settings, async (service) => {
    const { logger } = service.telemetry;
    const api = await startApi(service);
    const firstKeys = settings.servers ? undefined : await createFirstTenant(api.app);
    const runner = worker ? new JobRunner(api.app).start() : undefined;
    listening(api.url, firstKeys);
    if (settings.servers && !settings.operatorKey)
      logger.warn('GATEHOUSE_OPERATOR_KEY is not set, so no tenant can be created here');

    logger.info({ signal: await stopped }, 'draining');
    await Promise.all([api.stop(), runner?.stop()]);
  });
}
