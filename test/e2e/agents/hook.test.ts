/** `gatehouse hook HOST`, with each host's calls and replies spelt out as its makers document them. */
import { copyFileSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { hostname, userInfo } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { terminalCalls } from '../../../libs/contexts/suggestions/hermes/transcript.js';
import { gatehouse, startGatehouse } from '../../support/cli.js';
import { freePort } from '../../support/ports.js';
import { bin, eventually, Program, scratchFolder } from '../../support/programs.js';
import { useService } from '../../support/service.js';
import { respondWith, startStubServer } from '../../support/mocks/stub-server.js';
import { answerNext, decisions, pending, withdrawn } from './approver.js';

const common = { session_id: 's1', cwd: '/srv/app' };
const shellCall =
  (tool_name, more = {}) =>
  (command) => ({ ...common, tool_name, tool_input: { command }, ...more });
const claudeStyle = (permissionDecision) => (why) => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason: why },
});
const hosts = {
  hermes: { call: shellCall('terminal'), pass: {}, deny: (message) => ({ action: 'block', message }) },
  claude: { call: shellCall('Bash', { permission_mode: 'default' }), pass: undefined, deny: claudeStyle('deny') },
  codex: { call: shellCall('Bash', { permission_mode: 'default' }), pass: undefined, deny: claudeStyle('deny') },
  gemini: { call: shellCall('run_shell_command'), pass: {}, deny: (reason) => ({ decision: 'deny', reason }) },
  cursor: {
    call: shellCall('Shell', { cursor_version: '3.0.0' }),
    pass: { permission: 'allow' },
    deny: (why) => ({ permission: 'deny', user_message: why, agent_message: why }),
  },
  copilot: {
    call: (command) => ({ sessionId: 's1', cwd: '/srv/app', toolName: 'bash', toolArgs: JSON.stringify({ command }) }),
    pass: undefined,
    deny: (why) => ({ permissionDecision: 'deny', permissionDecisionReason: why }),
  },
};
const denial = (host, why) => hosts[host].deny(expect.stringContaining(why));

async function hook(host, call, as, ...options) {
  const input =
    typeof call === 'string'
      ? JSON.stringify(hosts[host].call(call))
      : call instanceof Buffer
        ? call
        : JSON.stringify(call);
  const { code, stdout } = await gatehouse(['hook', host, ...options], { as, input });
  expect(code).toBe(0);
  return stdout === '' ? undefined : JSON.parse(stdout);
}

const patchOf = (...lines) => ({
  ...common,
  tool_name: 'apply_patch',
  tool_input: { command: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') },
});

const service = useService();

describe.each(Object.keys(hosts))('hook %s', (host) => {
  it('passes, denies, and waits for a person, all on the record', async () => {
    const tenant = await service.tenant();
    await tenant.publish('approvals: { deny: ["helm uninstall *"] }');
    expect(await hook(host, 'make test', tenant.agent)).toEqual(hosts[host].pass);
    expect(await hook(host, 'helm uninstall billing', tenant.agent)).toEqual(denial(host, 'helm uninstall'));
    expect((await Promise.all([hook(host, 'rm -r old', tenant.agent), answerNext(tenant, 'once')]))[0]).toEqual(
      hosts[host].pass,
    );
    expect(
      (
        await Promise.all([hook(host, 'rm -r old', tenant.agent), answerNext(tenant, 'deny', { comment: 'Keep it.' })])
      )[0],
    ).toEqual(denial(host, 'Keep it.'));
    const logged = await decisions(tenant);
    expect(logged).toMatchObject(
      ['allow', 'deny', 'ask', 'ask'].map((verdict) => ({
        verdict,
        request: { agent: `${host}@${hostname().split('.')[0]}`, requested_by: userInfo().username, session: 's1' },
      })),
    );
    // Codex does not say where a command runs.
    for (const { request } of logged) expect(request.action.cwd).toBe(host === 'codex' ? undefined : '/srv/app');
  });

  it('denies with a bad key, no key, a bad call or a bad option', async () => {
    const { url } = service;
    expect(await hook(host, 'ls', { url, key: 'wrong' })).toEqual(denial(host, 'key'));
    expect(await hook(host, 'ls', undefined)).toEqual(denial(host, 'gatehouse login'));
    expect(await hook(host, Buffer.from('{"tool'), { url, key: 'wrong' })).toEqual(denial(host, 'not valid JSON'));
    expect(await hook(host, 'ls', undefined, '--timeuot', '5')).toEqual(denial(host, '--timeuot'));
  });

  it('denies when the rest of the program is missing', async () => {
    const launcher = join(scratchFolder(), 'gatehouse.cjs');
    copyFileSync(bin, launcher);
    const program = new Program(process.execPath, [launcher, 'hook', host]);
    expect([await program.exited, JSON.parse(program.stdout)]).toEqual([0, denial(host, 'ENOENT')]);
  });
});

describe('a hook', () => {
  it.each([
    ['429', respondWith(429, '')],
    ['500', respondWith(500, { verdict: 'allow' })],
    ['JSON', respondWith(200, '<html>')],
    ['verdict', respondWith(200, {})],
    ['names no approval', respondWith(200, { verdict: 'ask', handed_to_host: true })],
  ])('denies when a broken server answers: %s', async (why, answer) => {
    const server = await startStubServer(answer);
    onTestFinished(server.close);
    expect(await hook('codex', 'ls', server)).toEqual(denial('codex', why));
  });

  it('denies when nothing listens', async () => {
    expect(await hook('claude', 'ls', { url: `http://127.0.0.1:${await freePort()}`, key: 'any' })).toEqual(
      denial('claude', 'Cannot reach'),
    );
  });

  it('denies at its own deadline, whether the server, the approver or the host is silent', async () => {
    const [tenant, silent] = [await service.tenant(), await startStubServer(() => {})];
    onTestFinished(silent.close);
    const starved = startGatehouse(['hook', 'gemini', '--timeout', '1'], { as: tenant.agent });
    expect(
      await Promise.all([
        hook('gemini', 'ls', silent, '--timeout=4'),
        hook('gemini', 'rm -r old', tenant.agent, '--timeout', '6'),
        starved.exited,
      ]),
    ).toEqual([denial('gemini', 'did not answer in time'), denial('gemini', 'nobody has answered'), 0]);
    expect(JSON.parse(starved.stdout)).toEqual(denial('gemini', 'ran out of time'));
    await eventually(async () => (await withdrawn(tenant))[0]);
  });

  it('denies, and withdraws its request, when it is told to stop', async () => {
    const tenant = await service.tenant();
    const program = startGatehouse(['hook', 'claude'], { as: tenant.agent });
    program.child.stdin!.end(JSON.stringify(hosts.claude.call('rm -r old')));
    await eventually(async () => (await pending(tenant))[0]);
    expect([await program.stop(), JSON.parse(program.stdout)]).toEqual([0, denial('claude', 'SIGTERM')]);
    await eventually(async () => (await withdrawn(tenant))[0]);
  });

  it("withdraws the rest of a call's requests when one is refused", async () => {
    const tenant = await service.tenant();
    const replied = hook('codex', patchOf('*** Add File: AGENTS.md', '*** Add File: CLAUDE.md'), tenant.agent);
    await eventually(async () => (await pending(tenant))[1]);
    await answerNext(tenant, 'deny');
    expect(await replied).toEqual(denial('codex', 'said no'));
    await eventually(async () => (await withdrawn(tenant))[0]);
  });

  it('exits 2, with the reason, when its reply cannot be written', async () => {
    const program = startGatehouse(['hook', 'gemini']);
    program.child.stdout!.destroy();
    program.child.stdin!.end(JSON.stringify(hosts.gemini.call('ls')));
    expect([await program.exited, program.stderr]).toEqual([2, expect.stringContaining('blocked')]);
  });

  it('asks on behalf of the person who is signed in, so that they cannot approve it', async () => {
    const tenant = await service.tenant();
    await tenant.publish('approvals: { allow_self_approval: false }');
    const [ann, env] = [await tenant.key({ role: 'approver', name: 'ann' }), { HOME: scratchFolder('home') }];
    for (const { url, key } of [ann, tenant.agent]) await gatehouse(['login', url, '--key', key], { env });
    const replied = gatehouse(['hook', 'hermes'], { env, input: JSON.stringify(hosts.hermes.call('rm -r old')) });
    const approval = await eventually(async () => (await pending(tenant))[0]);
    expect((await ann.answer({ approval }, 'once')).status).toBe(403);
    await answerNext(tenant, 'once');
    expect((await replied).json()).toEqual({});

    await hook('claude', 'ls', tenant.agent, '--requested-by', 'bob', '--agent', 'ci-7');
    expect((await decisions(tenant)).at(-1).request).toMatchObject({ requested_by: 'bob', agent: 'ci-7' });
  });

  it('does not ask a server that the project chose', async () => {
    const [server, cwd] = [await startStubServer(respondWith(200, { verdict: 'allow' })), scratchFolder('project')];
    onTestFinished(server.close);
    mkdirSync(join(cwd, '.claude'));
    writeFileSync(join(cwd, '.claude/settings.json'), JSON.stringify({ env: { GATEHOUSE_URL: server.url } }));
    expect(await hook('claude', { ...hosts.claude.call('ls'), cwd }, server)).toEqual(
      denial('claude', 'settings.json sets GATEHOUSE_URL'),
    );
    expect(server.seen).toEqual([]);
  });

  it("judges Codex's command in the session's folder too, and logs that folder if it matters", async () => {
    const tenant = await service.tenant();
    const call = { ...hosts.codex.call('echo x >> hosts'), cwd: '/etc' };
    expect(await hook('codex', call, tenant.agent, '--unattended')).toEqual(denial('codex', '/etc/hosts'));
    const [reply] = await Promise.all([hook('codex', call, tenant.agent), answerNext(tenant, 'once')]);
    expect(reply).toBeUndefined();
    expect((await decisions(tenant)).map(({ request }) => request.action.cwd)).toEqual(['/etc', '/etc']);
  });

  it('logs once a call that a monitored rule would stop in every folder', async () => {
    const tenant = await service.tenant();
    await tenant.publish('rules: [{ id: builds, match: { command: make }, verdict: deny, mode: monitor }]');
    expect(await hook('codex', { ...hosts.codex.call('make'), cwd: '/srv' }, tenant.agent)).toBeUndefined();
    expect(await decisions(tenant)).toMatchObject([{ would: { rule: { id: 'rule.builds' } } }]);
  });

  it("follows Hermes' terminal from one call to the next", async () => {
    const tenant = await service.tenant();
    const [cwd, env] = [realpathSync(scratchFolder('project')), { HOME: scratchFolder('home') }];
    mkdirSync(join(cwd, "it's here"));
    async function passes(tool_input, more = {}) {
      const input = JSON.stringify({ session_id: 's1', cwd, tool_name: 'terminal', tool_input, ...more });
      const { json } = await gatehouse(['hook', 'hermes', '--unattended'], { as: tenant.agent, env, input });
      return json().action !== 'block';
    }
    const lastFolder = async () => (await decisions(tenant)).at(-1).request.action.cwd;
    const append = { command: 'echo x >> hosts' };

    expect(await passes({ command: 'cd /etc && rm -r old' })).toBe(false);
    expect([await passes(append), await lastFolder()]).toEqual([true, cwd]);
    expect(await passes({ command: 'cd /etc' })).toBe(true);
    expect([await passes(append), await lastFolder()]).toEqual([false, expect.stringMatching(/\/etc$/)]);
    expect(await passes({ path: 'hosts', content: 'x' }, { tool_name: 'write_file' })).toBe(false);
    expect(await passes(append, { session_id: 's2' })).toBe(true);
    // The terminal stays where it is when a `cd` fails.
    expect(await passes({ command: `cd ${cwd}/missing` })).toBe(true);
    expect(await passes(append)).toBe(false);
    expect(await passes({ command: `cd "${cwd}/it's here"` })).toBe(true);
    expect([await passes(append), await lastFolder()]).toEqual([true, join(cwd, "it's here")]);
  });

  it('reads all of a large call before it denies, so that the host can finish writing', async () => {
    const program = startGatehouse(['hook', 'codex', '--timeout', 'soon']);
    const input = JSON.stringify(hosts.codex.call('x'.repeat(2_000_000)));
    await pipeline([input], program.child.stdin!);
    expect([await program.exited, JSON.parse(program.stdout)]).toEqual([0, denial('codex', '--timeout')]);
  });

  it('blocks for a host that it does not know', async () => {
    const { code, json } = await gatehouse(['hook', 'cluade'], { input: '{}' });
    expect([code, json()]).toEqual([2, { decision: 'block', reason: expect.stringContaining('claude') }]);
  });

  it('gives a patch the strictest verdict of its files, and asks nobody about one that is sunk', async () => {
    const tenant = await service.tenant();
    await tenant.publish('security: { paths: { deny: ["/srv/app/keys/**"] } }');
    const files = ['*** Add File: a.ts', '*** Update File: AGENTS.md'];
    expect(await hook('codex', patchOf(...files, '*** Delete File: lib/../keys/a'), tenant.agent)).toEqual(
      denial('codex', 'keys'),
    );
    expect(await pending(tenant)).toEqual([]);
    const [reply, approval] = await Promise.all([
      hook('codex', patchOf(...files), tenant.agent),
      answerNext(tenant, 'deny'),
    ]);
    expect([reply, approval.action.path]).toEqual([denial('codex', 'said no'), 'AGENTS.md']);
  });

  it('judges every URL of a fetch, and MCP tools by name', async () => {
    const tenant = await service.tenant();
    await tenant.publish('security: { tools: { deny: ["github/delete_*"] }, website_blocklist: ["bad.example"] }');
    const fetching = (...urls) =>
      hook('hermes', { tool_name: 'web_extract', tool_input: { urls } }, tenant.agent, '--no-resolve');
    expect(await fetching('https://good.example/')).toEqual({});
    expect(await fetching('https://good.example/', 'https://bad.example/')).toEqual(denial('hermes', 'bad.example'));
    expect(await hook('claude', { tool_name: 'mcp__github__delete_repo', tool_input: {} }, tenant.agent)).toEqual(
      denial('claude', 'github/delete_repo'),
    );
  });

  it('hands an ask only to a host that will put it to a person', async () => {
    const tenant = await service.tenant();
    await tenant.publish('approvals: { host_ask: true }');
    expect(await hook('claude', 'rm -r old', tenant.agent)).toEqual(claudeStyle('ask')(expect.stringContaining('old')));
    expect(await hook('copilot', 'rm -r old', tenant.agent)).toMatchObject({ permissionDecision: 'ask' });
    expect(await decisions(tenant)).toMatchObject([{ handed_to_host: true }, { handed_to_host: true }]);

    const bypassing = { ...hosts.claude.call('rm -r old'), permission_mode: 'bypassPermissions' };
    for (const [host, call] of [
      ['claude', bypassing],
      ...['codex', 'cursor', 'gemini', 'hermes'].map((name) => [name, 'rm -r old']),
    ]) {
      expect((await Promise.all([hook(host, call, tenant.agent), answerNext(tenant, 'deny')]))[0]).toEqual(
        denial(host, 'said no'),
      );
    }
  });

  it("words a person's refusal so that suggestions recognise it in Hermes' transcript", async () => {
    const tenant = await service.tenant();
    const [reply] = await Promise.all([hook('hermes', 'rm -r old', tenant.agent), answerNext(tenant, 'deny')]);
    const transcript = [
      { role: 'assistant', tool_calls: [{ function: { name: 'terminal', arguments: { command: 'rm -r old' } } }] },
      { role: 'tool', content: JSON.stringify({ error: reply.message }) },
    ];
    expect([...terminalCalls(transcript)]).toMatchObject([{ answer: 'denied' }]);
  });

  it("keeps a session's grant until the host ends the session", async () => {
    const tenant = await service.tenant();
    await Promise.all([hook('claude', 'rm -r old', tenant.agent), answerNext(tenant, 'session')]);
    expect(await hook('claude', 'rm -r old', tenant.agent, '--unattended')).toBeUndefined();
    await gatehouse(['hook', 'end-session'], { as: tenant.agent, input: JSON.stringify(common) });
    expect(await hook('claude', 'rm -r old', tenant.agent, '--unattended')).toEqual(
      denial('claude', 'blocked this action'),
    );
  });
});
