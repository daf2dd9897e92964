/** `npm test`: installs if need be, then runs Vitest with whatever arguments follow. */
import { install, node } from './tools.mjs';

install();
node(['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/vitest.config.ts', ...process.argv.slice(2)]);
