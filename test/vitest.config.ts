/** Two projects: units, and tests of the whole built program, which share throwaway servers. */
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { shortLivedFlags } from './support/node-flags.js';
import { SlowFirst } from './support/slow-first.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const whole = ['test/{e2e,faults,browser,releases}/**/*.test.ts'];

export default defineConfig({
  root,
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    // Loading the code takes longer than most files' tests, so a worker keeps it from one file to the next.
    isolate: false,
    setupFiles: 'test/support/file-setup.ts',
    sequence: { sequencer: SlowFirst },
    projects: [
      {
        extends: true,
        ssr: { resolve: { conditions: ['gatehouse-source', 'node'] } },
        oxc: { decorator: { legacy: true, emitDecoratorMetadata: true } },
        test: { name: 'unit', include: ['{apps,libs,test}/**/*.test.ts'], exclude: whole, maxWorkers: 2 },
      },
      {
        extends: true,
        // Node itself loads the built code, so a service in a test's process finds its threads' files and the console.
        resolve: { alias: [{ find: /^(?:\.\.\/)+(apps|libs)\//, replacement: `${root}dist/$1/` }] },
        test: {
          name: 'whole',
          include: whole,
          globalSetup: 'test/support/global-setup.ts',
          server: { deps: { external: [/\/dist\/(apps|libs)\//] } },
          // Many of these tests mostly wait, so even two cores can serve four.
          maxWorkers: 4,
          execArgv: shortLivedFlags,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
