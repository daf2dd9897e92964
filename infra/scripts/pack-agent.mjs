/** npm's `prepack` for apps/agent: fills that folder in. With `--clean`, its `postpack`, which empties it again. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { agentSource, writeManifest } from './agent-package/manifest.mjs';
import { install, node } from './tools.mjs';

if (process.argv.includes('--clean')) {
  rmSync(join(agentSource, 'dist'), { recursive: true, force: true });
  writeManifest(agentSource, { derived: false });
} else {
  install();
  node(['infra/scripts/build.mjs', '--if-stale'], { stdout: 2 });
  const { assemble } = await import('./agent-package/assemble.mjs');
  await assemble(agentSource);
}
