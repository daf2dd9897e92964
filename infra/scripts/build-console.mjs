/** Builds the console into dist/console, unless none of its sources has changed. */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { isStale, root } from './tools.mjs';

if (isStale('dist/console/index.html', 'apps/console', 'libs/client', 'libs/contract', 'package-lock.json')) {
  const { build } = await import('vite');
  // A test runner sets this to "test", which would bundle React's development build.
  process.env.NODE_ENV = 'production';
  await build({ root: join(root, 'apps/console'), logLevel: 'warn' });

  const assets = join(root, 'dist/console/assets');
  for (const name of readdirSync(assets).filter((each) => /\.(js|css)$/.test(each))) {
    writeFileSync(join(assets, `${name}.gz`), gzipSync(readFileSync(join(assets, name))));
  }
}
