/** `npm start`: installs and builds if need be, then becomes `gatehouse serve`. */
import { install, node } from './tools.mjs';

install();
node(['infra/scripts/build.mjs', '--if-stale'], { stdout: 2 });
process.argv.splice(2, 0, 'serve');
await import('../../dist/program/bin.js');
