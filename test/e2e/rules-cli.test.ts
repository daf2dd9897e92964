/** A policy's rules, as the dry runs, the client and an agent's hooks meet them. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { createClient } from '#client';
import { gatehouse, startGatehouse } from '../support/cli.js';
import { bin, eventually, root, scratchFolder } from '../support/programs.js';
import { useService } from '../support/service.js';
import { requestFor, type Tenant } from '../support/tenant.js';

const policy = `defaults: { url: deny }
rules:
  - { id: docs, match: { host: docs.example }, when: 'context.branch == "main"', verdict: allow }
  - id: prod
    match: { command: 'kubectl *' }
    when: context.kube_context.matches("^prod") && !read_only
    verdict: ask
  - { id: interns, match: { command: 'make a' }, when: 'agent.labels.tier == "intern=1"', verdict: deny }
  - { id: named, match: { command: 'make b' }, when: 'agent.name == "bot" && agent.owner == "ann"', verdict: deny }
  - { id: freeze, match: { command: 'make c' }, verdict: deny, from: 2090-01-01 }
  - { id: unsaved, match: { command: 'make d' }, when: 'size(context.unsaved) == 2', verdict: deny }
  - { id: closed, match: { command: 'make e' }, verdict: deny, message: Use the release pipeline. }
  - { id: trial, match: { command: 'echo *' }, verdict: deny, mode: monitor }
  - { id: tool-trial, match: { tool: 'notes/*' }, verdict: deny, mode: monitor }
`;
const would = { verdict: 'deny', rule: { id: 'rule.trial', category: 'policy', source: 'org' } };

const service = useService();
let tenant: Tenant;
let cwd: string;
beforeAll(async () => {
  tenant = await service.tenant();
  await tenant.publish(policy);
  cwd = scratchFolder('rules');
  writeFileSync(join(cwd, 'policy.yaml'), policy);
});

describe.each(['offline', 'against a server'])('a dry run %s', (where) => {
  const run = (command: string[], rest: string[], input?: string) =>
    where === 'offline'
      ? gatehouse([...command, '--policy', 'policy.yaml', ...rest], { cwd, input })
      : gatehouse([...command, ...rest], { as: tenant.admin, input });
  const tried = (...rest: string[]) => run(['approvals', 'test'], rest);

  it.each([
    ['kubectl apply -f a', ['--context', 'kube_context=prod-eu', '--context', 'branch=main'], 'rule.prod'],
    ['make a', ['--label', 'team=web', '--label', 'tier=intern=1'], 'rule.interns'],
    ['make b', ['--agent', 'bot', '--owner', 'ann'], 'rule.named'],
    ['make c', ['--at', '2090-01-02'], 'rule.freeze'],
    ['make d', ['--context', 'unsaved=a', '--context', 'unsaved=b'], 'rule.unsaved'],
  ])('of %s follows %j', async (command, options, rule) => {
    expect((await tried('--json', ...options, '--', command)).json()).toMatchObject({ rule });
    expect((await tried('--', command)).code).toBe(0);
  });

  it('tells what a monitored rule would do, and exits as allowed', async () => {
    const { code, stdout } = await tried('--', 'echo hi');
    expect(code).toBe(0);
    expect(stdout).toContain('Would:   deny, by rule.trial (org)');
    expect(stdout).toContain('rule.trial: echo hi (monitored; would deny)');
    expect((await tried('--json', '--', 'echo hi')).json()).toMatchObject({ verdict: 'allow', would });
  });

  it('takes what-ifs on each line of eval', async () => {
    const lines = [
      requestFor('kubectl apply -f a', { context: { kube_context: 'prod' } }),
      requestFor('make a', { labels: { tier: 'intern=1' } }),
      requestFor('make b', { agent: 'bot', owner: 'ann' }),
      requestFor('make c', { at: '2090-01-01T01:00:00+01:00' }),
      requestFor('make c'),
      requestFor('echo hi'),
      requestFor('make c', { at: 'soon' }),
    ];
    const { stdout } = await run(['eval'], [], lines.map((line) => JSON.stringify(line)).join('\n'));
    expect(JSON.parse(`[${stdout.trim().replaceAll('\n', ',')}]`)).toMatchObject([
      ...['prod', 'interns', 'named', 'freeze'].map((id) => ({ rule: { id: `rule.${id}` } })),
      { verdict: 'allow' },
      { verdict: 'allow', would },
      { error: expect.stringContaining('at') },
    ]);
  });

  it('of a script places rules and defaults on their lines, and fails on nothing that is monitored', async () => {
    const script = 'echo hi\nkubectl apply -f a\ncurl https://other.example/\ncurl https://docs.example/\n';
    const context = ['--context', 'kube_context=prod', '--context', 'branch=main'];
    expect((await run(['check'], ['--json', ...context, '-'], script)).json()).toMatchObject({
      verdict: 'deny',
      findings: [
        { line: 2, rule: 'rule.prod', verdict: 'ask' },
        { line: 3, rule: 'policy.default-url', verdict: 'deny' },
      ],
      monitored: [{ line: 1, rule: 'rule.trial' }],
    });
    const { code, stdout } = await run(['check'], ['-'], 'ls\necho hi\n');
    expect(code).toBe(0);
    expect(stdout).toContain('-:2: monitored, would deny [rule.trial]');
    expect(stdout).toContain('nothing would ask or be denied. What is only monitored would stop 1 line.');
    const [{ results }] = (await run(['check'], ['--sarif', '-'], 'echo hi\n')).json().runs;
    expect(results).toMatchObject([{ ruleId: 'rule.trial', level: 'note' }]);
  });
});

it.each([
  [['--label', 'intern'], 'Expected NAME=VALUE'],
  [['--label', '1x=y'], "a label's name"],
  [['--label', 'a=1', '--label', 'a=2'], 'the label a only once'],
  [['--context', 'cluster=prod'], 'one of the fields kube_context, '],
  [['--context', 'constructor=x'], 'one of the fields'],
  [['--agent', ''], 'a name of 1 to 256'],
  [['--at', 'tomorrow'], 'Expected a time'],
  [['--at', '2027-02-30'], 'a day that exists'],
])('approvals test refuses %j', async (options, message) => {
  const { code, stderr } = await gatehouse(['approvals', 'test', ...options, '--', 'ls']);
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
});

it('keeps zod out of the bundle of approvals test', () => {
  expect(readFileSync(join(root, 'dist/bundles/approvals-test.js'), 'latin1').includes('ZodError')).toBe(false);
});

describe('the client', () => {
  it('passes the context, and exposes would', async () => {
    const { client } = tenant.agent;
    const action = { kind: 'command', command: 'kubectl apply -f a' } as const;
    const refusal = client.guard({ action, context: { kube_context: 'prod' }, unattended: true });
    await expect(refusal).rejects.toMatchObject({ kind: 'denied', decision: { rule: { id: 'rule.prod' } } });
    const { decision } = await client.guard({ action: { kind: 'command', command: 'echo hi' } });
    expect(decision).toMatchObject({ verdict: 'allow', would });
  });

  it('checks the addresses of a host that only its context allows', async () => {
    const { url, key } = tenant.agent;
    const client = createClient({ url, key, resolve: async () => ['10.0.0.7'] });
    const action = { kind: 'url', url: 'https://docs.example/' } as const;
    expect(await client.decide({ action, context: { branch: 'main' } })).toMatchObject({
      verdict: 'deny',
      reason: expect.stringContaining('10.0.0.7'),
    });
  });
});

describe('an agent', () => {
  const hook = (command: string) =>
    gatehouse(['hook', 'claude'], {
      as: tenant.agent,
      input: JSON.stringify({ session_id: 's', cwd: '/srv/app', tool_name: 'Bash', tool_input: { command } }),
    });

  it("reads a rule's message from its hook", async () => {
    expect((await hook('make e')).json().hookSpecificOutput).toMatchObject({
      permissionDecision: 'deny',
      permissionDecisionReason: expect.stringContaining('Use the release pipeline. (rule rule.closed'),
    });
  });

  it('hears nothing of a monitored rule from its hook', async () => {
    expect(await hook('echo hi')).toMatchObject({ code: 0, stdout: '', stderr: '' });
    expect((await hook('echo hi; make e')).stdout).not.toMatch(/trial|monitor|would/);
  });

  it('hears nothing of it from run', async () => {
    const run = (...args: string[]) => gatehouse(['run', ...args], { as: tenant.agent });
    expect(await run('--', 'echo', 'hi')).toMatchObject({ code: 0, stdout: 'hi\n', stderr: '' });
    const [allowed, refused] = [await run('--json', '--', 'echo', 'hi'), await run('--json', '--', 'echo hi; make e')];
    expect([allowed.json().ran, refused.json().refusal]).toEqual([true, 'denied']);
    expect(allowed.stdout + refused.stdout).not.toMatch(/trial|monitor|would/);
  });

  it('hears nothing of it from the MCP proxy', async () => {
    const server = [process.execPath, join(root, 'test/e2e/agents/mcp-server.mjs')];
    const env = { GATEHOUSE_URL: tenant.agent.url, GATEHOUSE_KEY: tenant.agent.key };
    const client = new Client({ name: 'test', version: '1.0.0' });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [bin, 'mcp-proxy', '--', ...server], env }),
    );
    onTestFinished(() => client.close());
    const result = await client.callTool({ name: 'received', arguments: {} });
    expect(result.isError).toBeFalsy();
    expect(JSON.stringify(result)).not.toMatch(/trial|monitor|would/);
    const { data } = (await tenant.auditor.events('decision.made')).at(-1);
    expect(data.findings).toMatchObject([{ rule: 'rule.tool-trial', cleared: { by: 'monitor' } }]);
  });
});

it("the terminal's inbox shows an approval's context as text", async () => {
  const context = { kube_context: 'prod-eu', branch: 'a\u202eb' };
  await tenant.agent.decide('kubectl apply -f b', { context });
  const shown = 'default cluster “prod-eu”, branch “a<U+202E>b”';
  expect((await gatehouse(['approvals', 'list'], { as: tenant.approver })).stdout).toContain(shown);
  const watch = startGatehouse(['approvals', 'watch'], { as: tenant.approver });
  onTestFinished(async () => {
    await watch.stop();
  });
  await eventually(() => watch.stdout.includes('With no answer'));
  expect(watch.stdout).toContain(`Context, on the agent's word: ${shown}`);
});
