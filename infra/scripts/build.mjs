/** Builds dist/. With `--if-stale` it does nothing when no source has changed since the last build. */
import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isStale, node, nodeInBackground, root } from './tools.mjs';

const stamp = 'dist/built';

if (!process.argv.includes('--if-stale') || isStale(stamp, 'apps', 'libs', 'package.json')) {
  console.error('Building…');
  const types = nodeInBackground(['infra/scripts/build-types.mjs']);
  // tsc rather than a bundler, because Nest needs the decorator metadata. `npm run typecheck` does the checking.
  node(['node_modules/typescript/bin/tsc', '--noCheck']);
  chmodSync(join(root, 'dist/apps/cli/bin.js'), 0o755);
  await import('./build-cli.mjs');
  await types;
  await Promise.all([nodeInBackground(['infra/scripts/build-agent.mjs']), import('./build-console.mjs')]);
  writeFileSync(join(root, stamp), '');
}
