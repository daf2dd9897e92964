/** What the hooks and `run` report after a call. */
import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { gatehouse } from '../../support/cli.js';
import { respondWith, startStubServer } from '../../support/mocks/stub-server.js';
import { bin, eventually, scratchFolder } from '../../support/programs.js';
import { useService } from '../../support/service.js';
import { pending, withdrawn } from '../agents/approver.js';

const output = 'what the tool printed';
const named = (tool_name, idOf) => (command) => ({
  session_id: 's',
  cwd: '/srv/app',
  tool_name,
  tool_input: { command },
  ...idOf(command),
});
const withId = (command) => ({ tool_use_id: `id of ${command}` });

/** Each host's call, and what it adds to that after one that succeeds and after one that exits with 2. */
const hosts = {
  claude: {
    call: named('Bash', withId),
    success: { hook_event_name: 'PostToolUse', tool_response: { stdout: output }, cwd: '/elsewhere' },
    failure: { hook_event_name: 'PostToolUseFailure', error: `Exit code 2\n${output}` },
    failed: { status: 'failed', exit_code: 2 },
  },
  codex: {
    call: named('Bash', withId),
    success: { hook_event_name: 'PostToolUse', tool_response: output },
    failure: { hook_event_name: 'PostToolUse', tool_response: output },
    failed: { status: 'ran' },
  },
  gemini: {
    call: named('run_shell_command', () => ({})),
    success: { tool_response: { llmContent: `Output: ${output}` } },
    failure: { tool_response: { llmContent: `Output: ${output}\nExit Code: 2` } },
    failed: { status: 'failed', exit_code: 2 },
  },
  cursor: {
    call: named('Shell', withId),
    success: { tool_output: JSON.stringify({ exitCode: 0, stdout: output }) },
    failure: { failure_type: 'error', error_message: output },
    failed: { status: 'failed' },
    blocked: { failure_type: 'permission_denied' },
  },
  copilot: {
    call: (command) => ({ sessionId: 's', cwd: '/srv/app', toolName: 'bash', toolArgs: JSON.stringify({ command }) }),
    success: { toolResult: { resultType: 'success', textResultForLlm: output } },
    failure: { error: output },
    failed: { status: 'failed' },
    blocked: { error: 'Denied by hook: Gatehouse blocked this action.' },
  },
  hermes: {
    call: named('terminal', () => ({})),
    success: { extra: { status: 'ok', result: JSON.stringify({ output, exit_code: 0 }) } },
    failure: { extra: { status: 'error', result: JSON.stringify({ output, exit_code: 2 }) } },
    failed: { status: 'failed', exit_code: 2 },
    blocked: { extra: { status: 'blocked' } },
  },
};

const service = useService();

const hook = (args, payload, options) => gatehouse(['hook', ...args], { input: JSON.stringify(payload), ...options });

async function after(host, payload, options) {
  expect(await hook(['end-call', host], payload, options)).toMatchObject({ code: 0, stdout: '{}\n', stderr: '' });
}

/** A slow server's report is sent by another process. */
const reported = ({ auditor }, count) => eventually(async () => (await auditor.events('outcome')).length === count);

test.each(Object.keys(hosts))('%s reports what ran, and what slipped past', async (host) => {
  const { call, success, failure, failed, blocked } = hosts[host];
  const tenant = await service.tenant();
  const options = { as: tenant.agent };
  await tenant.publish('approvals: { deny: ["helm *"] }');
  const calls = Object.entries({
    ls: success,
    make: failure,
    'helm list': success,
    ...(blocked && { 'helm test': blocked }),
  });
  for (const [command, ending] of calls) {
    await hook([host], call(command), options);
    await after(host, { ...call(command), ...ending }, options);
  }
  await reported(tenant, calls.length);
  await after(host, { ...call('id'), ...success }, options);
  await eventually(async () => (await tenant.auditor.events('discrepancy')).length >= 2);

  expect(await tenant.auditor.ok('GET', '/v1/sessions/s')).toMatchObject({
    items: [
      { execution: { status: 'ran' }, discrepancies: [] },
      { execution: failed, discrepancies: [] },
      { execution: { status: 'ran' }, discrepancies: ['ran_denied'] },
      ...(blocked ? [{ execution: { status: 'skipped' }, discrepancies: [] }] : []),
    ],
    unasked: [{ action: { command: 'id' }, agent: expect.stringMatching(`^${host}@`) }],
  });
});

describe('after a call', () => {
  const { call, success } = hosts.claude;

  test('every file of a patch has run, and a call that was rewritten shows', async () => {
    const tenant = await service.tenant();
    const options = { as: tenant.agent };
    const patch = {
      ...call('p'),
      tool_name: 'apply_patch',
      tool_input: { command: '*** Add File: a\n+x\n*** Add File: b\n+y' },
    };
    await hook(['codex'], patch, options);
    await after('codex', { ...patch, ...success }, options);
    await hook(['claude'], call('ls'), options);
    // As settings that name the one command for every event would.
    await hook(['claude'], { ...call('ls'), tool_input: { command: 'ls /root' }, ...success }, options);
    await reported(tenant, 3);
    await eventually(async () => (await tenant.auditor.events('discrepancy')).length > 0);
    const { items } = await tenant.auditor.ok('GET', '/v1/sessions/s');
    expect(items.map(({ discrepancies }) => discrepancies)).toEqual([[], [], ['ran_changed']]);
  });

  test("a person's answers, which Claude Code adds to its question, are neither a change nor reported", async () => {
    const tenant = await service.tenant();
    const question = { ...call('q'), tool_name: 'AskUserQuestion', tool_input: { questions: ['Which?'] } };
    await hook(['claude'], question, { as: tenant.agent });
    await after(
      'claude',
      { ...question, ...success, tool_input: { questions: ['Which?'], answers: [output] } },
      { as: tenant.agent },
    );
    await reported(tenant, 1);
    expect(await tenant.auditor.events('discrepancy')).toEqual([]);
  });

  test('calls without an id are told apart by their folder and their content', async () => {
    const tenant = await service.tenant();
    const calls = ['a', 'b'].flatMap((name) => [
      { ...hosts.gemini.call('ls'), tool_input: { command: 'ls', dir_path: `/srv/${name}` } },
      { ...hosts.gemini.call('ls'), tool_name: 'write_file', tool_input: { file_path: 'notes.txt', content: name } },
    ]);
    await Promise.all(calls.map((each) => hook(['gemini'], each, { as: tenant.agent })));
    await Promise.all(calls.slice(0, 2).map((each) => after('gemini', each, { as: tenant.agent })));
    await reported(tenant, 2);
    const { items, discrepancies } = await tenant.auditor.ok('GET', '/v1/sessions/s');
    expect([items.length, items.filter(({ execution }) => execution).length, discrepancies]).toEqual([4, 2, 0]);
  });

  test('an id that is made from a command gives no hold on a secret in it', async () => {
    const [one, other] = [await service.tenant(), await service.tenant()];
    const idAt = async ({ agent, auditor }) => {
      await hook(['gemini'], hosts.gemini.call('mysql -phunter2'), { as: agent });
      return (await auditor.events('decision'))[0].data.request.call_id;
    };
    expect(await idAt(one)).not.toBe(await idAt(other));
  });

  test('a server that hangs or fails keeps nobody waiting, and gets the report later, without the output', async () => {
    const server = await startStubServer(
      (response, request, count) => count > 1 && respondWith(count === 2 ? 503 : 200, {})(response, request, count),
    );
    onTestFinished(server.close);
    await after('claude', { ...call('ls'), ...success }, { as: server });
    await eventually(() => server.seen.length === 3);
    expect(new Set(server.seen.map(({ body }) => body)).size).toBe(1);
    expect(JSON.parse(server.seen[0].body)).toEqual({
      call_id: 'id of ls',
      session: 's',
      status: 'ran',
      agent: expect.any(String),
      actions: [{ kind: 'command', command: 'ls', shell: 'bash' }],
    });
  });

  test('a call that is too large or cannot be read still counts as having run', async () => {
    const { agent, auditor } = await service.tenant();
    await after('claude', { ...call('big'), tool_input: { command: 'x'.repeat(3 << 20) }, ...success }, { as: agent });
    await after('claude', { ...call('odd'), tool_input: {}, ...success }, { as: agent });
    await eventually(async () => (await auditor.events('discrepancy')).length === 2);
    expect((await auditor.ok('GET', '/v1/discrepancies')).items).toMatchObject([{ action: null }, { action: null }]);
  });

  test('nothing that goes wrong reaches the host', async () => {
    const { url } = service;
    await Promise.all([
      after('claude', { ...call('ls'), ...success }, {}),
      after('claude', { ...call('ls'), ...success }, { as: { url, key: 'wrong' } }),
      after('claude', [], {}),
      after('nobody', { ...call('ls'), ...success }, {}),
    ]);
  });
});

test('the hook withdraws its request when its host has killed the shell around it', async () => {
  const tenant = await service.tenant();
  const env = { HOME: scratchFolder('home'), GATEHOUSE_URL: tenant.agent.url, GATEHOUSE_KEY: tenant.agent.key };
  const shell = spawn('/bin/sh', ['-c', '"$0" "$1" hook codex || exit 2', process.execPath, bin], { env });
  shell.stdin.end(JSON.stringify(hosts.codex.call('rm -r old')));
  await eventually(async () => (await pending(tenant)).length === 1);
  shell.kill('SIGKILL');
  await eventually(async () => (await withdrawn(tenant)).length === 1);
  expect(await pending(tenant)).toEqual([]);
});

test('the doctor says how to upgrade a hook that does not report, and that loses no option', async () => {
  const { agent } = await service.tenant();
  const options = { as: agent, env: { HOME: scratchFolder('home') } };
  const file = join(options.env.HOME, 'settings.json');
  const command = `${process.execPath} ${bin} hook claude --timeout 60 --agent bot --unattended || exit 2`;
  const old = {
    PreToolUse: [{ matcher: '*', hooks: [{ type: 'command', command, timeout: 60, onFailure: 'block' }] }],
  };
  writeFileSync(file, JSON.stringify({ theme: 'dark', hooks: old }));
  const advice = async () =>
    /does not report what ran.*Run "gatehouse (.*)"/.exec(
      (await gatehouse(['doctor', 'claude', '--file', file], options)).stdout,
    )?.[1];

  await gatehouse((await advice()).split(' '), options);
  const { theme, hooks } = JSON.parse(readFileSync(file, 'utf8'));
  expect([theme, hooks.PreToolUse, await advice()]).toEqual(['dark', old.PreToolUse, undefined]);
  expect(hooks.PostToolUseFailure[0].hooks).toMatchObject([
    { command: expect.stringMatching(/end-call claude --agent bot/), async: true },
  ]);
});

test('run reports the exit code, or that it ran nothing', async () => {
  const tenant = await service.tenant();
  await tenant.publish('approvals: { deny: ["touch *"] }');
  for (const line of ['true', 'exit 7', 'touch a'])
    await gatehouse(['run', '--session', 's', '--', line], { as: tenant.agent });
  await reported(tenant, 3);
  expect((await tenant.auditor.ok('GET', '/v1/sessions/s')).items).toMatchObject([
    { execution: { status: 'ran', exit_code: 0 } },
    { execution: { status: 'failed', exit_code: 7 } },
    { execution: { status: 'skipped' }, discrepancies: [] },
  ]);
});
