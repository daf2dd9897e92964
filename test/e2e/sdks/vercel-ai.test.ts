/** The Vercel AI SDK's own loop: its streams and its providers' tools. The adapters' core is tested through it too. */
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { generateText, jsonSchema, stepCountIs, streamText } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { withGatehouse } from '../../../libs/adapters/vercel-ai.js';
import { loopback } from '../../support/mocks/mock-server.js';
import { useWorkloadIssuer } from '../../support/mocks/workload-issuer.js';
import { eventually } from '../../support/programs.js';
import { Project } from '../../support/project.js';
import { useService } from '../../support/service.js';
import { answerNext, pending, withdrawn } from '../agents/approver.js';
import { cutOffAgent } from '../outages/gateway.js';
import { bash, describeFunctionTools, schema, useDriver, type Call, type Loop } from './function-tools.js';
import { connectedTenant, expectLog, requests } from './tenant.js';

function modelOf(...calls: Call[]) {
  const usage = { inputTokens: {}, outputTokens: {} };
  const turns = calls.map(([toolName, input], at) => ({
    type: 'tool-call',
    toolCallId: `call-${at}`,
    toolName,
    input: JSON.stringify(input),
  }));
  const finishAfter = (turn) => ({ finishReason: { unified: turn ? 'tool-calls' : 'stop' }, usage });
  return new MockLanguageModelV3({
    async doGenerate() {
      const turn = turns.shift();
      return { content: [turn ?? { type: 'text', text: 'Done.' }], warnings: [], ...finishAfter(turn) };
    },
    async doStream() {
      const turn = turns.shift();
      return { stream: ReadableStream.from([turn ?? [], { type: 'finish', ...finishAfter(turn) }].flat()) };
    },
  });
}

const heardBy = (model: MockLanguageModelV3) =>
  [...model.doGenerateCalls, ...model.doStreamCalls]
    .at(-1)
    .prompt.flatMap(({ role, content }) =>
      role === 'tool' ? content.map(({ output }) => JSON.stringify(output)) : [],
    );

const functionOf = (execute) => ({ inputSchema: jsonSchema(schema), execute });

const loop: Loop = async ({ calls, tools, options, signal }) => {
  const model = modelOf(...calls);
  const set = Object.fromEntries(Object.entries(tools).map(([name, execute]) => [name, functionOf(execute)]));
  const guarded = options ? withGatehouse(set, options) : set;
  await generateText({ model, tools: guarded, prompt: 'Go.', stopWhen: stepCountIs(20), abortSignal: signal });
  return heardBy(model);
};

const issuer = useWorkloadIssuer();
const service = useService({ env: loopback });

let tenant;

beforeEach(async () => void (tenant = await connectedTenant(service)));

describeFunctionTools('vercel-ai', loop, () => tenant);

/** The tools' results and errors, as the program that reads the stream gets them. */
async function streamed(execute, ...calls) {
  const tools = withGatehouse({ bash: functionOf(execute) });
  const { fullStream } = streamText({ model: modelOf(...calls), tools, prompt: 'Go.', stopWhen: stepCountIs(9) });
  const parts = [];
  for await (const { type, output, preliminary, error } of fullStream)
    if (type === 'tool-result' || type === 'tool-error') parts.push(error ?? (preliminary ? `${output}…` : output));
  return parts;
}

const error = new RangeError('The disk is full.');

async function* progress({ command }) {
  yield 'started';
  if (command === 'pwd') throw error;
  yield 'done';
}

it("passes on a generator's results as they come, and its error as it is", async () => {
  const parts = await streamed(progress, bash('ls'), bash('pwd'), bash('touch denied'));
  expect(parts.slice(0, 4)).toEqual(['started…', 'done…', 'done', 'started…']);
  expect(parts[4]).toBe(error);
  expect(parts.slice(5).join()).toMatch(/^Error: Gatehouse blocked/);
  await expectLog(tenant, ['ls: allow ran', 'pwd: allow failed', 'touch denied: deny skipped']);
});

it('gives one result for any other function, also one that returns a stream', async () => {
  expect(await streamed(() => 'done', bash('ls'))).toEqual(['done']);
  expect(await streamed((input) => progress(input), bash('ls'))).toEqual(['done']);
});

it("knows a provider's tool by its id, whatever it is called", async () => {
  const execute = vi.fn();
  const provided = (id) => ({ inputSchema: jsonSchema({}), execute, type: 'provider', id, args: {} });
  const tools = { a: provided('anthropic.text_editor_20250728'), b: provided('openai.local_shell') };
  const model = modelOf(
    ['a', { command: 'view', path: 'locked/a' }],
    ['b', { action: { type: 'exec', command: ['touch', 'denied'] } }],
  );
  await generateText({ model, tools: withGatehouse(tools), prompt: 'Go.', stopWhen: stepCountIs(9) });
  expect(execute).not.toHaveBeenCalled();
  expect(heardBy(model)[0]).toContain('"type":"error-text"');
  await expectLog(tenant, ['read locked/a: deny skipped', 'touch denied: deny skipped']);
});

it('refuses a tool that runs elsewhere, until it is named', () => {
  const tools = { search: functionOf(undefined) };
  expect(() => withGatehouse(tools)).toThrow('allowUnguarded: ["search"]');
  expect(withGatehouse(tools, { allowUnguarded: ['search'] }).search).toBe(tools.search);
});

describe('the core that all the adapters share', () => {
  const { drive, ran } = useDriver(loop);

  it('asks nobody about a call that is denied for another of its actions', async () => {
    await drive([['shell', { commands: ['touch asked', 'touch denied'] }]]);
    await expectLog(tenant, ['touch denied: deny skipped']);
  });

  it('withdraws the other approvals of a call when one is denied', async () => {
    const heard = drive([['shell', { commands: ['touch asked-1', 'touch asked-2'] }]]);
    await eventually(async () => (await pending(tenant)).length === 2);
    await answerNext(tenant, 'deny');
    await heard;
    await expectLog(tenant, ['touch asked-1: ask skipped', 'touch asked-2: ask skipped']);
    await eventually(async () => (await withdrawn(tenant)).length === 1);
  });

  it('withdraws an approval that it has stopped waiting for', async () => {
    expect((await drive([bash('touch asked')], { wait: 1 }))[0]).toContain('nobody has answered');
    await eventually(async () => (await withdrawn(tenant)).length === 1);
  });

  it('withdraws an approval whose decision was on its way at the abort', async () => {
    const [abort, { client }] = [new AbortController(), tenant.agent];
    function decide(...args) {
      queueMicrotask(() => abort.abort());
      return client.decide(...args);
    }
    await expect(drive([bash('touch asked')], { client: { ...client, decide } }, abort.signal)).rejects.toThrow(
      /abort/,
    );
    await eventually(async () => (await withdrawn(tenant)).length === 1);
  });

  it('sends the scripts, the links and the state of git only if it is told where the tools run', async () => {
    const project = new Project({ 'locked/a.txt': 'a' });
    project.write({ 'tidy.sh': 'touch denied\n' });
    symlinkSync(project.path('locked'), project.path('open'));
    const calls: Call[] = [bash('sh tidy.sh'), ['read_file', { path: 'open/a.txt' }]];
    await drive(calls, { cwd: project.root, context: { kube_context: 'prod' } });
    expect(ran).toEqual([]);
    await drive(calls);
    expect(ran).toHaveLength(2);
    const [told, , untold] = await requests(tenant);
    expect(told.context).toMatchObject({ workspace: project.root, branch: 'fix-42', kube_context: 'prod' });
    expect([untold.context, untold.action.cwd]).toEqual([undefined, undefined]);
  });

  it("reports a command's exit code", async () => {
    await loop({ calls: [bash('ls')], tools: { bash: () => ({ exitCode: 2 }) }, options: {} });
    await expectLog(tenant, ['ls: allow failed 2']);
  });

  it('goes on through an outage where the policy allows that, and then logs what ran', async () => {
    const agent = await cutOffAgent(service, 'approvals: { deny: ["touch denied*"], ask: ["touch asked*"] }');
    vi.stubEnv('GATEHOUSE_URL', agent.gateway.url).stubEnv('GATEHOUSE_KEY', agent.agent.key);
    vi.stubEnv('XDG_CONFIG_HOME', join(agent.home, '.config'));
    await drive([bash('ls')]);
    await agent.ready();
    await expectLog(agent, ['ls: allow ran']);

    agent.gateway.state = 'reset';
    const heard = await drive([bash('touch allowed'), bash('touch denied'), bash('touch asked')]);
    expect(ran).toEqual([{ command: 'ls' }, { command: 'touch allowed' }]);
    expect(heard[2]).toContain('cannot be reached and nobody can approve it');

    agent.gateway.state = 'up';
    const offline = ['touch allowed: allow ran', 'touch denied: deny skipped', 'touch asked: deny skipped'];
    await expectLog(agent, ['ls: allow ran', ...offline]);
    expect(await agent.offlineDecisions()).toHaveLength(3);
  });

  it("exchanges a workload's token once, however many adapters are made", async () => {
    await tenant.admin.ok('PUT', '/v1/identity', { workloads: [issuer.rule()] });
    vi.stubEnv('GATEHOUSE_KEY', undefined).stubEnv('GATEHOUSE_TENANT', tenant.id);
    vi.stubEnv('GATEHOUSE_TOKEN', await issuer.token());
    await drive([bash('ls')]);
    vi.stubEnv('GATEHOUSE_TOKEN', undefined).stubEnv('ACTIONS_ID_TOKEN_REQUEST_URL', undefined);
    await drive([bash('pwd')]);
    await expectLog(tenant, ['ls: allow ran', 'pwd: allow ran']);
  });

  it.for(['GATEHOUSE_URL', 'GATEHOUSE_KEY'])('does not start without %s', async (variable) => {
    vi.stubEnv(variable, ' ');
    await expect(drive([bash('ls')])).rejects.toThrow(`Set ${variable}`);
  });
});
