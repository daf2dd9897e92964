/** The OpenAI Agents SDK's own loop: its kinds of tool, and the ways in which a run reaches other agents. */
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as sdk from '@openai/agents';
import { filesystem, Manifest, SandboxAgent, shell as shellCapability } from '@openai/agents/sandbox';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing';
import { beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { withGatehouse } from '../../../libs/adapters/openai-agents.js';
import { eventually, root } from '../../support/programs.js';
import { useService } from '../../support/service.js';
import { answerNext, pending, withdrawn } from '../agents/approver.js';
import { bash, describeFunctionTools, schema, type Call, type Loop } from './function-tools.js';
import { connectedTenant, expectLog, requests } from './tenant.js';

// Otherwise the SDK would send its traces to OpenAI.
sdk.setTracingDisabled(true);

const modelOf = (...turns: (Call | object)[]) =>
  new ScriptedModel([
    ...turns.map((turn, at) => [Array.isArray(turn) ? functionCall(turn[0], turn[1], { callId: `call-${at}` }) : turn]),
    [assistantMessage('Done.')],
  ]);

const functionOf = (name: string, execute, more = {}) =>
  sdk.tool({ name, description: name, parameters: schema, strict: false, execute, ...more });

const heardBy = (model: ScriptedModel) =>
  model.calls.at(-1).request.input.flatMap((item) => ('output' in item ? JSON.stringify(item.output) : []));

const loop: Loop = async ({ calls, tools, options, signal }) => {
  const model = modelOf(...calls);
  const functions = Object.entries(tools).map(([name, execute]) => functionOf(name, execute));
  const start = options ? withGatehouse(sdk.run, options) : sdk.run;
  await start(new sdk.Agent({ name: 'agent', model, tools: functions }), 'Go.', { signal, maxTurns: 20 });
  return heardBy(model);
};

const service = useService();
const shellCall = (callId: string, ...commands: string[]) => ({ type: 'shell_call', callId, action: { commands } });
const patchCall = (callId: string, operation) => ({ type: 'apply_patch_call', callId, status: 'completed', operation });
const agentOf = (name: string, turns, more = {}) => new sdk.Agent({ name, model: modelOf(...turns), ...more });

let tenant;
let run;
let execute;

beforeEach(async () => {
  tenant = await connectedTenant(service);
  run = withGatehouse(sdk.run);
  execute = vi.fn(() => 'ok');
});

describeFunctionTools('openai-agents', loop, () => tenant);

it('guards shellTool and applyPatchTool, which take no guardrails', async () => {
  const shell = {
    run: vi.fn(async () => ({ output: [{ stdout: '', stderr: '', outcome: { type: 'exit', exitCode: 2 } }] })),
  };
  const editor = { createFile: vi.fn(), updateFile: vi.fn(), deleteFile: vi.fn() };
  const turns = [
    shellCall('shell-1', 'ls', 'touch denied'),
    shellCall('shell-2', 'ls'),
    patchCall('patch-1', { type: 'create_file', path: 'notes.txt', diff: '+a' }),
    patchCall('patch-2', { type: 'update_file', path: 'notes.txt', moveTo: 'locked/a', diff: '-a\n+b' }),
    patchCall('patch-3', { type: 'delete_file', path: 'locked/b' }),
  ];
  const agent = agentOf('coder', turns, { tools: [sdk.shellTool({ shell }), sdk.applyPatchTool({ editor })] });
  await run(agent, 'Go.');

  expect([shell.run, ...Object.values(editor)].map(({ mock }) => mock.calls.length)).toEqual([1, 1, 0, 0]);
  expect(heardBy(agent.model).filter((text) => text.includes('Gatehouse blocked'))).toHaveLength(3);
  expect((await requests(tenant)).map(({ call_id }) => call_id)).toEqual(turns.map(({ callId }) => callId));
  await expectLog(tenant, [
    'touch denied: deny skipped',
    'ls: allow failed 2',
    'write notes.txt: allow ran',
    'write locked/a: deny skipped',
    'delete locked/b: deny skipped',
  ]);
});

it("ends a shell's wait when the run is aborted, although the SDK gives a shell no signal", async () => {
  const [abort, shell] = [new AbortController(), { run: vi.fn() }];
  const agent = agentOf('coder', [shellCall('shell-1', 'touch asked')], { tools: [sdk.shellTool({ shell })] });
  const ended = withGatehouse(sdk.run, { onAsk: () => abort.abort() })(agent, 'Go.', { signal: abort.signal });
  await expect(ended).rejects.toThrow(/abort/i);
  await eventually(async () => (await withdrawn(tenant)).length === 1);
  expect(shell.run).not.toHaveBeenCalled();
});

it.for([false, true])(
  'follows handoffs, agents as tools and runs that a tool starts (streamed: %s)',
  async (stream) => {
    const tools = [functionOf('bash', execute)];
    const [asTool, byHand] = ['tool', 'hand'].map((name) => agentOf(name, [bash(`touch denied-${name}`)], { tools }));
    const delegate = functionOf('delegate', async () => (await sdk.run(byHand, 'Go.')).finalOutput);
    const second = agentOf('second', [bash('touch denied'), ['tool', { input: 'Go.' }], ['delegate', {}]], {
      tools: [...tools, asTool.asTool({}), delegate],
    });
    const first = agentOf('first', [['transfer_to_second', {}]], { handoffs: [second] });
    const runner = new sdk.Runner({ groupId: 'chat-7' });
    const result = await withGatehouse(runner)(first, 'Go.', { stream });
    await result.completed;

    expect(execute).not.toHaveBeenCalled();
    expect(new Set((await requests(tenant)).map(({ session }) => session))).toEqual(new Set(['chat-7']));
    await expectLog(tenant, [
      ...['denied', 'denied-tool', 'denied-hand'].map((name) => `touch ${name}: deny skipped`),
      'openai-agents/tool {"input":"Go."}: allow ran',
      'openai-agents/delegate {}: allow ran',
    ]);
  },
);

it("guards a sandbox agent's tools", async () => {
  const session = {
    state: { manifest: new Manifest() },
    execCommand: async () => 'README.md',
    createEditor: () => ({ deleteFile: execute }),
  };
  const model = modelOf(
    ['exec_command', { cmd: 'touch denied' }],
    ['exec_command', { cmd: 'ls' }],
    patchCall('patch-1', { type: 'delete_file', path: 'locked/a' }),
  );
  await run(new SandboxAgent({ name: 'coder', model, capabilities: [shellCapability(), filesystem()] }), 'Go.', {
    sandbox: { session },
  });
  expect(execute).not.toHaveBeenCalled();
  await expectLog(tenant, ['touch denied: deny skipped', 'ls: allow ran', 'delete locked/a: deny skipped']);
});

it("names an MCP server's tools by that server", async () => {
  const args = [join(root, 'test/e2e/agents/mcp-server.mjs')];
  const server = new sdk.MCPServerStdio({ name: 'notes', command: process.execPath, args });
  onTestFinished(() => server.close());
  await server.connect();
  await run(agentOf('plain', [['delete_all', {}]], { mcpServers: [server] }), 'Go.');
  const prefixed = { mcpServers: [server], mcpConfig: { includeServerInToolNames: true } };
  await run(agentOf('prefixed', [['mcp_notes__save', {}]], prefixed), 'Go.');
  await expectLog(tenant, ['notes/delete_all {}: deny skipped', 'notes/save {}: allow ran']);
});

it('guards a tool that a tool search loads', async () => {
  const loaded = functionOf('bash', execute, { deferLoading: true });
  const search = sdk.toolSearchTool({ execution: 'client', execute: async () => loaded });
  const searchCall = {
    type: 'tool_search_call',
    callId: 'search-1',
    execution: 'client',
    status: 'completed',
    arguments: { paths: ['bash'] },
  };
  await run(agentOf('coder', [searchCall, bash('touch denied')], { tools: [search] }), 'Go.');
  expect(execute).not.toHaveBeenCalled();
  await expectLog(tenant, ['touch denied: deny skipped']);
});

it("judges a call that the SDK's own approval let through, in a run restored from its state", async () => {
  const agentWith = (turns) =>
    agentOf('coder', turns, { tools: [functionOf('bash', execute, { needsApproval: true })] });
  const { state: saved } = await run(agentWith([bash('touch denied')]), 'Go.');
  const agent = agentWith([]);
  const state = await sdk.RunState.fromString(agent, saved.toString());
  state.approve(state.getInterruptions()[0]);
  await run(agent, state);
  expect(execute).not.toHaveBeenCalled();
  await expectLog(tenant, ['touch denied: deny skipped']);
});

it("does not count the wait for a person against a tool's time-out, and reports one that passes", async () => {
  execute.mockReturnValueOnce('ok').mockReturnValueOnce(new Promise(() => {}));
  const tools = [functionOf('bash', execute, { timeoutMs: 50 })];
  const ended = run(agentOf('coder', [bash('touch asked'), bash('ls')], { tools }), 'Go.');
  await eventually(async () => (await pending(tenant)).length === 1);
  await setTimeout(100);
  await Promise.all([ended, answerNext(tenant, 'once')]);
  await expectLog(tenant, ['touch asked: ask ran', 'ls: allow failed']);
});

it('reports a failure that ends the run, or that the tool puts in its own words', async () => {
  const error = new RangeError('The disk is full.');
  const failing = (command, errorFunction) =>
    agentOf('coder', [bash(command)], { tools: [functionOf('bash', () => Promise.reject(error), { errorFunction })] });
  await expect(run(failing('ls', null), 'Go.')).rejects.toMatchObject({ error });
  // With no processor, no trace leaves this process.
  sdk.setTraceProcessors([]);
  sdk.setTracingDisabled(false);
  onTestFinished(() => sdk.setTracingDisabled(true));
  await run(
    failing('pwd', () => 'Sorry.'),
    'Go.',
  );
  await expectLog(tenant, ['ls: allow failed', 'pwd: allow failed']);
});

it('does not run an agent with tools that it cannot stop, until they are named', async () => {
  const tools = [
    sdk.webSearchTool(),
    sdk.hostedMcpTool({ serverLabel: 'wiki', serverUrl: 'https://wiki.example' }),
    sdk.shellTool({ environment: { type: 'container_auto' } }),
  ];
  await expect(run(agentOf('coder', [], { tools }), 'Go.')).rejects.toThrow('["web_search","wiki","shell"]');
  const accepting = withGatehouse(sdk.run, { allowUnguarded: ['web_search', 'wiki', 'shell'] });
  expect((await accepting(agentOf('coder', [], { tools }), 'Go.')).finalOutput).toBe('Done.');
});

it('keeps runs that share a tool apart, and leaves a plain run alone', async () => {
  const tools = [functionOf('bash', execute)];
  const start = (runner, command, options = {}) => runner(agentOf('coder', [bash(command)], { tools }), 'Go.', options);
  await Promise.all([
    start(run, 'ls', { conversationId: 'ls' }),
    start(run, 'pwd', { session: new sdk.MemorySession({ sessionId: 'pwd' }) }),
    start(sdk.run, 'touch denied'),
  ]);
  expect(execute).toHaveBeenCalledTimes(3);
  const asked = (await requests(tenant)).map(({ action, session }) => `${action.command} in ${session}`);
  expect(asked.sort()).toEqual(['ls in ls', 'pwd in pwd']);
});

it('refuses an agent from the CommonJS copy of the SDK, whose tools it has not prepared', async () => {
  const { Agent } = createRequire(import.meta.url)('@openai/agents');
  await expect(run(new Agent({ name: 'coder', model: modelOf() }), 'Go.')).rejects.toThrow('another copy');
});

it('says what to wrap when it is given an agent', () => {
  expect(() => withGatehouse(agentOf('coder', []))).toThrow('Wrap the run');
});
