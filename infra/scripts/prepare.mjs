/** npm's `prepare`: builds the package for `npm pack` and for an install from git. */
import { realpathSync } from 'node:fs';
import { install, node, root } from './tools.mjs';

const { INIT_CWD = '.', npm_command, npm_config_global } = process.env;
// Whoever installs a checkout's dependencies may not want a build yet, nor the build tools.
const onlyDependencies =
  ['ci', 'install'].includes(npm_command) &&
  npm_config_global !== 'true' &&
  realpathSync(INIT_CWD) === realpathSync(root);

if (!onlyDependencies) {
  install();
  node(['infra/scripts/build.mjs', '--if-stale'], { stdout: 2 });
}
