/** Makes the agent package out of dist/. It keeps the whole package's paths, and holds every library that it uses. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { addBundles, addModules } from './code.mjs';
import { writeManifest } from './manifest.mjs';
import { writeNotices } from '../notices.mjs';
import { addTypes } from './types.mjs';

/** `folder` is apps/agent, or a copy of it. */
export async function assemble(folder) {
  rmSync(join(folder, 'dist'), { recursive: true, force: true });
  // esbuild works in a process of its own meanwhile.
  const code = Promise.all([addModules(folder), addBundles(folder)]);
  writeNotices(join(folder, 'dist'), [...addTypes(folder), ...(await code).flat()]);
  writeManifest(folder, { derived: true });
}
