/** The real transport through a proxy, where every address is loopback. */
import { expect, onTestFinished, test } from 'vitest';
import { startProxy } from '../../../test/support/mocks/proxy.js';
import { respondWith, startStubServer } from '../../../test/support/mocks/stub-server.js';
import { eventually } from '../../../test/support/programs.js';
import { realNetwork } from './network.js';

async function behindProxy({ login, respond = respondWith(200, 'taken') } = {}) {
  const server = await startStubServer(respond);
  onTestFinished(server.close);
  const { port } = new URL(server.url);
  const proxy = await startProxy({ [`[::1]:${port}`]: server }, login);
  const addresses = [
    { address: '::1', family: 6 },
    { address: '127.0.0.1', family: 4 },
  ];
  const request = { method: 'POST', url: new URL(`http://hooks.corp.test:${port}/in`), headers: {}, maxBytes: 99 };
  const through = { url: new URL(proxy.url), source: 'HTTP_PROXY', headers: {} };
  const send = (more = {}) => realNetwork.send({ ...request, timeout: 60_000, ...more }, addresses, through);
  return { server, proxy, port, send };
}

test('the proxy is asked for each address in turn, and only the endpoint is told the name', async () => {
  const { server, proxy, port, send } = await behindProxy();
  expect(await send({ body: 'news' })).toMatchObject({ status: 200, body: 'taken' });
  expect(proxy.asked).toEqual([`CONNECT 127.0.0.1:${port}`, `CONNECT [::1]:${port}`]);
  expect(server.seen).toMatchObject([{ path: '/in', body: 'news', headers: { host: `hooks.corp.test:${port}` } }]);
});

test('a refused password is not tried again for the next address', async () => {
  const { proxy, send } = await behindProxy({ login: 'ann:other' });
  await expect(send()).rejects.toMatchObject({ code: 'proxy: 407' });
  expect(proxy.asked).toHaveLength(1);
});

test("a page of the proxy's is not the endpoint's answer", async () => {
  const { proxy, send } = await behindProxy();
  proxy.answer = 'HTTP/1.1 200 OK\r\n\r\nHTTP/1.1 204 No Content\r\n\r\n';
  await expect(send()).rejects.toMatchObject({ code: 'proxy: 200' });
});

test('an endpoint that switches protocols fails the call, and does not hold it', async () => {
  const { send } = await behindProxy({ respond: respondWith(101, '', { connection: 'upgrade', upgrade: 'other' }) });
  await expect(send()).rejects.toThrow('it answered 101');
});

test('the time-out and the signal cover the CONNECT', async () => {
  const { proxy, send } = await behindProxy();
  proxy.answer = '';
  await expect(send({ timeout: 50 })).rejects.toMatchObject({ code: 'proxy: no answer' });
  await expect(send({ timeout: 3_600_000, signal: AbortSignal.timeout(50) })).rejects.toThrow('did not answer');
  await eventually(() => proxy.open.size === 0);
});
