/** `npm test`: installs and builds if need be, then runs Vitest with whatever arguments follow. */
import { install, node } from './tools.mjs';

const args = process.argv.slice(2);

install();
// Unit tests read the source. The others, and their set-up, import the built code.
if (!args.join(' ').includes('--project unit')) node(['infra/scripts/build.mjs', '--if-stale']);
node(['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/vitest.config.ts', ...args]);
