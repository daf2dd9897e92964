/** `pin-release.mjs COMMIT`: has that commit make the fixtures which later versions are tested against. */
import { install, node } from './tools.mjs';

install();
node(['--import=tsx', '--conditions=gatehouse-source', 'test/releases/record/index.ts', ...process.argv.slice(2)]);
