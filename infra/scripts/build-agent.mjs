/** Packs the agent package into dist/gatehouse-agent.tgz, for the server to offer. */
import { execSync } from 'node:child_process';
import { copyFileSync, cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { assemble } from './agent-package/assemble.mjs';
import { agentSource } from './agent-package/manifest.mjs';
import { root } from './tools.mjs';

// In a copy, since a change under apps/ would make the build stale.
const folder = join(root, '.cache/agent-package');
rmSync(folder, { recursive: true, force: true });
cpSync(agentSource, folder, { recursive: true });
await assemble(folder);

// An npm that runs this build passes its own flags down, and these would change what is packed or where.
const flags = '--ignore-scripts --silent --pack-destination=. --dry-run=false --json=false --global=false';
const packed = execSync(`npm pack ${flags}`, { cwd: folder, encoding: 'utf8' }).trim();
copyFileSync(join(folder, packed), join(root, 'dist/gatehouse-agent.tgz'));
