/** Runs a suite against `gatehouse serve` as a process of its own. Most tests need only service.ts. */
import { afterAll, beforeAll, describe } from 'vitest';
import { Endpoint, Installation, type Env, type Server } from './installation.js';

export const hasProduction = process.env.GATEHOUSE_TEST_DATABASE_URL !== undefined;

export type Mode = 'embedded' | 'production';
export const modes: Mode[] = hasProduction ? ['embedded', 'production'] : ['embedded'];

export interface Running<Served = Server> {
  mode: Mode;
  /** Set once the suite has started; a test that restarts it puts the new one here. */
  server: Served;
}

type Suite<Served = Server> = (running: Running<Served>) => void;

/** A function, for settings that are known only once an earlier `beforeAll` has run. */
type Settings = Env | (() => Env);

const suitesOn =
  <Served>(
    mode: Mode,
    serve: (installation: Installation) => Promise<Served>,
    label: string = mode,
    store: Mode | 'postgres' = mode,
  ) =>
  (title: string, suite: Suite<Served>, env: Settings = {}) =>
    void describe.skipIf(mode === 'production' && !hasProduction)(`${title} (${label})`, () => {
      const running = { mode } as Running<Served>;
      let installation: Installation;
      beforeAll(async () => {
        installation = await Installation[store](typeof env === 'function' ? env() : env);
        running.server = await serve(installation);
      });
      afterAll(() => installation?.destroy());
      suite(running);
    });

const describeEmbedded = suitesOn('embedded', (installation) => installation.serve());

/** For what only Postgres and Redis can show, such as two replicas. */
export const describeProduction = suitesOn('production', (installation) => installation.serve());

/** For the schema of one Postgres. test/faults/citus.test.ts checks the same on Citus. */
export const describePostgres = suitesOn('production', (installation) => installation.serve(), 'Postgres', 'postgres');

export function describeModes(title: string, suite: Suite, env?: Settings) {
  describeEmbedded(title, suite, env);
  describeProduction(title, suite, env);
}

/** For what does not depend on the store: one mode, the quicker that there is. */
export const describeServer = hasProduction ? describeProduction : describeEmbedded;

const describeOwnReplicas = suitesOn('production', (installation) => installation.serveReplicas(), 'two replicas');

/**
 * For the console: two replicas in turn and a separate worker, or the embedded store where there is no Postgres.
 * Suites that need no settings of their own share the run's replicas.
 */
export function describeReplicas(title: string, suite: Suite<Endpoint>, env?: Settings) {
  if (!hasProduction) return describeEmbedded(title, suite, env);
  if (env) return describeOwnReplicas(title, suite, env);
  const server = new Endpoint(process.env.GATEHOUSE_TEST_REPLICAS_URL!);
  describe(`${title} (two replicas)`, () => suite({ mode: 'production', server }));
}
