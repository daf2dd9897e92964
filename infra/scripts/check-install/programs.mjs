/** What the checks of both packages share: a folder outside the checkout, and running programs in it. */
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { root } from '../tools.mjs';

export const scratch = mkdtempSync(join(tmpdir(), 'gatehouse-install-'));
export const quietly = ['--no-audit', '--no-fund', '--prefer-offline', '--loglevel=error'];

export function run(program, args, { exits = 0, ...options } = {}) {
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd: scratch, encoding: 'utf8', ...options });
  assert.equal(status, exits, `${program} ${args.join(' ')}\n${error ?? ''}${stdout}${stderr}`);
  return stdout;
}

/** Leaves the package in PREFIX/lib/node_modules, and returns the folder of its program. */
export function installFile(prefix, tarball, flags = []) {
  run('npm', ['install', '--global', '--prefix', prefix, ...quietly, ...flags, tarball]);
  return join(prefix, 'bin');
}

/** The options that run a program as a new user who has installed it. */
export function homeIn(prefix, programs) {
  const home = join(prefix, 'home');
  mkdirSync(home);
  return { cwd: home, env: { HOME: home, PATH: programs + delimiter + process.env.PATH } };
}

export function typeCheck(project, args) {
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  run(process.execPath, [tsc, '--noEmit', '--strict', '--module', 'nodenext', ...args], { cwd: project });
}
