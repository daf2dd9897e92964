import { defineConfig } from 'vitest/config';

const conditions = ['gatehouse-source', 'node', 'import', 'default'];

export default defineConfig({
  ssr: { resolve: { conditions } },
  oxc: { decorator: { legacy: true, emitDecoratorMetadata: true } },
  test: { include: ['{apps,libs,test}/**/*.test.ts'] },
});
