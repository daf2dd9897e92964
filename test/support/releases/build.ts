/** Builds a released commit from the clone's history, with the dependencies that it locked, and keeps it in .cache. */
import { execFile, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { readJson, root } from '../programs.js';

const run = promisify(execFile);

export const isInHistory = (commit: string) =>
  spawnSync('git', ['cat-file', '-e', `${commit}^{commit}`], { cwd: root }).status === 0;

/** Whether the project that is installed in `folder` has every package that `checkout` locked, at that version. */
function hasDependenciesOf(checkout: string, folder: string) {
  const list = join(folder, 'node_modules/.package-lock.json');
  const installed = existsSync(list) ? readJson(list).packages : {};
  return Object.entries<any>(readJson(checkout, 'package-lock.json').packages).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}

async function provideDependencies(checkout: string) {
  if (hasDependenciesOf(checkout, checkout)) return;
  const modules = join(checkout, 'node_modules');
  // This may be a link to our own modules, which `npm ci` would empty.
  rmSync(modules, { recursive: true, force: true });
  if (hasDependenciesOf(checkout, root)) return symlinkSync(join(root, 'node_modules'), modules, 'junction');
  await run('npm', ['ci', '--include=dev', '--ignore-scripts', '--prefer-offline', '--no-audit'], { cwd: checkout });
}

/** Returns the built checkout. */
export async function buildRelease(commit: string) {
  const checkout = join(root, '.cache/releases', commit);
  const stamp = join(checkout, 'ready');
  const isBuilt = existsSync(stamp);
  if (!isBuilt) {
    rmSync(checkout, { recursive: true, force: true });
    mkdirSync(checkout, { recursive: true });
    await run('git', ['archive', '--output', join(checkout, 'source.tar'), commit], { cwd: root });
    await run('tar', ['-xf', 'source.tar'], { cwd: checkout });
  }
  await provideDependencies(checkout);
  if (!isBuilt) await run(process.execPath, ['infra/scripts/build.mjs', '--if-stale'], { cwd: checkout });
  writeFileSync(stamp, '');
  return checkout;
}
