/** `check-install.mjs [git|tarball|FILE.tgz]…`: installs the last commit, or a packed file, outside the checkout, and makes it and the agent package do their main jobs. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { checkAgentPackage } from './check-install/agent-package.mjs';
import { homeIn, installFile, quietly, run, scratch, typeCheck } from './check-install/programs.mjs';
import { root } from './tools.mjs';

const clone = join(scratch, 'clone');

function cloned() {
  if (!existsSync(clone)) run('git', ['clone', '--quiet', root, clone]);
  return clone;
}

function packed(folder) {
  const output = run('npm', ['pack', folder, '--pack-destination', scratch, ...quietly], { cwd: cloned() });
  return join(scratch, output.trim().split('\n').at(-1));
}

/** A clone that is not built yet borrows the checkout's build, to save time: the install from git has tried a fresh one. */
function packedAgent() {
  if (!existsSync(join(cloned(), 'dist')) && existsSync(join(root, 'dist/built'))) {
    symlinkSync(join(root, 'node_modules'), join(clone, 'node_modules'));
    cpSync(join(root, 'dist'), join(clone, 'dist'), { recursive: true });
  }
  const tarball = packed('./apps/agent');
  assert.equal(run('git', ['status', '--porcelain', '--ignored', 'apps'], { cwd: clone }), '');
  return tarball;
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
  tarball: (prefix) => installFile(prefix, packed('.')),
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
  typeCheck(project, [...types, 'client.mts', 'engine.mts']);
  assert.match(run(process.execPath, ['engine.mjs'], { cwd: project }), /^deny /);
}

/** `agentTarball` is checked against this server, in place of the one that the server offers. */
async function checkMainJob(prefix, programs, agentTarball) {
  const options = homeIn(prefix, programs);
  const server = spawn('gatehouse', ['serve', '--json'], {
    ...options,
    env: { ...options.env, GATEHOUSE_PORT: '0' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const closed = once(server, 'close');
  try {
    const { value: greeting = '{}' } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
    const { url, agent_key } = JSON.parse(greeting);
    assert(url, `gatehouse serve did not start: ${greeting}`);
    assert.match(await (await fetch(url)).text(), /<script/, 'The console is missing.');
    run('gatehouse', ['approvals', 'test', '--', 'rm -r old'], { ...options, exits: 2 });
    assert.equal(run('gatehouse', ['run', '--', 'echo', 'hello'], options), 'hello\n');
    run('gatehouse', ['hook', 'install', 'claude'], options);
    assert.match(run('gatehouse', ['doctor'], options), /^ok +log/m);
    const offered = `${url}/gatehouse-agent.tgz`;
    assert((await fetch(offered, { method: 'HEAD' })).ok, 'The agent package is missing.');
    await checkAgentPackage(`${prefix}-agent`, agentTarball ?? offered, { url, key: agent_key });
  } finally {
    server.kill();
    await closed;
  }
}

try {
  const wanted = process.argv.length > 2 ? process.argv.slice(2) : ['tarball', 'git'];
  for (const name of wanted)
    assert(name in sources || name.endsWith('.tgz'), `Expected "tarball", "git" or a .tgz file, not "${name}".`);
  for (const name of wanted) {
    const prefix = join(scratch, basename(name, '.tgz'));
    const programs = name in sources ? sources[name](prefix) : installFile(prefix, resolve(name));
    await checkMainJob(prefix, programs, name === 'git' ? packedAgent() : undefined);
    checkExports(prefix);
    console.log(`ok  installed from ${basename(name)}: serve, console, hook, log and exports`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
