/** The worker: the contexts' jobs, without the API. */
import type { INestApplicationContext } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { Service } from '#service';
import { EventLog } from '#platform';
import { NestLogger } from '#telemetry';
import { JobRunner } from './job-runner.js';
import { serveMetrics } from './metrics-server.js';

export { JobRunner };

const contextOf = ({ module, telemetry }: Service): Promise<INestApplicationContext> =>
  NestFactory.createApplicationContext(module, { logger: new NestLogger(telemetry.logger), abortOnError: false });

export async function startWorker(service: Service): Promise<{ stop(): Promise<void> }> {
  const { settings, telemetry } = service;
  const app = await contextOf(service);
  const metrics =
    settings.workerMetricsPort === undefined
      ? undefined
      : await serveMetrics(telemetry, settings.host, settings.workerMetricsPort);
  const runner = new JobRunner(app).start();
  telemetry.logger.info('worker started');
  return {
    async stop() {
      await runner.stop();
      metrics?.close();
      await app.close();
    },
  };
}

export interface Rebuilt {
  readonly tenants: number;
  readonly events: number;
  /** The longest that a tenant's decisions had to wait. */
  readonly longest_lock_ms: number;
}

/** All tenants one at a time, or `only` those named. */
export async function rebuildProjections(service: Service, only?: readonly string[]): Promise<Rebuilt> {
  const app = await contextOf(service);
  try {
    const all = await app.get(EventLog).tenantIds();
    const unknown = only?.find((id) => !all.includes(id));
    if (unknown) throw new Error(`There is no tenant with the id "${unknown}". "gatehouse tenants" lists them.`);
    const rebuilt = { tenants: 0, events: 0, longest_lock_ms: 0 };
    for (const tenantId of only ?? all) {
      try {
        const { events, lockedMs } = await app.get(EventLog).rebuild(tenantId);
        rebuilt.tenants++;
        rebuilt.events += events;
        rebuilt.longest_lock_ms = Math.max(rebuilt.longest_lock_ms, lockedMs);
      } catch (error) {
        // A tenant that was deleted meanwhile has left the list, and must not keep the others from their turn.
        if ((await app.get(EventLog).tenantIds()).includes(tenantId)) throw error;
      }
    }
    return rebuilt;
  } finally {
    await app.close();
  }
}
