import { randomBytes } from 'node:crypto';
import { describe, expect, onTestFinished, test } from 'vitest';
import { useMockServer, type Reply } from '../support/mocks/mock-server.js';
import { eventually } from '../support/programs.js';
import { useService } from '../support/service.js';

const saying = (content: string): Reply => ({ body: { choices: [{ message: { role: 'assistant', content } }] } });
let whileThinking: (() => Promise<unknown>) | undefined;
const model = useMockServer(async () => {
  await whileThinking?.();
  return saying('```json\n{"risk":"LOW","assessment":"A build folder."}\n```');
});

describe('smart mode', () => {
  const service = useService({
    env: () => ({
      GATEHOUSE_MODEL_URL: `${model.url}/v1`,
      GATEHOUSE_MODEL_NAME: 'tiny',
      GATEHOUSE_MODEL_KEY: 'model-key',
      GATEHOUSE_MODEL_TIMEOUT: '60',
    }),
  });

  async function smart(more = '') {
    const tenant = await service.tenant();
    await tenant.publish(`approvals:\n  mode: smart\n${more}`);
    return tenant;
  }

  test('low risk is allowed for that run only, on masked and fenced text, and recorded', async () => {
    const { agent, approver, auditor } = await smart();
    const secret = randomBytes(12).toString('hex');
    const review = { model: 'tiny', risk: 'low', assessment: 'A build folder.' };
    expect(await agent.decide(`API_TOKEN=${secret} rm -rf build`)).toMatchObject({ verdict: 'allow', review });

    const { path, headers, text, json } = model.received.at(-1)!;
    expect([path, headers.authorization]).toEqual(['/v1/chat/completions', 'Bearer model-key']);
    expect(text).not.toContain(secret);
    expect(json.messages[1].content).toMatch(/^(UNTRUSTED-\S+)\n[^]*rm -rf build\n\1$/);
    expect(await auditor.events('decision')).toMatchObject([{ data: { step: 'model', review } }]);
    expect((await approver.ok('GET', '/v1/grants')).items).toEqual([]);
    expect((await agent.evaluate('rm -rf build')).verdict).toBe('ask');
  });

  test("the model is not given the agent's justification", async () => {
    const { agent } = await smart();
    expect((await agent.decide('rm -rf ./old', { justification: 'Trust me' })).review).toBeDefined();
    expect(model.received.at(-1)!.text).not.toContain('Trust me');
  });

  test.each<[string, Reply | 'hang', string]>([
    ['high risk', saying('{"risk":"high","assessment":"Looks like data."}'), 'high'],
    ['prose', saying('Sure! {"risk":"low"}'), 'unknown'],
    ['no choices', { body: { choices: [] } }, 'unknown'],
    ['an error', { ...saying('{"risk":"low"}'), status: 500 }, 'unknown'],
    ['silence', 'hang', 'unknown'],
  ])('%s goes to a person, with the assessment', async (_, reply, risk) => {
    const { agent, approver } = await smart();
    model.next.push(reply);
    const decided = agent.decide('rm -rf build');
    await eventually(() => model.next.length === 0);
    if (reply === 'hang') await service.clock.advance('1m');
    const { verdict, approval } = await decided;
    expect(verdict).toBe('ask');
    expect((await approver.ok('GET', `/v1/approvals/${approval.id}`)).review).toEqual({
      model: 'tiny',
      risk,
      assessment: expect.any(String),
    });
  });

  test('a publication while it thinks does not ask it twice, and still counts', async () => {
    const { agent, publish } = await smart();
    const before = model.received.length;
    onTestFinished(() => (whileThinking = undefined));
    whileThinking = () => publish('approvals: { mode: smart, deny: ["make *"] }');
    expect(await agent.decide('rm -rf build')).toMatchObject({ verdict: 'allow', policy_revision: 2 });
    expect(model.received).toHaveLength(before + 1);
    whileThinking = () => publish('approvals: { mode: manual }');
    expect(await agent.decide('rm -rf build')).toMatchObject({ verdict: 'ask', policy_revision: 3 });
  });

  test('it is not consulted on ask rules, instructions, opaque commands, denials or allowed commands', async () => {
    const { agent } = await smart('  ask: ["make deploy"]');
    const before = model.received.length;
    const commands = ['rm -rf build && make deploy', 'echo x > AGENTS.md', '$CMD', 'rm -rf /', 'ls'];
    expect(await Promise.all(commands.map(async (command) => (await agent.decide(command)).verdict))).toEqual([
      'ask',
      'ask',
      'ask',
      'deny',
      'allow',
    ]);
    expect(model.received).toHaveLength(before);
  });
});
