/** Reads the public surface of a built checkout, the same way for a release and for the working tree. */
import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { gatehouse } from '../cli.js';
import { binOf, readJson, root } from '../programs.js';
import type { Api } from '../tenant.js';
import { exportedTypes } from './exported-types.js';

const builtFiles = (checkout: string) =>
  readdirSync(join(checkout, 'dist'), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.js'))
    .map((path) => join(checkout, 'dist', path));

/** The first group of each match, anywhere in the built code. */
export function namesInCode(checkout: string, pattern: RegExp) {
  const matches = builtFiles(checkout).flatMap((path) => [...readFileSync(path, 'utf8').matchAll(pattern)]);
  return [...new Set(matches.map(([, name]) => name))].sort();
}

/** The program refuses a near miss and names the real setting, which tells settings from other words in its code. */
async function settings(checkout: string) {
  const words = namesInCode(checkout, /\b(GATEHOUSE_[A-Z_]+)/g);
  const env = Object.fromEntries(words.map((word) => [`${word}_`, 'x']));
  const { stderr } = await gatehouse(['migrate'], { env, bin: binOf(checkout) });
  return words.filter((word) => stderr.includes(`did you mean ${word}?`));
}

async function commands(checkout: string) {
  const script = join(root, 'test/support/releases/list-commands.mjs');
  return JSON.parse((await promisify(execFile)(process.execPath, [script, binOf(checkout)])).stdout);
}

/** The digest of the SQL that each numbered module exports. A moved one leaves its old build behind, so there can be two. */
function migrations(checkout: string) {
  const digestOf = (path: string) => hash('sha256', Object.values(createRequire(path)(path)).join());
  return builtFiles(checkout)
    .filter((path) => /^\d{4}-[\w-]+\.js$/.test(basename(path)))
    .map((path) => ({ name: basename(path, '.js'), sha256: digestOf(path) }));
}

function entryPoints(checkout: string) {
  const { name, bin, exports } = readJson(checkout, 'package.json');
  const conditions = Object.entries<object | string>(exports).flatMap(([entry, target]) =>
    typeof target === 'string' ? [entry] : Object.keys(target).map((condition) => `${entry} (${condition})`),
  );
  // Installed hooks hold the program's path.
  return [name, ...Object.entries<string>(bin).map(([program, path]) => `${program} at ${path}`), ...conditions];
}

/** Each part is kept in a fixture of its name. `api` is any key at a server that runs this checkout. */
export const surface = {
  openapi: (_: string, api: Api) => api.ok('GET', '/openapi.json'),
  'policy.schema': (_: string, api: Api) => api.ok('GET', '/policy.schema.json'),
  rules: async (_: string, api: Api) => (await api.ok('GET', '/v1/rules')).items.map(({ id }) => id),
  commands,
  settings,
  'entry-points': entryPoints,
  exports: exportedTypes,
  migrations,
};
