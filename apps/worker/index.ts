/** The worker: the contexts' jobs, without the API. */
import type { INestApplicationContext } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { Service } from '#service';
import { EventLog, Jobs } from '#store';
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

/** One tenant at a time; each one's decisions wait while its own tables are made again. */
export async function rebuildProjections(service: Service): Promise<{ tenants: number; events: number }> {
  const app = await contextOf(service);
  const tenantIds = await app.get(Jobs).tenantIds();
  let events = 0;
  for (const tenantId of tenantIds) events += await app.get(EventLog).rebuild(tenantId);
  await app.close();
  return { tenants: tenantIds.length, events };
}
