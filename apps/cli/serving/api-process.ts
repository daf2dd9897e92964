/** One API process, from opening its store to the end of its drain. */
import { setTimeout } from 'node:timers/promises';
import { createFirstTenant, startApi, type FirstKeys } from '#api';
import { maxConnections } from '#platform';
import { supervisor } from '#processes';
import type { Service } from '#service';
import type { Settings } from '#settings';
import { JobRunner } from '#worker';
import { withService } from '../server-process.js';

interface Options {
  readonly worker: boolean;
  readonly stopped: Promise<NodeJS.Signals>;
  listening(this: void, url: string, firstKeys?: FirstKeys): void;
}

/** Milliseconds in which busy clients are told to close their connections. Closing one under them could reset a request. */
const lastRequestsWithin = 1000;

async function warnOfPools({ settings, store, telemetry }: Service, processes: number): Promise<void> {
  const [needed, allowed] = [processes * (settings.servers?.poolSize ?? 0), await maxConnections(store.database)];
  if (needed <= allowed) return;
  telemetry.logger.warn(
    `${processes} processes may open ${needed} connections, and Postgres' max_connections is ${allowed}. Unless a pooler is between them, lower GATEHOUSE_DATABASE_POOL.`,
  );
}

export function runApiProcess(settings: Settings, { worker, stopped, listening }: Options): Promise<void> {
  return withService('gatehouse-api', settings, async (service) => {
    const { logger } = service.telemetry;
    if (supervisor?.child.number === 0) await warnOfPools(service, supervisor.child.processes);
    const api = await startApi(service, async () => supervisor?.ready());
    const firstKeys = settings.servers ? undefined : await createFirstTenant(api.app);
    const runner = worker ? new JobRunner(api.app).start() : undefined;
    listening(api.url, firstKeys);
    if (settings.servers && !settings.operatorKey)
      logger.warn('GATEHOUSE_OPERATOR_KEY is not set, so no tenant can be created here');

    logger.info({ signal: await stopped }, 'draining');
    api.endKeepAlive();
    // The embedded store has no other replica for clients to move to.
    const lastRequests = setTimeout(settings.servers ? lastRequestsWithin : 0);
    await Promise.all([lastRequests.then(() => api.stop()), runner?.stop()]);
  });
}
