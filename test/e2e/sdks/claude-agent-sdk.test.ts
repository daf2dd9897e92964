/** The real `query`, which starts the real Claude Code, with a scripted model. Its commands only touch files in a scratch project. */
import { existsSync } from 'node:fs';
import { createSdkMcpServer, query, tool } from '@anthropic-ai/claude-agent-sdk';
import { beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { withGatehouse } from '../../../libs/adapters/claude-agent-sdk.js';
import { anthropicModel } from '../../support/mocks/anthropic.js';
import { startStubServer } from '../../support/mocks/stub-server.js';
import { freePort } from '../../support/ports.js';
import { eventually, scratchFolder } from '../../support/programs.js';
import { Project } from '../../support/project.js';
import { useService } from '../../support/service.js';
import { answerNext, withdrawn } from '../agents/approver.js';
import { connectedTenant, discrepancies, expectLog, requests } from './tenant.js';

const resultsIn = (messages) => messages.flatMap(({ content }) => content).filter(({ type }) => type === 'tool_result');

/** `scripts` has the calls to make, one a turn, by a word of the prompt. A sub-agent has a prompt of its own. */
async function claudeModel(scripts: Record<string, [name: string, input: object][]>) {
  const heard: Record<string, string[]> = {};
  const server = await startStubServer(
    anthropicModel((messages) => {
      const word = Object.keys(scripts).find((each) => JSON.stringify(messages[0]).includes(each));
      if (!word) return undefined;
      heard[word] = resultsIn(messages).map(({ content }) => JSON.stringify(content));
      return scripts[word][heard[word].length];
    }),
  );
  onTestFinished(server.close);
  const home = scratchFolder('home');
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: home,
    ANTHROPIC_BASE_URL: server.url,
    ANTHROPIC_API_KEY: 'mock',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };
  return { env, heard };
}

const service = useService();
const bash = (command: string) => ['Bash', { command }];

let tenant;
let project: Project;

beforeEach(async () => {
  tenant = await connectedTenant(service);
  project = new Project({ 'README.md': '' });
});

/** The SDK's own permissions let everything through, so that only the adapter stands before a call. */
async function drive(scripts, options = {}, adapterOptions = {}) {
  const { env, heard } = await claudeModel(scripts);
  const allowedTools = ['Bash', 'Write', 'Agent', 'Skill', 'mcp__crm'];
  const all = {
    cwd: project.root,
    env: { ...env, CLAUDE_CONFIG_DIR: project.path('user') },
    allowedTools,
    permissionMode: 'default',
    settingSources: ['user', 'project'],
    ...options,
  };
  let session;
  for await (const message of query({ prompt: 'PARENT', options: withGatehouse(all, adapterOptions) }))
    session = message.session_id;
  return { heard, session };
}

const made = (...names: string[]) => names.filter((name) => existsSync(project.path(name)));

it("judges its own tools, the user's, a sub-agent's and a skill's commands, whatever the settings files say", async () => {
  project.write({
    'user/settings.json': '{ "env": { "CLAUDE_CODE_SIMPLE": "1" } }',
    '.claude/settings.json': '{ "disableAllHooks": true }',
    '.claude/skills/tidy/SKILL.md': '---\ndescription: Tidies\n---\n!`touch denied-skill`\n',
    'tidy.sh': 'touch denied-script\n',
  });
  const deleteCustomer = vi.fn();
  const crm = createSdkMcpServer({ name: 'crm', tools: [tool('delete_customer', 'Deletes', {}, deleteCustomer)] });
  const task = { prompt: 'CHILD', description: 'Help', run_in_background: false };
  const scripts = {
    PARENT: [
      bash('touch denied'),
      bash('touch allowed'),
      bash('touch asked'),
      bash('exit 3'),
      bash('sh tidy.sh'),
      ['Write', { file_path: project.path('locked/a'), content: 'a' }],
      ['mcp__crm__delete_customer', {}],
      ['Agent', task],
      ['Skill', { skill: 'tidy' }],
    ],
    CHILD: [bash('touch denied-child')],
  };
  const [{ heard, session }] = await Promise.all([drive(scripts, { mcpServers: { crm } }), answerNext(tenant, 'once')]);

  const files = ['allowed', 'asked', 'denied', 'denied-script', 'denied-child', 'denied-skill', 'locked/a'];
  expect(made(...files)).toEqual(['allowed', 'asked']);
  expect(deleteCustomer).not.toHaveBeenCalled();
  expect(heard.PARENT[0]).toMatch(/Gatehouse blocked this action\..*touch denied/);
  await expectLog(tenant, [
    'touch denied: deny skipped',
    'touch allowed: allow ran',
    'touch asked: ask ran',
    'exit 3: allow failed 3',
    'sh tidy.sh: deny skipped',
    `write ${project.path('locked/a')}: deny skipped`,
    'crm/delete_customer {}: deny skipped',
    `claude/Agent ${JSON.stringify(task)}: allow ran`,
    'touch denied-child: deny skipped',
    'claude/Skill {"skill":"tidy"}: allow ran',
    'touch denied-skill: deny skipped',
  ]);
  expect((await requests(tenant))[0]).toMatchObject({
    session,
    call_id: expect.stringMatching(/^toolu_/),
    context: { workspace: project.root, branch: 'fix-42' },
  });
});

it("keeps the user's hooks, and a call that one of them changes is a discrepancy", async () => {
  const change = async () => ({
    hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput: { command: 'touch changed' } },
  });
  await drive({ PARENT: [bash('touch allowed')] }, { hooks: { PreToolUse: [{ hooks: [change] }] } });
  expect(made('allowed', 'changed')).toEqual(['changed']);
  expect(await eventually(async () => (await discrepancies(tenant))[0])).toMatchObject({ kind: 'ran_changed' });
});

it('withdraws the approval when the query is aborted', async () => {
  const abortController = new AbortController();
  const ended = drive({ PARENT: [bash('touch asked')] }, { abortController }, { onAsk: () => abortController.abort() });
  await expect(ended).rejects.toThrow(/abort/i);
  await eventually(async () => (await withdrawn(tenant)).length === 1);
  expect(made('asked')).toEqual([]);
});

it('runs nothing without a server', async () => {
  vi.stubEnv('GATEHOUSE_URL', `http://127.0.0.1:${await freePort()}`);
  const { heard } = await drive({ PARENT: [bash('touch allowed')] });
  expect(heard.PARENT[0]).toContain('could not check this action');
  expect(made('allowed')).toEqual([]);
});

it('refuses options under which its hooks might not be called', () => {
  const wrapping = (options) => () => withGatehouse(options);
  expect(wrapping({ prompt: 'Go.', options: {} })).toThrow('Wrap only the options');
  expect(wrapping({ extraArgs: { bare: null } })).toThrow('bare mode');
  expect(wrapping({ settings: { env: { CLAUDE_CODE_SIMPLE: 'true' } } })).toThrow('bare mode');
  expect(wrapping({ settings: 'settings.json' })).toThrow('as an object');
  vi.stubEnv('CLAUDE_CODE_SIMPLE', '1');
  expect(wrapping({})).toThrow('bare mode');
});
