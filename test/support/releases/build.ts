/** Builds a released commit from the clone's history, with the dependencies that it locked, and keeps it in .cache. */
import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { readJson, root } from '../programs.js';

const run = promisify(execFile);

export const isInHistory = (commit: string) =>
  spawnSync('git', ['cat-file', '-e', `${commit}^{commit}`], { cwd: root }).status === 0;

/** Whether every package that the commit locked is installed here, at that version. */
async function hasDependenciesOf(commit: string) {
  const { stdout } = await run('git', ['show', `${commit}:package-lock.json`], { cwd: root, maxBuffer: 1 << 26 });
  const installed = readJson(root, 'node_modules/.package-lock.json').packages;
  return Object.entries<any>(JSON.parse(stdout).packages).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}

async function build(commit: string, cwd: string, sharesModules: boolean) {
  await run('git', ['archive', '--output', join(cwd, 'source.tar'), commit], { cwd: root });
  await run('tar', ['-xf', 'source.tar'], { cwd });
  if (sharesModules) symlinkSync(join(root, 'node_modules'), join(cwd, 'node_modules'), 'junction');
  else await run('npm', ['ci', '--include=dev', '--ignore-scripts', '--prefer-offline', '--no-audit'], { cwd });
  // With this flag the build leaves out the type declarations, which nothing here reads.
  await run(process.execPath, ['infra/scripts/build.mjs', '--if-stale'], { cwd });
}

/** Returns the built checkout. Test files may ask at once, so each builds apart and the first to finish is kept. */
export async function buildRelease(commit: string) {
  const sharesModules = await hasDependenciesOf(commit);
  const checkout = join(root, '.cache/releases', `${commit}-${sharesModules ? 'linked' : 'installed'}`);
  if (existsSync(checkout)) return checkout;
  mkdirSync(dirname(checkout), { recursive: true });
  const draft = mkdtempSync(`${checkout}-`);
  try {
    await build(commit, draft, sharesModules);
    await rename(draft, checkout).catch((error) => assert(existsSync(checkout), error));
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return checkout;
}
