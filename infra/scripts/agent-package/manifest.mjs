/** The agent package's package.json: what apps/agent has committed, and what it takes from the whole package's. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, root } from '../tools.mjs';

export const agentSource = join(root, 'apps/agent');
export const whole = readJson(join(root, 'package.json'));

const shared = ['type', 'engines', 'bin', 'types', 'exports', 'peerDependencies', 'peerDependenciesMeta'];

export function writeManifest(folder, { derived }) {
  const path = join(folder, 'package.json');
  const manifest = readJson(path);
  for (const field of shared) manifest[field] = derived ? whole[field] : undefined;
  writeFileSync(path, `${JSON.stringify(manifest, null, 2)}\n`);
}

const targetsOf = (value) => (typeof value === 'string' ? [value] : Object.values(value).flatMap(targetsOf));

/** The files that the exports name, as paths from the root. */
export const exportedFiles = (ending) => [...new Set(targetsOf(whole.exports))].filter((path) => path.endsWith(ending));

/** The SDKs that adapters import. They are the user's own copies, so neither their code nor their types are taken. */
export const peers = Object.keys(whole.peerDependencies ?? {});

export const packageNameOf = (specifier) => /^(?:@[^/]+\/)?[^/]+/.exec(specifier)[0];
