/** What the build, start and test scripts share: running a tool, and knowing whether work is due. */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** Runs a Node script in the project's root, and exits as it did if it fails. */
export function node(args, { stdout = 'inherit' } = {}) {
  const { status } = spawnSync(process.execPath, args, { cwd: root, stdio: ['ignore', stdout, 'inherit'] });
  if (status !== 0) process.exit(status ?? 1);
}

/** The same, while this process gets on with other work. */
export async function nodeInBackground(args) {
  const [status] = await once(spawn(process.execPath, args, { cwd: root, stdio: ['ignore', 2, 'inherit'] }), 'exit');
  if (status !== 0) process.exit(status ?? 1);
}

export const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/** Replaces the folder with esbuild's output, in ASCII. esbuild escapes all but regular expressions, and one wide character doubles a text in memory. */
export function writeBundles(folder, outputFiles) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  for (const { path, text } of outputFiles) writeFileSync(path, text.replace(/[\u0080-\uffff]/g, escaped));
}

function modified(path) {
  if (!existsSync(path)) return 0;
  const stats = statSync(path);
  return stats.isDirectory()
    ? Math.max(stats.mtimeMs, ...readdirSync(path).map((name) => modified(join(path, name))))
    : stats.mtimeMs;
}

export function isStale(output, ...inputs) {
  const built = modified(join(root, output));
  return inputs.some((input) => modified(join(root, input)) > built);
}

function isInstalled() {
  const modules = join(root, 'node_modules');
  // A linked folder is somebody else's to keep, and `npm ci` would empty it.
  if (lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink()) return true;
  if (!existsSync(join(modules, '.package-lock.json'))) return false;
  const packagesOf = (path) => readJson(path).packages;
  const present = packagesOf(join(modules, '.package-lock.json'));
  return Object.entries(packagesOf(join(root, 'package-lock.json'))).every(
    ([path, { version, optional }]) => path === '' || optional || present[path]?.version === version,
  );
}

/** Installs the locked dependencies, the build tools among them, unless they are already there. */
export function install() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    console.error(`Gatehouse needs Node 20.19 or later; this is ${process.version}.`);
    process.exit(1);
  }
  if (isInstalled()) return;
  console.error('Installing dependencies…');
  // Inside a global install npm passes its own flags down, and they would send these packages elsewhere.
  const flags = [
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
    '--global=false',
    '--dry-run=false',
  ];
  node([process.env.npm_execpath, 'ci', ...flags], { stdout: 2 });
}
