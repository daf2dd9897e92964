/** `npm run bench -- [NAME] [ARGUMENTS…]` runs test/bench/NAME.ts, or else the service's benchmark. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { install, node, root } from './tools.mjs';

install();
node(['infra/scripts/build.mjs', '--if-stale']);

const args = process.argv.slice(2);
const name = existsSync(join(root, `test/bench/${args[0]}.ts`)) ? args.shift() : 'service/index';
const outfile = join(root, '.cache/bench', `${name}.mjs`);
// Bundled rather than loaded through a TypeScript loader, whose wrappers would be measured too.
const { build } = await import('esbuild');
await build({
  entryPoints: [join(root, `test/bench/${name}.ts`)],
  outfile,
  bundle: true,
  platform: 'node',
  format: 'esm',
  packages: 'external',
  conditions: ['gatehouse-source'],
});
node([outfile, ...args]);
