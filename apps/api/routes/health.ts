/** What an orchestrator and a scraper ask. */
import { Controller, Get, Header } from '@nestjs/common';
import { z } from 'zod';
import { EventLog, Store } from '#platform';
import { Telemetry } from '#telemetry';
import { Route } from '../http/route.js';

const Readiness = z.object({ status: z.literal('ready'), redis: z.enum(['up', 'down', 'embedded']) });

@Controller()
export class HealthController {
  constructor(
    private readonly log: EventLog,
    private readonly store: Store,
    private readonly telemetry: Telemetry,
  ) {}

  @Get('healthz')
  @Route({ allow: 'public', summary: 'The process is alive', returns: z.object({ status: z.literal('ok') }) })
  health() {
    return { status: 'ok' };
  }

  @Get('readyz')
  @Route({ allow: 'public', summary: 'The database takes writes; verdicts do not need Redis', returns: Readiness })
  async readiness(): Promise<z.infer<typeof Readiness>> {
    await this.log.ping();
    await this.store.rotation.catchUp();
    const { redis } = this.store;
    return { status: 'ready', redis: redis ? (redis.isUp ? 'up' : 'down') : 'embedded' };
  }

  @Get('metrics')
  @Header('content-type', 'text/plain; version=0.0.4')
  @Route({ allow: 'public', summary: 'Metrics for Prometheus; no label names a tenant', status: 200 })
  metrics() {
    return this.telemetry.scrape();
  }
}
