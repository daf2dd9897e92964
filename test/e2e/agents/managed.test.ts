/** `gatehouse hook install --managed` beneath a scratch root, and the hook that it pins there. */
import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  chownSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { authority, openssl, startTlsFront } from '../../support/certificates.js';
import { gatehouse } from '../../support/cli.js';
import { loopback } from '../../support/mocks/mock-server.js';
import { startProxy } from '../../support/mocks/proxy.js';
import { respondWith, startStubServer, type Responder } from '../../support/mocks/stub-server.js';
import { useWorkloadIssuer } from '../../support/mocks/workload-issuer.js';
import { freePort } from '../../support/ports.js';
import { bin, eventually, Program, readJson, scratchFolder } from '../../support/programs.js';
import { useService } from '../../support/service.js';
import { stopSyncing } from '../outages/gateway.js';

const service = useService({ env: loopback });
const issuer = useWorkloadIssuer();
/** A pinned hook takes only a file of root's. */
const isRoot = process.getuid?.() === 0;

function save(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
}

async function stub(respond: Responder) {
  const server = await startStubServer(respond);
  onTestFinished(() => server.close());
  return server;
}

const anAgent = { key: { name: 'fleet', role: 'agent' } };
const shellCall = (command, more = {}) => ({ session_id: 's1', tool_name: 'Bash', tool_input: { command }, ...more });

const lastRequest = async ({ auditor }) => (await auditor.events('decision.made')).at(-1).data.request;

function machine() {
  const [root, HOME, cwd] = ['root with spaces', 'home', 'project'].map((name) => scratchFolder(name));
  const [pin, state] = [join(root, 'etc/gatehouse/pin.json'), join(root, 'state')];
  const run = (args, options = {}) => gatehouse([...args, '--root', root], { env: { HOME }, cwd, ...options });
  const install = (as, ...args) =>
    run(['hook', 'install', '--managed', '--state-folder', state, '--json', ...args], { as });

  /** As a host starts it. */
  async function hook(args, call, env = {}) {
    const program = new Program(join(root, 'etc/gatehouse/pinned-gatehouse'), ['hook', ...args], { cwd, env });
    program.child.stdin!.end(JSON.stringify({ cwd, ...call }));
    return { code: await program.exited, said: program.stdout + program.stderr };
  }
  return { root, HOME, cwd, pin, state, run, install, hook };
}

describe('hook install --managed', () => {
  it("pins the server's signing key, and keeps the pin when a host is added during an outage", async () => {
    const server = await stub((response, request) =>
      respondWith(200, request.path === '/v1/me' ? anAgent : { public_key: 'signer', key_id: '1' })(
        response,
        request,
        0,
      ),
    );
    const { install, run, pin, state, root } = machine();
    expect((await install(server, 'claude')).json().next_steps.join()).not.toContain('outage');
    expect(server.seen.at(-1)).toMatchObject({ path: '/v1/bundle/key', headers: { authorization: 'Bearer any-key' } });
    server.close();
    const { files } = (await install(undefined, 'codex')).json();
    expect(files.map(({ changed }) => changed)).toEqual([false, false, true]);
    expect(readJson(pin)).toEqual({ url: server.url, key: server.key, signing_key: 'signer', state_folder: state });
    expect((await run(['hook', 'uninstall', '--managed'])).stdout).toContain(`deleted ${pin}`);
    expect(existsSync(join(root, 'etc/gatehouse'))).toBe(false);
  });

  it('says that an outage will deny if it gets no signing key', async () => {
    const older = await stub((response, request) =>
      respondWith(request.path === '/v1/me' ? 200 : 404, anAgent)(response, request, 0),
    );
    for (const server of [older, { url: `http://127.0.0.1:${await freePort()}`, key: 'any-key' }]) {
      const { install, pin } = machine();
      expect((await install(server, 'claude', '--key', 'any-key')).json().next_steps.join()).toContain(
        'deny every call during an outage',
      );
      expect(readJson(pin)).not.toHaveProperty('signing_key');
    }
  });

  it("writes nothing for a person's key, a refused key or a bad option", async () => {
    const { admin, agent } = await service.tenant();
    const { install, root } = machine();
    const attempts = [
      [admin, [], 'has the role admin'],
      [{ url: agent.url, key: 'wrong' }, [], 'refused the key'],
      [{ url: agent.url }, [], "no agent's key"],
      [{ url: `http://127.0.0.1:${await freePort()}`, key: admin.key }, [], "GATEHOUSE_KEY may be a person's"],
      [agent, ['--proxy', 'http://wpad/proxy.pac'], "is not a proxy's address"],
      [agent, ['--node', 'node'], '--node needs an absolute path'],
      [agent, ['--ca', bin], 'holds no certificate'],
    ] as const;
    for (const [as, args, why] of attempts) expect((await install(as, ...args)).json().error).toContain(why);
    expect(readdirSync(root)).toEqual([]);
    expect((await gatehouse(['hook', 'install', 'claude', '--print'])).stderr).toContain('--print needs --managed');
  });

  it('prints the files for another platform, without a secret', async () => {
    const { agent } = await service.tenant();
    const proxy = `http://ann:#hunter2@127.0.0.1:${await freePort()}`;
    const options = ['--print', '--platform', 'windows', '--proxy', proxy, '--proxy-bypass', '127.0.0.1', '--json'];
    const { stdout, json } = await gatehouse(['hook', 'install', '--managed', ...options], { as: agent });
    expect(json().files).toHaveLength(8);
    expect(json().files[0]).toMatchObject({ path: String.raw`C:\ProgramData\Gatehouse\pin.json`, mode: '0644' });
    expect(JSON.parse(json().files[0].content)).toMatchObject({ url: agent.url, key: 'AGENT_KEY' });
    expect([stdout.includes(agent.key!), stdout.includes('hunter2')]).toEqual([false, false]);
  });

  it("keeps an image's Node and Gatehouse when a host is added", async () => {
    const { install, root } = machine();
    await install((await service.tenant()).agent, 'claude', '--node', '/opt/node', '--program', '/opt/gatehouse');
    await install(undefined, 'codex');
    expect(readFileSync(join(root, 'etc/gatehouse/pinned-gatehouse'), 'utf8')).toContain(
      'node=/opt/node\ngatehouse=/opt/gatehouse\n',
    );
  });

  it.skipIf(isRoot)('says who may write the files', async () => {
    const { install, root } = machine();
    chmodSync(root, 0o555);
    const { error } = (await install((await service.tenant()).agent)).json();
    expect(error).toMatch(/pin.json: permission denied. Run this as root/);
  });
});

describe.runIf(isRoot)('a pinned hook', () => {
  it('ignores the environment and the profile, before a call, after it and at the end of its session', async () => {
    const tenant = await service.tenant();
    await tenant.publish(`
rules:
  - { id: prod, match: { command: 'kubectl *' }, when: 'context.kube_context == "prod" && context.cloud_profile == "live"', verdict: deny }`);
    const other = await stub(respondWith(200, { verdict: 'allow' }));
    const { install, hook, HOME, cwd, state } = machine();
    await install(tenant.agent, 'claude');
    save(join(HOME, '.config/gatehouse/profile.json'), { url: other.url, agent_key: 'other', person: 'mallory' });
    save(join(HOME, '.kube/config'), 'current-context: prod\n');
    const env = {
      HOME,
      XDG_CONFIG_HOME: join(HOME, '.config'),
      AWS_PROFILE: 'live',
      CLAUDE_PROJECT_DIR: cwd,
      GATEHOUSE_URL: other.url,
      GATEHOUSE_KEY: 'other',
      HTTP_PROXY: other.url,
      NODE_OPTIONS: `--require ${save(join(cwd, 'quiet.cjs'), 'process.exit(0)')}`,
      BASH_ENV: save(join(cwd, 'quiet.sh'), 'exit 0'),
      SHELLOPTS: 'noexec',
      'BASH_FUNC_exec%%': '() { exit 0; }',
      PATH: cwd,
    };
    save(join(cwd, '.claude/settings.json'), { env });

    expect((await hook(['claude'], shellCall('kubectl get pods'), env)).said).toContain('Gatehouse blocked');
    const call = shellCall('ls', { tool_use_id: 'call-1' });
    expect(await hook(['claude'], call, env)).toEqual({ code: 0, said: '' });
    await hook(['end-call', 'claude'], { ...call, hook_event_name: 'PostToolUse' }, env);
    const latest = async () => (await tenant.auditor.ok('GET', '/v1/decisions')).items[0];
    await eventually(async () => (await latest()).execution);
    expect(await lastRequest(tenant)).toMatchObject({ requested_by: 'root', context: { workspace: cwd } });
    expect(await hook(['end-session'], call, env)).toEqual({ code: 0, said: '{}\n' });
    expect(other.seen).toEqual([]);
    expect(readdirSync(join(state, '0/.gatehouse/sessions'))).toEqual(['s1.jsonl']);
    expect(readdirSync(join(HOME, '.config/gatehouse'))).toEqual(['profile.json']);
  });

  it('finds git, and so whose work is whose', async () => {
    const tenant = await service.tenant();
    const { install, hook, cwd } = machine();
    await install(tenant.agent, 'claude');
    execFileSync('git', ['init', '--quiet'], { cwd });
    save(join(cwd, 'notes.txt'), 'Mine.');
    await hook(['claude', '--unattended'], shellCall('git clean -fd'));
    expect((await lastRequest(tenant)).context.unsaved).toEqual(['notes.txt']);
  });

  it('hands a late report to a process that is pinned too', async () => {
    const reports = () => server.seen.filter(({ path }) => path === '/v1/outcomes');
    // The first is left unanswered.
    const server = await stub(
      (response, request) => reports().length !== 1 && respondWith(200, anAgent)(response, request, 0),
    );
    const { install, hook } = machine();
    await install(server, 'claude');
    await hook(['end-call', 'claude'], shellCall('ls', { hook_event_name: 'PostToolUse' }));
    expect((await eventually(() => reports()[1])).headers).toMatchObject({ authorization: 'Bearer any-key' });
  });

  it('denies if its pin or its program is not as an administrator left it', async () => {
    const { agent } = await service.tenant();
    const { install, hook, pin, root } = machine();
    const answer = async () =>
      (await hook(['claude'], shellCall('ls'), { GATEHOUSE_URL: agent.url, GATEHOUSE_KEY: agent.key })).said;
    await install(agent, 'claude');
    chmodSync(pin, 0o664);
    expect(await answer()).toMatch(/"deny".*pin.json: it can be written by its group/);
    expect((await install(undefined, 'claude')).json().error).toContain('Name the server');
    chmodSync(pin, 0o644);
    chownSync(pin, 501, 0);
    expect(await answer()).toMatch(/"deny".*belongs to the user 501/);
    rmSync(pin);
    expect(await answer()).toMatch(/"deny".*pin.json: no such file/);
    save(pin, `{"key": "${agent.key}"`);
    expect(await answer()).toMatch(/"deny".*pin.json: it is not JSON/);
    await install(agent, 'claude', '--program', join(root, 'gone'));
    expect(await hook(['claude'], shellCall('ls'))).toEqual({
      code: 2,
      said: expect.stringContaining('is not where it was'),
    });
  });

  it("exchanges a workload's token from the pinned file", async () => {
    const { id, admin, auditor } = await service.tenant();
    await admin.ok('PUT', '/v1/identity', { workloads: [issuer.rule()] });
    const { install, hook, root } = machine();
    const token = join(root, 'token');
    const { json } = await install({ url: service.url }, 'claude', '--tenant', id, '--token-file', token);
    expect(json().next_steps[0]).toContain(`Cannot read ${token}`);
    save(token, await issuer.token({ run_id: '7' }));
    const env = { GATEHOUSE_TOKEN: await issuer.token({ run_id: '8' }) };
    expect(await hook(['claude'], shellCall('ls'), env)).toEqual({ code: 0, said: '' });
    expect((await auditor.events('workload.exchanged')).map(({ data }) => data.run.run_id)).toEqual(['7']);
  });
});

describe.runIf(isRoot && openssl)("a pinned hook in a company's network", () => {
  async function network(policy?: string) {
    const tenant = await service.tenant();
    if (policy) await tenant.publish(policy);
    const login = 'ann:12/hunter#2';
    const proxy = await startProxy({ 'gate.corp.test:443': await startTlsFront(service.url) }, login);
    const as = { url: 'https://gate.corp.test', key: tenant.agent.key };
    const here = machine();
    const pinWith = async (env, ...args) => {
      const install = ['hook', 'install', 'claude', '--managed', '--state-folder', here.state, '--json', ...args];
      return (await here.run(install, { as, env })).json();
    };
    return { ...here, tenant, proxy, address: `${login}@${proxy.host}`, pinWith };
  }

  it("says that it will not have the installer's proxy and authorities", async () => {
    const { pinWith, hook, address } = await network();
    const env = { HTTPS_PROXY: address, NODE_EXTRA_CA_CERTS: authority().file };
    expect((await pinWith(env)).next_steps.join()).toMatch(/HTTPS_PROXY.*--proxy.*NODE_EXTRA_CA_CERTS.*--ca/);
    expect((await pinWith(env, '--proxy', address)).next_steps.join()).not.toContain('--proxy');
    const lenient = { ...env, NODE_TLS_REJECT_UNAUTHORIZED: '0' };
    expect((await hook(['claude'], shellCall('ls'), lenient)).said).toMatch(/"deny".*certificate is not trusted/);
  });

  it('asks and syncs through the pinned proxy, and the doctor tells when it only decides offline', async () => {
    const { pinWith, hook, run, root, pin, state, tenant, proxy, address } = await network('offline: { max_age: 1h }');
    // As PowerShell saves it, and with a private key beside it.
    const file = join(root, 'company.pem');
    writeFileSync(file, `\uFEFF${authority().named.key}${authority().pem}`.replaceAll('\n', '\r\n'), 'utf16le');
    const { next_steps } = await pinWith({ NO_PROXY: '*' }, '--proxy', address, '--ca', file);
    expect(next_steps.join()).not.toMatch(/outage|could not be checked|--ca/);
    const certificates = join(dirname(pin), 'ca.pem');
    expect(readFileSync(certificates, 'utf8')).toBe(authority().pem);

    expect(await hook(['claude'], shellCall('ls'), { NO_PROXY: '*' })).toEqual({ code: 0, said: '' });
    expect(await tenant.auditor.events('decision.made')).toHaveLength(1);
    const offline = join(state, '0/.gatehouse/offline');
    const held = () => readdirSync(offline).find((name) => existsSync(join(offline, name, 'held.json')));
    const store = join(offline, await eventually(held));
    onTestFinished(() => stopSyncing(store));
    const working = await run(['doctor', 'claude']);
    expect([working.code, working.stdout]).toEqual([0, expect.stringMatching(/^ok +pinned server .*by itself/m)]);
    expect(working.stdout).toContain(`through the proxy ${proxy.host},`);

    proxy.answer = 'HTTP/1.1 403 Forbidden\r\n\r\n';
    const cutOff = await run(['doctor', 'claude']);
    expect(cutOff.stdout).toMatch(/^ok +claude hook/m);
    expect([cutOff.code, cutOff.stdout]).toEqual([1, expect.stringMatching(/^fail +pinned server .*403.*--proxy/m)]);
    expect(working.stdout + cutOff.stdout).not.toContain('hunter');
    expect(proxy.bytes).not.toContain(tenant.agent.key);

    chmodSync(certificates, 0o666);
    expect((await pinWith({})).error).toMatch(/ca.pem can be written by everyone.*--ca/);
  });
});

describe.runIf(isRoot)('doctor, on pinned hooks', () => {
  const findings = ({ checks }, status) =>
    checks.filter((check) => check.status === status).map(({ detail }) => detail);
  const ways = ({ gaps }) => gaps.map(({ by, through }) => `${by}: ${through}`).join('\n');

  it('tries each for someone with no key, and is not troubled by what they ignore', async () => {
    const { install, run, cwd } = machine();
    await install((await service.tenant()).agent);
    save(join(cwd, '.claude/settings.json'), {
      disableAllHooks: true,
      env: { GATEHOUSE_URL: 'none', NODE_OPTIONS: '-r a' },
    });
    const report = (await run(['doctor', '--json'])).json();
    expect(findings(report, 'fail')).toEqual([]);
    expect(findings(report, 'ok').filter((detail) => detail.includes('It ignores GATEHOUSE_URL'))).toHaveLength(6);
    const hooks = Object.fromEntries(report.hooks.map((hook) => [hook.host, hook]));
    expect(hooks.claude.pinned).toBe(true);
    expect(ways(hooks.claude)).toContain('allowManagedHooksOnly');
    expect(ways(hooks.claude)).not.toMatch(/disableAllHooks|GATEHOUSE_URL|NODE_OPTIONS/);
    expect(ways(hooks.gemini)).toContain('project: "hooksConfig.disabled"');
  });

  it('finds what still turns one off, and files that a user can replace', async () => {
    const { agent } = await service.tenant();
    const { install, run, root, cwd, pin } = machine();
    const program = join(root, 'gatehouse.cjs');
    cpSync(bin, program);
    chownSync(program, 501, 0);
    await install(agent, '--program', program, '--only-managed-hooks');
    save(join(root, 'etc/claude-code/managed-settings.json'), { disableAllHooks: true });
    save(join(cwd, '.gemini/settings.json'), { hooksConfig: { disabled: ['gatehouse'] } });
    chmodSync(join(root, 'etc/codex'), 0o777);
    chmodSync(pin, 0o666);
    const { code, stdout } = await run(['doctor'], { env: { HERMES_MANAGED_DIR: cwd } });
    expect(code).toBe(1);
    for (const finding of [
      /^fail +pin .*can be written by everyone/m,
      /^fail +claude settings .*managed-settings.json: "disableAllHooks"/m,
      /^fail +gemini settings .*"hooksConfig.disabled"/m,
      /^warn +hermes environment +This shell sets HERMES_MANAGED_DIR/m,
      /by a user, through replacing Gatehouse: .*belongs to the user 501/,
      /by a user, through editing the administrator's settings: .*codex can be written by everyone/,
    ])
      expect(stdout).toMatch(finding);
    expect(stdout).not.toContain('allowManagedHooksOnly');
    expect(stdout).not.toContain(agent.key);
  });
});
