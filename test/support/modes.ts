/** Runs a suite against a real server in each mode that this machine can offer. */
import { afterAll, beforeAll, describe } from 'vitest';
import { Installation, type Env, type Server } from './installation.js';

export const hasProduction = process.env.GATEHOUSE_TEST_DATABASE_URL !== undefined;

export interface Running {
  mode: 'embedded' | 'production';
  /** Set once the suite has started; a test that restarts it puts the new one here. */
  server: Server;
}

/** `env` may be a function, for settings that are known only once an earlier `beforeAll` has run. */
function suiteIn(mode: Running['mode'], title: string, suite: (running: Running) => void, env: Env | (() => Env)) {
  describe.skipIf(mode === 'production' && !hasProduction)(`${title} (${mode})`, () => {
    const running = { mode } as Running;
    let installation: Installation;
    beforeAll(async () => {
      installation = await Installation[mode](typeof env === 'function' ? env() : env);
      running.server = await installation.serve();
    });
    afterAll(() => installation?.destroy());
    suite(running);
  });
}

export function describeModes(title: string, suite: (running: Running) => void, env: Env | (() => Env) = {}) {
  suiteIn('embedded', title, suite, env);
  suiteIn('production', title, suite, env);
}

/** For what only Postgres and Redis can show, such as two replicas. */
export function describeProduction(title: string, suite: (running: Running) => void, env: Env | (() => Env) = {}) {
  suiteIn('production', title, suite, env);
}

/** For what does not depend on the store, such as the CLI: one mode, the quicker that there is. */
export function describeServer(title: string, suite: (running: Running) => void, env: Env | (() => Env) = {}) {
  suiteIn(hasProduction ? 'production' : 'embedded', title, suite, env);
}
