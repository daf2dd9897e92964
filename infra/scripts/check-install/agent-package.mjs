/** Installs the agent package, and makes each of its parts work against a running server. */
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { peers, whole } from '../agent-package/manifest.mjs';
import { root } from '../tools.mjs';
import { homeIn, installFile, run, typeCheck } from './programs.mjs';

const maxBytes = 10_000_000;

const bytesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => statSync(join(folder, name)))
    .reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0);

async function checkProxy(options) {
  const server = [process.execPath, join(root, 'test/e2e/agents/mcp-server.mjs')];
  const client = new Client({ name: 'check-install', version: '1.0.0' });
  const args = ['mcp-proxy', '--unattended', '--', ...server];
  await client.connect(new StdioClientTransport({ command: 'gatehouse', args, ...options }));
  try {
    assert.equal((await client.callTool({ name: 'save', arguments: {} })).isError, undefined);
    assert.match((await client.callTool({ name: 'delete_all', arguments: {} })).content[0].text, /unattended/);
  } finally {
    await client.close();
  }
}

/** Both TypeScript and JavaScript. It names nothing of Node's, whose types the project lacks. */
const program = ({ url, key }) => `
import { ActionRefused, createClient } from 'gatehouse-agent';
import { compilePolicy, decide } from 'gatehouse-agent/engine';

const gatehouse = createClient(${JSON.stringify({ url, key })});
const { decision } = await gatehouse.guard({ action: { kind: 'command', command: 'ls' } });
const refusal = await gatehouse.guard({ action: { kind: 'command', command: 'rm -r old' }, unattended: true }).catch((error) => error);
const policy = compilePolicy('rules: [{ id: quiet, when: program.matches("^l"), verdict: deny }]');
console.log(decision.verdict, refusal instanceof ActionRefused, decide(policy, { action: { kind: 'command', command: 'ls' } }).verdict);
`;

/** These would pass if a type that comes from a schema had become `any`. */
const misuse = `
// @ts-expect-error
void gatehouse.decide({ action: { kind: 'unknown' } });
// @ts-expect-error
void (decision.verdict === 'perhaps');
`;

function checkExports(project, server) {
  writeFileSync(join(project, 'agent.mjs'), program(server));
  assert.equal(run(process.execPath, ['agent.mjs'], { cwd: project }), 'allow true deny\n');
  writeFileSync(join(project, 'agent.mts'), program(server) + misuse);
  typeCheck(project, ['agent.mts']);

  // Only now, so that the above is known to need none of them.
  for (const peer of peers) {
    const link = join(project, 'node_modules', peer);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(root, 'node_modules', peer), link);
  }
  const imports = Object.keys(whole.exports)
    .filter((subpath) => !subpath.endsWith('.json'))
    .map((subpath) => `import 'gatehouse-agent${subpath.slice(1)}';`);
  run(process.execPath, ['--input-type=module', '--eval', imports.join('')], { cwd: project });
}

/** `tarball` is a file or a URL. */
export async function checkAgentPackage(prefix, tarball, server) {
  // The server is no registry, so anything that the package wanted from one would fail.
  const flags = ['--allow-remote=all', `--registry=${server.url}/no-registry/`, `--cache=${join(prefix, 'cache')}`];
  const options = homeIn(prefix, installFile(prefix, tarball, flags));
  const bytes = bytesIn(join(prefix, 'lib'));
  assert(bytes < maxBytes, `The agent package takes ${bytes} bytes, and its limit is ${maxBytes}.`);

  assert.match(
    run('gatehouse', ['connect', server.url, 'claude'], { ...options, input: server.key }),
    /^ok +claude hook/m,
  );
  assert.equal(run('gatehouse', ['run', '--', 'echo', 'hello'], options), 'hello\n');
  run('gatehouse', ['approvals', 'test', '--', 'rm -r old'], { ...options, exits: 2 });
  await checkProxy(options);
  checkExports(join(prefix, 'lib'), server);
  const size = `${(bytes / 1e6).toFixed(1)} MB`;
  console.log(`ok  installed from ${basename(tarball)}, in ${size}: hook, run, mcp-proxy, client and types`);
}
