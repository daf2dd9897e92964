/** Two projects: units, and tests of the whole built program, which share throwaway servers. */
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const root = fileURLToPath(new URL('..', import.meta.url));
const whole = ['test/{e2e,faults,browser,releases}/**/*.test.ts'];

export default defineConfig({
  root,
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
    projects: [
      {
        extends: true,
        ssr: { resolve: { conditions: ['gatehouse-source', 'node'] } },
        oxc: { decorator: { legacy: true, emitDecoratorMetadata: true } },
        test: { name: 'unit', include: ['{apps,libs,test}/**/*.test.ts'], exclude: whole },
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
        },
      },
    ],
  },
});
