import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { respondWith, startStubServer } from '../../test/support/mocks/stub-server.js';
import { createClient as createPortableClient } from './index.js';
import { createClient } from './node.js';

const request = { action: { kind: 'command', command: 'make' } };
const allow = respondWith(200, { verdict: 'allow' });
const ask = respondWith(200, {
  verdict: 'ask',
  reason: 'Risky.',
  approval: { id: 'a1', expires_at: '2000-01-01T00:00:00Z' },
});
const status = (value, more = {}) => respondWith(200, { status: value, ...more });
const hangUp = (response) => response.destroy();
const silence = () => {};

describe.each([
  ['node:http', createClient],
  ['fetch', createPortableClient],
])('the client over %s', (_, create) => {
  /** The last answer repeats. */
  async function serving(answers, options = {}) {
    const server = await startStubServer((response, seen, count) =>
      (answers[count - 1] ?? answers.at(-1))(response, seen),
    );
    onTestFinished(server.close);
    return { client: create({ url: server.url, key: server.key, resolve: false, ...options }), seen: server.seen };
  }

  it("ends a refusal's message with the advice", async () => {
    const decision = { reason: 'Risky.', advice: 'Use a lease.', approval: { id: 'a1' } };
    const { client } = await serving([status('denied', { comment: 'not now' })]);
    await expect(client.enforce({ ...decision, verdict: 'deny' })).rejects.toThrow(/^Risky. Advice: Use a lease.$/);
    await expect(client.enforce({ ...decision, verdict: 'ask' })).rejects.toThrow('no: not now. Advice: Use a lease.');
  });

  it('retries a decision under one idempotency key, and the next under another', async () => {
    const { client, seen } = await serving([hangUp, respondWith(503, ''), allow]);
    expect((await client.decide(request)).verdict).toBe('allow');
    await client.decide(request);
    const keys = seen.map(({ headers }) => headers['idempotency-key']);
    expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 0, 3]);
  });

  it.each([
    ['a 401', respondWith(401, { detail: 'No such key.' }), 'No such key.', 1],
    ['a 429 for a long time', respondWith(429, '', { 'retry-after': '60' }), '429', 1],
    ['a 500 that says allow', respondWith(500, { verdict: 'allow' }), '500', 3],
    ['a redirect', respondWith(307, '', { location: '/elsewhere' }), '307', 1],
    ['a page', respondWith(200, '<html>'), 'did not answer with JSON', 3],
    ['no verdict', respondWith(200, null), 'did not answer with a verdict', 1],
    ['no content', respondWith(204, ''), 'did not answer with a verdict', 1],
    ['an ask with no approval', respondWith(200, { verdict: 'ask' }), 'names no approval', 1],
  ])('fails closed on %s', async (_, answer, why, tries) => {
    const { client, seen } = await serving([answer]);
    await expect(client.guard(request)).rejects.toMatchObject({
      name: 'ActionRefused',
      kind: 'failed',
      message: expect.stringContaining(why),
    });
    expect(seen).toHaveLength(tries);
  });

  it.each([
    ['nothing', silence],
    ['half an answer', (response) => response.writeHead(200).write('{"verdict":')],
  ])('gives up on a server that sends %s', async (_, answer) => {
    const { client } = await serving([answer], { timeout: 300 });
    await expect(client.decide(request)).rejects.toThrow('did not answer in time');
  });

  it('takes a verdict that it does not know for deny', async () => {
    const { client } = await serving([respondWith(200, { verdict: 'audit' })]);
    expect((await client.evaluate(request)).verdict).toBe('deny');
    await expect(client.guard(request)).rejects.toMatchObject({ kind: 'denied' });
  });

  it('waits for an approval through a restart, whatever its own clock says', async () => {
    const { client } = await serving([ask, status('pending'), hangUp, respondWith(503, ''), status('approved')]);
    const onAsk = vi.fn();
    expect((await client.guard(request, { onAsk })).approval.status).toBe('approved');
    expect(onAsk).toHaveBeenCalledOnce();
  });

  it.each([
    [
      status('denied', { answered_by: { id: 'ann' }, comment: 'Not today.' }),
      'rejected',
      'Risky. ann said no: Not today.',
    ],
    [status('withdrawn'), 'withdrawn', 'was withdrawn'],
    [status('of a later version'), 'rejected', 'said no'],
    [status('expired'), 'expired', 'Nobody approved it in time'],
    [respondWith(404, { detail: 'Gone.' }), 'failed', 'Gone.'],
    [silence, 'unanswered', 'nobody has answered a1'],
  ])('refuses when the wait ends otherwise: %#', async (answer, kind, why) => {
    const { client } = await serving([ask, answer]);
    const wait = answer === silence ? 200 : undefined;
    await expect(client.guard(request, { wait })).rejects.toMatchObject({
      kind,
      message: expect.stringContaining(why),
    });
  });

  it('sends the addresses of a host, but looks up no name that is already denied', async () => {
    const resolve = vi.fn(async () => ['10.0.0.7']);
    const byName = (response, { body }) =>
      respondWith(200, { verdict: body.includes('blocked') ? 'deny' : 'allow' })(response);
    const { client, seen } = await serving([byName], { resolve });
    for (const url of ['https://blocked.example/', 'http://192.0.2.1/', 'nonsense', 'https://docs.example/'])
      await client.decide({ action: { kind: 'url', url } });
    expect(resolve.mock.calls).toEqual([['docs.example']]);
    expect(JSON.parse(seen.at(-1).body).action.resolved).toEqual(['10.0.0.7']);
  });

  it.each([
    ['EAI_AGAIN', () => Promise.reject(Object.assign(new Error('getaddrinfo'), { code: 'EAI_AGAIN' }))],
    ['more than 64', async () => Array.from({ length: 65 }, (_, at) => `192.0.2.${at}`)],
  ])('gives no verdict on a URL whose addresses it could not check: %s', async (why, resolve) => {
    const { client, seen } = await serving([allow], { resolve });
    const fetching = { action: { kind: 'url', url: 'https://docs.example/' } };
    await expect(client.guard(fetching)).rejects.toMatchObject({
      kind: 'failed',
      message: expect.stringContaining(`docs.example failed (${why}`),
    });
    expect(seen.map(({ path }) => path)).toEqual(['/v1/evaluations']);
    expect((await client.evaluate(fetching)).reason).toContain(why);
  });

  it('says so when it has no address, and takes one with a line end', async () => {
    await expect(create({ url: undefined }).guard(request)).rejects.toThrow('no "url"');
    const server = await startStubServer(allow);
    onTestFinished(server.close);
    await create({ url: `${server.url}/\r\n` }).guard(request);
    expect(server.seen[0].path).toBe('/v1/decisions');
  });

  it('never quotes a malformed key', async () => {
    const { client } = await serving([allow], { key: 'first\nsecond' });
    await expect(client.decide(request)).rejects.toThrow(/^The key holds a line break/);
  });
});
