/** The API and the worker inside the test's own process, on a real database, under a clock that the test moves. */
import type { Type } from '@nestjs/common';
import { CompiledQuery } from 'kysely';
import pLimit from 'p-limit';
import { afterAll, beforeAll, describe } from 'vitest';
import { startApi, type Api as HttpApi } from '#api';
import { Service } from '#service';
import { Settings } from '#settings';
import { JobRunner, rebuildProjections } from '#worker';
import { citusUrl, onEachNode } from './citus.js';
import { Clock } from './clock.js';
import { shiftClock } from './database-clock.js';
import { Installation, type Env } from './installation.js';
import { JobTracker } from './job-tracker.js';
import { hasProduction, modes, type Mode } from './modes.js';
import { requireTenantConditions } from './tenant-conditions.js';
import { Api, createTenant } from './tenant.js';

interface Options {
  /** A function, for settings that are known only once an earlier `beforeAll` has run. */
  env?: Env | (() => Env);
  /** False leaves every job pending. */
  worker?: boolean;
}

export class TestService {
  url!: string;
  installation!: Installation;
  clock!: Clock;
  private service!: Service;
  private api!: HttpApi;
  private worker?: { runner: JobRunner; tracker: JobTracker };

  constructor(
    readonly mode: Mode,
    private readonly options: Options,
  ) {}

  async start() {
    const { env = {} } = this.options;
    const settings = { GATEHOUSE_LOG_LEVEL: 'error', ...(typeof env === 'function' ? env() : env) };
    const template = process.env.GATEHOUSE_TEST_TEMPLATE_DATABASE;
    this.installation = await Installation[this.mode](settings, { template });
    this.clock = new Clock({
      // PGlite takes its time from this process's `Date`.
      setOffset: async (offset) => this.mode === 'production' && this.onEachNode(shiftClock(offset)),
      catchUp: () => this.runJobs(),
    });
    await this.boot(this.options);
  }

  async stop() {
    await this.shutDown().finally(() => this.clock?.uninstall());
    const plainPostgres = !citusUrl && this.installation?.env.GATEHOUSE_DATABASE_URL;
    try {
      if (plainPostgres) await requireTenantConditions(plainPostgres);
    } finally {
      await this.installation?.destroy();
    }
  }

  get operator() {
    return new Api(this.url, this.installation.env.GATEHOUSE_OPERATOR_KEY);
  }

  /** A new tenant, with a key of each role. */
  tenant(name?: string) {
    return createTenant(this.operator, name);
  }

  /** A tenant that is on ruleset 1 until its policy says otherwise, as one made before ruleset 2 is. A rebuild undoes that. */
  async oldTenant(name?: string) {
    const tenant = await this.tenant(name);
    await this.sql('update tenants set ruleset = 1 where tenant_id = $1', [tenant.id]);
    return tenant;
  }

  /** One of the service's providers, such as `CommandBus` or `EventLog`. */
  get<Provider>(type: Type<Provider>) {
    return this.api.app.get(type);
  }

  /** Runs SQL as the database's owner. */
  async sql(text: string, values: unknown[] = []): Promise<any[]> {
    return (await this.service.store.database.owner.executeQuery(CompiledQuery.raw(text, values))).rows;
  }

  /** Resolves once every job that is due has run, and those that they cause. A failed one waits for the clock. */
  async runJobs() {
    if (!this.worker) return;
    const { runner, tracker } = this.worker;
    // A job that has run may leave more to do, which only a sweep that starts after its end finds.
    for (let wasBusy = true; wasBusy; await tracker.idle()) {
      wasBusy = tracker.isBusy;
      await runner['sweep']();
      wasBusy ||= tracker.isBusy;
    }
  }

  /** Starts again at the same address, with nothing left in memory. */
  async restart({ worker = this.options.worker, rebuild = false } = {}) {
    await this.shutDown();
    if (rebuild) {
      const service = await this.open();
      await rebuildProjections(service).finally(() => service.close());
    }
    await this.boot({ worker });
  }

  private onEachNode(text: string) {
    const database = new URL(this.installation.env.GATEHOUSE_DATABASE_URL!).pathname.slice(1);
    return citusUrl ? onEachNode(text, database) : this.sql(text);
  }

  private open() {
    const GATEHOUSE_PORT = this.url ? new URL(this.url).port : '0';
    return Service.open('gatehouse-api', new Settings({ ...this.installation.env, GATEHOUSE_PORT }));
  }

  private async boot({ worker = true }: Options) {
    this.service = await this.open();
    this.api = await startApi(this.service);
    this.url = this.api.url;
    this.worker = worker ? this.startWorker() : undefined;
    await this.runJobs();
  }

  private startWorker() {
    const tracker = new JobTracker(this.service.store);
    const runner = new JobRunner(this.api.app);
    // Otherwise a test's sweep could return while the runner's own was still queueing a scheduled round.
    const [sweep, oneAtATime] = [runner['sweep'].bind(runner), pLimit(1)];
    runner['sweep'] = () => oneAtATime(sweep);
    return { tracker, runner: runner.start() };
  }

  private async shutDown() {
    await Promise.all([this.api?.stop(), this.worker?.runner.stop()]);
    await this.service?.close();
  }
}

/** A service for this file or suite: on Postgres and Redis, or on the embedded store where there are none. */
export function useService(options: Options = {}, mode: Mode = hasProduction ? 'production' : 'embedded') {
  const service = new TestService(mode, options);
  beforeAll(() => service.start());
  afterAll(() => service.stop());
  return service;
}

/** Runs the suite on each store, for what may differ between them: SQL, jobs and wake-ups. */
export function describeEachStore(title: string, suite: (service: TestService) => void, options?: Options) {
  for (const mode of modes) describe(`${title} (${mode})`, () => suite(useService(options, mode)));
}
