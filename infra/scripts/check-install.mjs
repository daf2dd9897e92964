/** `check-install.mjs [git|tarball|FILE.tgz]…`: installs the last commit, or a packed file, outside the checkout, and makes it do the main job. */
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { root } from './tools.mjs';

const scratch = mkdtempSync(join(tmpdir(), 'gatehouse-install-'));
const clone = join(scratch, 'clone');
const quietly = ['--no-audit', '--no-fund', '--prefer-offline', '--loglevel=error'];

function run(program, args, { exits = 0, ...options } = {}) {
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd: scratch, encoding: 'utf8', ...options });
  assert.equal(status, exits, `${program} ${args.join(' ')}\n${error ?? ''}${stdout}${stderr}`);
  return stdout;
}

function cloned() {
  if (!existsSync(clone)) run('git', ['clone', '--quiet', root, clone]);
  return clone;
}

function installFile(prefix, tarball) {
  run('npm', ['install', '--global', '--prefix', prefix, ...quietly, tarball]);
  return join(prefix, 'bin');
}

/** Each leaves the package in PREFIX/lib/node_modules, and returns the folder of its program. */
const sources = {
  git(prefix) {
    // Into a project: with --global, npm prepares a git URL by a second global install, which races the first.
    const project = join(prefix, 'lib');
    mkdirSync(project, { recursive: true });
    writeFileSync(join(project, 'package.json'), '{}');
    run('npm', ['install', ...quietly, `git+${pathToFileURL(cloned()).href}`], { cwd: project });
    return join(project, 'node_modules/.bin');
  },
  tarball(prefix) {
    const packed = run('npm', ['pack', '--pack-destination', scratch, ...quietly], { cwd: cloned() });
    return installFile(prefix, join(scratch, packed.trim().split('\n').at(-1)));
  },
};

/** Type-checks the manual's TypeScript example in a project that has the package, and runs the engine's. */
function checkExports(prefix) {
  const project = join(prefix, 'lib');
  const page = readFileSync(join(root, 'docs/client.md'), 'utf8');
  const example = (language) => new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``).exec(page)[1];
  const misuse = "// @ts-expect-error\nvoid gatehouse.decide({ action: { kind: 'unknown' } });\n";
  writeFileSync(join(project, 'client.mts'), example('ts') + misuse);
  for (const name of ['engine.mts', 'engine.mjs']) writeFileSync(join(project, name), example('js'));
  const types = ['--types', 'node', '--typeRoots', join(root, 'node_modules/@types')];
  run(
    process.execPath,
    [
      join(root, 'node_modules/typescript/bin/tsc'),
      '--noEmit',
      '--strict',
      '--module',
      'nodenext',
      ...types,
      'client.mts',
      'engine.mts',
    ],
    { cwd: project },
  );
  assert.match(run(process.execPath, ['engine.mjs'], { cwd: project }), /^deny /);
}

async function checkMainJob(prefix, programs) {
  const home = join(prefix, 'home');
  mkdirSync(home);
  const options = { cwd: home, env: { HOME: home, PATH: programs + delimiter + process.env.PATH } };
  const server = spawn('gatehouse', ['serve', '--json'], {
    cwd: home,
    env: { ...options.env, GATEHOUSE_PORT: '0' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const closed = once(server, 'close');
  try {
    const { value: greeting = '{}' } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
    const { url } = JSON.parse(greeting);
    assert(url, `gatehouse serve did not start: ${greeting}`);
    assert.match(await (await fetch(url)).text(), /<script/, 'The console is missing.');
    run('gatehouse', ['approvals', 'test', '--', 'rm -r old'], { ...options, exits: 2 });
    assert.equal(run('gatehouse', ['run', '--', 'echo', 'hello'], options), 'hello\n');
    run('gatehouse', ['hook', 'install', 'claude'], options);
    assert.match(run('gatehouse', ['doctor'], options), /^ok +log/m);
  } finally {
    server.kill();
    await closed;
  }
}

try {
  const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sources);
  for (const name of wanted)
    assert(name in sources || name.endsWith('.tgz'), `Expected "tarball", "git" or a .tgz file, not "${name}".`);
  for (const name of wanted) {
    const prefix = join(scratch, basename(name, '.tgz'));
    await checkMainJob(prefix, name in sources ? sources[name](prefix) : installFile(prefix, resolve(name)));
    checkExports(prefix);
    console.log(`ok  installed from ${basename(name)}: serve, console, hook, log and exports`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
