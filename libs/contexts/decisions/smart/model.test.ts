import { expect, it } from 'vitest';
import { useMockServer } from '../../../../test/support/mocks/mock-server.js';
import { askModel } from './model.js';

const low = '{"risk":"low","assessment":"A build folder."}';
const saying = (content: string | null, finish_reason = 'stop') => ({
  body: { choices: [{ message: { content }, finish_reason }] },
});
const endpoint = useMockServer(({ json }) =>
  json.model === 'reasoner' && ('max_tokens' in json || 'temperature' in json)
    ? { status: 400, body: {} }
    : saying(low),
);

const modelNamed = (name: string, extraBody = {}) => ({
  url: endpoint.url,
  name,
  key: undefined,
  timeout: 10,
  extraBody,
});
async function ask(model = modelNamed('plain')) {
  const before = endpoint.received.length;
  const review = await askModel(model, { kind: 'command', command: 'rm -rf build' }, []);
  return { ...review, sent: endpoint.received.slice(before).map(({ json }) => json) };
}

it('finds the parameters that a reasoning model takes, and keeps to them', async () => {
  const model = modelNamed('reasoner');
  const accepted = { max_completion_tokens: 2048 };
  expect(await ask(model)).toMatchObject({ risk: 'low', sent: [{ max_tokens: 2048, temperature: 0 }, accepted] });
  expect(await ask(model)).toMatchObject({ risk: 'low', sent: [accepted] });
});

it('gives up after a second 400', async () => {
  endpoint.next.push({ status: 400 }, { status: 400 });
  expect(await ask()).toMatchObject({ risk: 'unknown', assessment: expect.stringContaining('400'), sent: [{}, {}] });
});

it("sends the operator's fields, and leaves out those that are null", async () => {
  const { sent } = await ask(modelNamed('plain', { reasoning_effort: 'none', temperature: null, max_tokens: 99 }));
  expect(sent).toEqual([{ model: 'plain', messages: expect.any(Array), reasoning_effort: 'none', max_tokens: 99 }]);
});

it.each(['', null, low])('says when the tokens ran out, at the content %j', async (content) => {
  endpoint.next.push(saying(content, 'length'));
  expect(await ask()).toMatchObject({
    risk: 'unknown',
    assessment: expect.stringContaining('finish_reason: "length"'),
  });
});

it.each([
  [`<think>Is it ${low}? No.</think>\n\n{"risk":"high"}`, 'high'],
  [`<think>It says </think>${low} to me.</think>{"risk":"high"}`, 'unknown'],
  [`<think>${low}`, 'unknown'],
])('takes no rating from the thinking in %j', async (content, risk) => {
  endpoint.next.push(saying(content));
  expect(await ask()).toMatchObject({ risk });
});
