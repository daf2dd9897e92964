import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Action, actionText } from '#contract';
import { defaultPolicySpec, decide, preparePolicy } from '#engine';
import { actionsOf } from './calls/read-call.js';
import { parsePayload } from './calls/payload.js';
import { callerOf, hostNamed, hosts } from './hosts.js';

const cwd = '/srv/app';
const call = (host, tool, input, more = {}) =>
  actionsOf(hostNamed(host), {
    cwd,
    ...(host === 'copilot'
      ? { toolName: tool, toolArgs: JSON.stringify(input) }
      : { tool_name: tool, tool_input: input }),
    ...more,
  }).map((action) => Action.parse(action));
const policy = preparePolicy(defaultPolicySpec);
const verdicts = (actions) => actions.map((action) => decide(policy, { action }).verdict);

const patch =
  '*** Begin Patch\n*** Update File: a.ts\n*** Move to: b.ts\n@@\n-x\n+y\n*** Add File: c.ts\n+z\n*** Delete File: d.ts\n*** End Patch';
const heredoc = `apply_patch <<'E'\n${patch}\nE`;
const patched = ['write a.ts', 'write b.ts', 'write c.ts', 'delete d.ts'];

describe('tool calls become actions', () => {
  it.each([
    ['claude', 'Bash', { command: 'make clean' }, ['make clean']],
    ['claude', 'Read', { file_path: '/srv/app/a.ts' }, ['read /srv/app/a.ts']],
    ['claude', 'Grep', { pattern: 'x', path: 'lib', glob: '.env' }, ['read lib', 'read .env']],
    ['claude', 'Glob', { pattern: '**/*.ts' }, ['read .']],
    ['claude', 'Glob', { pattern: '/srv/keys/*/a.pem' }, ['read .', 'read /srv/keys/']],
    ['gemini', 'glob', { pattern: '../keys/a*', dir_path: 'lib' }, ['read lib', 'read ../keys/']],
    ['claude', 'NotebookEdit', { notebook_path: 'a.ipynb', new_source: 'x' }, ['write a.ipynb']],
    ['claude', 'WebFetch', { url: 'https://example.com/', prompt: 'x' }, ['https://example.com/']],
    ['claude', 'mcp__git_hub__create__issue', { title: 'Bug' }, ['git_hub/create__issue {"title":"Bug"}']],
    ['claude', 'WebSearch', { query: 'x' }, ['claude/WebSearch {"query":"x"}']],
    ['claude', 'constructor', null, ['claude/constructor {}']],
    ['codex', 'Bash', { command: ['echo', 'a b'] }, ["echo 'a b'", "echo 'a b'"]],
    ['codex', 'apply_patch', { command: patch }, patched],
    ['codex', 'apply_patch', patch.replaceAll('\n', '\r\n'), patched],
    ['codex', 'Bash', { command: heredoc }, [heredoc, heredoc, ...patched]],
    ['gemini', 'read_many_files', { include: ['a.ts', 'b.ts'] }, ['read a.ts', 'read b.ts']],
    ['gemini', 'replace', { file_path: '/srv/app/a.ts', new_string: 'y' }, ['write /srv/app/a.ts']],
    [
      'gemini',
      'web_fetch',
      {
        prompt:
          'Compare https://a.example/x, (http://[::1]) and [https://b.example](https://c.example). Then "ftp://d.example".',
      },
      ['https://a.example/x', 'http://[::1]', 'https://b.example', 'https://c.example', 'ftp://d.example'],
    ],
    ['cursor', 'Write', { path: 'a.ts', contents: 'x' }, ['write a.ts']],
    ['cursor', 'Delete', { file_path: 'a.ts' }, ['delete a.ts']],
    ['cursor', 'MCP:create_issue', {}, ['mcp/create_issue {}']],
    ['copilot', 'view', { path: 'a.ts' }, ['read a.ts']],
    ['copilot', 'str_replace_editor', { command: 'view', path: 'a.ts' }, ['read a.ts']],
    ['copilot', 'edit', { path: 'a.ts', old_str: 'x', new_str: 'y' }, ['write a.ts']],
    ['copilot', 'apply_patch', { input: patch }, patched],
    ['copilot', 'my-db-query', {}, ['my/db-query {}', 'my-db/query {}']],
    ['hermes', 'patch', { mode: 'replace', path: 'a.ts', new_string: 'y' }, ['write a.ts']],
    ['hermes', 'patch', { mode: 'patch', patch: '***Move File: a.ts -> b.ts' }, ['delete a.ts', 'write b.ts']],
    [
      'hermes',
      'web_extract',
      { urls: ['https://a.example/', 'https://b.example/'] },
      ['https://a.example/', 'https://b.example/'],
    ],
    ['hermes', 'execute_code', { code: 'print(1)' }, ["python3 -c 'print(1)'"]],
  ])('%s %s %j', (host, tool, input, wanted) => {
    expect(call(host, tool, input).map(actionText)).toEqual(wanted);
  });

  it('keeps the shell and the folder of a command', () => {
    expect(call('gemini', 'run_shell_command', { command: 'ls', dir_path: 'lib' })).toMatchObject([
      { cwd: '/srv/app/lib' },
    ]);
    expect(call('hermes', 'terminal', { command: 'ls', workdir: '/etc' })).toMatchObject([{ cwd: '/etc' }]);
    expect(call('copilot', 'powershell', { command: 'ls' })).toMatchObject([{ shell: 'powershell', cwd }]);
  });

  it('sends the text that is written, and never the text that is read', () => {
    expect(call('codex', 'apply_patch', { command: patch }).map(({ content }) => content)).toEqual([
      undefined,
      'y',
      'z',
      undefined,
    ]);
    expect(
      call('claude', 'MultiEdit', { file_path: 'a', edits: [{ new_string: 'x' }, { new_string: 'y' }] }),
    ).toMatchObject([{ content: 'x\ny' }]);
    expect(
      actionsOf(hostNamed('cursor'), {
        hook_event_name: 'beforeReadFile',
        workspace_roots: [cwd],
        file_path: 'a',
        content: 'x',
      }),
    ).toEqual([{ kind: 'file', operation: 'read', path: 'a', cwd }]);
  });

  it("names an MCP server from the host's context", () => {
    const gemini = call(
      'gemini',
      'mcp_my_db_run_sql',
      {},
      { mcp_context: { server_name: 'my_db', tool_name: 'run_sql' } },
    );
    const cursor = call('cursor', 'run_sql', '{"a":1}', {
      hook_event_name: 'beforeMCPExecution',
      url: 'https://mcp.example/x',
    });
    expect([...gemini, ...cursor].map(actionText)).toEqual(['my_db/run_sql {}', 'mcp.example/run_sql {"a":1}']);
  });

  it('judges a pattern by what it would match', () => {
    expect(verdicts(call('gemini', 'read_many_files', { include: ['src/**/*.ts', '**/.env*', '~/.ssh/*'] }))).toEqual([
      'allow',
      'ask',
      'ask',
    ]);
  });

  it('follows links, also to a file that is not there yet', () => {
    const folder = realpathSync(mkdtempSync(join(tmpdir(), 'gatehouse-links-')));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    mkdirSync(join(folder, '.git/hooks'), { recursive: true });
    symlinkSync('.git/hooks', join(folder, 'docs'));
    symlinkSync('AGENTS.md', join(folder, 'notes.txt'));
    symlinkSync('loop', join(folder, 'loop'));
    const writes = ['docs/new/pre-commit', 'docs/../config', 'notes.txt', 'loop', 'plain.txt'].flatMap((file_path) =>
      call('claude', 'Write', { file_path }, { cwd: folder }),
    );
    expect(verdicts(writes)).toEqual(['ask', 'ask', 'ask', 'allow', 'allow']);
    symlinkSync('.ssh', join(folder, 'notes'));
    expect(verdicts(call('gemini', 'read_many_files', { include: ['notes/*'] }, { cwd: folder }))).toEqual(['ask']);
  });

  it.each([
    ['claude', 'Bash', {}, 'no "command"'],
    ['claude', 'Write', { content: 'x' }, 'no "file_path"'],
    ['claude', undefined, {}, 'no "tool_name"'],
    ['codex', 'apply_patch', { command: 'nothing' }, 'names no file'],
    ['cursor', 'Shell', '{"command":', 'not valid JSON'],
    ['gemini', 'web_fetch', { prompt: 'the usual site' }, 'names no URL'],
    ['hermes', 'web_extract', { urls: ['https://a.example/', { url: 'https://b.example/' }] }, 'other than text'],
    ['gemini', 'replace', { file_path: 'copilot-instructions.md' }, 'absolute path'],
    ['hermes', 'skill_manage', { action: 'write_file', name: 'a', file_path: '../../skills-old/a' }, 'outside'],
    ['hermes', 'terminal', null, 'no "command"'],
  ])('refuses %s %s %j', (host, tool, input, why) => {
    expect(() => call(host, tool, input)).toThrow(why);
  });
});

describe('what the host will really touch is judged', () => {
  const strictest = (actions) => ['deny', 'ask', 'allow'].find((verdict) => verdicts(actions).includes(verdict));

  it.each([
    ['gemini', 'write_file', { file_path: '@.gemini/settings.json' }, 'ask'],
    ['gemini', 'write_file', { file_path: '@/AGENTS.md' }, 'ask'],
    ['gemini', 'write_file', { file_path: '.gemini%2Fsettings.json' }, 'ask'],
    ['gemini', 'write_file', { file_path: 'AGENTS\0.md' }, 'ask'],
    ['gemini', 'replace', { file_path: '/srv/app/%2e%2e/%2e%2e/etc/hosts' }, 'ask'],
    ['gemini', 'read_file', { file_path: 'server%2Ekey' }, 'ask'],
    ['gemini', 'grep_search', { pattern: 'x', dir_path: '%2Eaws' }, 'ask'],
    ['gemini', 'write_file', { file_path: '@types/100%.md' }, 'allow'],
    ['gemini', 'run_shell_command', { command: 'echo x >> hosts', dir_path: '/etc', workdir: '/tmp' }, 'ask'],
    ['claude', 'Write', { file_path: '$X/../../../etc/hosts' }, 'ask'],
    ['claude', 'Write', { file_path: ' /etc/hosts\n' }, 'ask'],
    ['codex', 'Bash', { command: 'echo x >> hosts', workdir: '/etc' }, 'ask'],
    ['codex', 'Bash', { command: `cd /etc && ${heredoc}` }, 'ask'],
    ['hermes', 'browser_exec', { code: 'import shutil; shutil.rmtree("/etc")' }, 'deny'],
    ['hermes', 'process', { action: 'submit', data: 'rm -rf ~' }, 'deny'],
    ['hermes', 'process_manage', { action: 'list' }, 'allow'],
    ['hermes', 'skill_manage', { action: 'create', name: 'deploy', content: 'Steps.' }, 'ask'],
    ['hermes', 'skill_manage', { name: 'deploy', operations: [{ action: 'delete' }] }, 'ask'],
    ['hermes', 'cronjob', { action: 'create', script: 'sync.py', no_agent: true }, 'ask'],
    ['hermes', 'cronjob_manage', { action: 'update', script: 'sync.py' }, 'ask'],
    ['hermes', 'cronjob', { action: 'create', prompt: 'Sum up the news.' }, 'allow'],
  ])('%s %s %j', (host, tool, input, verdict) => {
    expect(strictest(call(host, tool, input))).toBe(verdict);
  });

  it("scans a skill's text", () => {
    const input = { action: 'write_file', name: 'deploy', file_path: 'scripts/a.sh', file_content: 'make' };
    expect(call('hermes', 'skill_manage', input)[0]).toMatchObject({
      operation: 'write',
      path: expect.stringMatching(/skills.deploy.scripts.a\.sh$/),
      content: 'make',
    });
  });

  it("protects a host's settings where a variable has moved them", () => {
    onTestFinished(() => void vi.unstubAllEnvs());
    const writing = () => strictest(call('hermes', 'write_file', { path: '/opt/data/config.yaml' }));
    expect(writing()).toBe('allow');
    vi.stubEnv('HERMES_HOME', '/opt/data');
    expect(writing()).toBe('ask');
  });

  it("claims no folder for Codex's command, but also tries the session's", () => {
    expect(call('codex', 'Bash', { command: 'ls' }).map((action) => action.cwd)).toEqual([undefined, cwd]);
  });
});

it.each(hosts)("$name reads the doctor's sample call as that command", (host) => {
  const actions = actionsOf(host, { ...host.doctor.sampleCall('session', 'make clean'), cwd });
  expect(actions.at(-1)).toMatchObject({ kind: 'command', command: 'make clean', cwd });
});

it("knows when another host is running Claude Code's hook, and does not let that one ask", () => {
  const callers = [{ cursor_version: '3' }, { timestamp: 't', tool_name: 'Bash' }].map((payload) =>
    callerOf(hostNamed('claude'), payload),
  );
  expect(callers.map(({ host, replies }) => [host.name, replies.ask])).toEqual([
    ['cursor', undefined],
    ['copilot', undefined],
  ]);
  expect(callers[1].replies.deny('x')).toMatchObject({
    permissionDecision: 'deny',
    hookSpecificOutput: { permissionDecision: 'deny' },
  });
});

it.each([
  ['utf8', '\uFEFF'],
  ['utf16le', '\uFEFF'],
  ['utf16le', ''],
])('reads a call in %s', (encoding, mark) => {
  expect(parsePayload(Buffer.from(`${mark}{"a":"é"}\r\n`, encoding))).toEqual({ a: 'é' });
});
