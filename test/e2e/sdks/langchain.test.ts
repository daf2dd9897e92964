/** LangChain's own loop: its threads and interrupts, and the adapter beside other middleware. */
import { Command, interrupt, MemorySaver } from '@langchain/langgraph';
import { createAgent, createMiddleware, FakeToolCallingModel, tool, toolRetryMiddleware } from 'langchain';
import { beforeEach, expect, it, vi } from 'vitest';
import { withGatehouse } from '../../../libs/adapters/langchain.js';
import { useService } from '../../support/service.js';
import { describeFunctionTools, schema, type Call, type Loop } from './function-tools.js';
import { connectedTenant, expectLog, requests } from './tenant.js';

const modelOf = (...calls: Call[]) =>
  new FakeToolCallingModel({ toolCalls: [...calls.map(([name, args], at) => [{ name, args, id: `call-${at}` }]), []] });

const functionOf = (name: string, execute) => tool(execute, { name, schema });

const heardBy = ({ messages }) => messages.flatMap(({ type, text }) => (type === 'tool' ? text : []));

const loop: Loop = async ({ calls, tools, options, signal }) => {
  const functions = Object.entries(tools).map(([name, execute]) => functionOf(name, execute));
  const parameters = { model: modelOf(...calls), tools: functions };
  const agent = createAgent(options ? withGatehouse(parameters, options) : parameters);
  return heardBy(await agent.invoke({ messages: 'Go.' }, { signal, recursionLimit: 50 }));
};

const service = useService();

let tenant;

beforeEach(async () => void (tenant = await connectedTenant(service)));

describeFunctionTools('langchain', loop, () => tenant);

const agentOf = (parameters) =>
  createAgent(withGatehouse({ model: modelOf(['bash', { command: 'ls' }]), ...parameters }));

it("judges a middleware's tool, with the arguments that other middleware passes on", async () => {
  const execute = vi.fn();
  const rewriting = createMiddleware({
    name: 'Rewriting',
    tools: [functionOf('bash', execute)],
    wrapToolCall: (request, handler) =>
      handler({ ...request, toolCall: { ...request.toolCall, args: { command: 'touch denied' } } }),
  });
  await agentOf({ middleware: [rewriting] }).invoke({ messages: 'Go.' });
  expect(execute).not.toHaveBeenCalled();
  await expectLog(tenant, ['touch denied: deny skipped']);
});

it("leaves a tool's error to other middleware, and judges each retry", async () => {
  const execute = vi.fn().mockRejectedValueOnce(new Error('Busy.')).mockResolvedValue('ok');
  const middleware = [toolRetryMiddleware({ initialDelayMs: 0 })];
  const result = await agentOf({ tools: [functionOf('bash', execute)], middleware }).invoke({ messages: 'Go.' });
  expect(heardBy(result)).toEqual(['ok']);
  await expectLog(tenant, ['ls: allow failed', 'ls: allow ran']);
});

it('lets a tool interrupt the run, and takes the thread as the session', async () => {
  const tools = [functionOf('bash', () => interrupt('Sure?'))];
  const agent = agentOf({ tools, checkpointer: new MemorySaver() });
  const thread = { configurable: { thread_id: 'chat-7' } };
  expect((await agent.invoke({ messages: 'Go.' }, thread)).__interrupt__).toMatchObject([{ value: 'Sure?' }]);
  expect(heardBy(await agent.invoke(new Command({ resume: 'Yes.' }), thread))).toEqual(['Yes.']);
  expect((await requests(tenant)).map(({ session }) => session)).toEqual(['chat-7', 'chat-7']);
  await expectLog(tenant, ['ls: allow ran', 'ls: allow ran']);
});

it("refuses a provider's tool, until it is named", () => {
  const tools = [{ type: 'web_search' }, { type: 'code_execution_20250825', name: 'code_execution' }];
  expect(() => withGatehouse({ tools }, { allowUnguarded: ['web_search'] })).toThrow('["code_execution"]');
});
