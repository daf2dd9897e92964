/** Two projects: units, and tests of the whole built program, which share throwaway servers. */
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const whole = ['test/{e2e,faults,browser,releases}/**/*.test.ts'];

export default defineConfig({
  root: fileURLToPath(new URL('..', import.meta.url)),
  ssr: { resolve: { conditions: ['gatehouse-source', 'node'] } },
  oxc: { decorator: { legacy: true, emitDecoratorMetadata: true } },
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
    projects: [
      { extends: true, test: { name: 'unit', include: ['{apps,libs,test}/**/*.test.ts'], exclude: whole } },
      { extends: true, test: { name: 'whole', include: whole, globalSetup: 'test/support/global-setup.ts' } },
    ],
  },
});
