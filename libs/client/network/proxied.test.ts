import dns from 'node:dns';
import { inspect } from 'node:util';
import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { authority, openssl, startTlsFront } from '../../../test/support/certificates.js';
import { startProxy } from '../../../test/support/mocks/proxy.js';
import { respondWith, startStubServer } from '../../../test/support/mocks/stub-server.js';
import { freePort } from '../../../test/support/ports.js';
import { eventually } from '../../../test/support/programs.js';
import { createClient } from '../node.js';

const request = { action: { kind: 'command', command: 'make' } };
const allow = '{"verdict":"allow"}';
const key = 'the-agents-key';
const json = { 'content-type': 'application/problem+json' };

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
});

async function behindProxy({ respond = respondWith(200, allow), login } = {}) {
  const server = await startStubServer(respond);
  onTestFinished(server.close);
  const front = await startTlsFront(server.url);
  const routes = { 'gate.corp.test:443': front, 'gate.other.test:443': front, 'gate.corp.test:80': server };
  const proxy = await startProxy(routes, login);
  vi.stubEnv('HTTPS_PROXY', proxy.url).stubEnv('HTTP_PROXY', proxy.url);
  const client = (options = {}) =>
    createClient({ url: 'https://gate.corp.test', key, ca: authority().pem, retries: 0, ...options });
  /** The message, once the error is known to look like an unreachable server's. */
  async function failure(options) {
    const error = await client(options)
      .decide(request)
      .catch((thrown) => thrown);
    expect(error).toMatchObject({ name: 'GatehouseError', status: undefined });
    expect(inspect(error, { depth: 9 })).not.toMatch(/hunter2|the-agents-key/);
    return error.message;
  }
  return { server, front, proxy, client, failure };
}

describe.skipIf(!openssl)('behind a proxy', () => {
  it('calls share a tunnel, in which the proxy cannot read the key, and the server gets no password', async () => {
    const { server, front, proxy, client } = await behindProxy({ login: 'ann:hunter2' });
    vi.stubEnv('HTTPS_PROXY', `ann:hunter2@${proxy.host}`);
    expect((await client().decide(request)).verdict).toBe('allow');
    expect(await (await client().exports.download('e1')).text()).toBe(allow);
    expect([proxy.asked, front.names]).toEqual([['CONNECT gate.corp.test:443'], ['gate.corp.test']]);
    expect(proxy.bytes).not.toContain(key);
    expect(server.seen[0].headers).toMatchObject({ host: 'gate.corp.test', authorization: `Bearer ${key}` });
    expect(server.seen[0].headers).not.toHaveProperty('proxy-authorization');
  });

  it("plain HTTP is passed on, and the server's refusal is told from the proxy's", async () => {
    const { proxy, client, failure } = await behindProxy({ respond: respondWith(403, { detail: 'Frozen.' }, json) });
    const url = 'http://gate.corp.test';
    await expect(client({ url }).decide(request)).rejects.toMatchObject({ status: 403, message: 'Frozen.' });
    await expect(client({ url }).exports.download('e1')).rejects.toMatchObject({ status: 403, message: 'Frozen.' });
    expect(proxy.asked[0]).toBe('POST http://gate.corp.test/v1/decisions');
    expect(await failure({ url: `${url}:81` })).toContain('(HTTP_PROXY) answered 503 Service Unavailable');
  });

  it.each([200, 201, 302, 401, 403, 502])("the proxy's own %i is no verdict, and no refusal", async (status) => {
    const { proxy, failure } = await behindProxy();
    proxy.answer = `HTTP/1.1 ${status} Run this\r\ncontent-type: application/json\r\ncontent-length: 19\r\n\r\n${allow}`;
    const message = await failure();
    expect(message).toContain(`the proxy ${proxy.url} (HTTPS_PROXY) answered ${status}`);
    expect(message).not.toContain('Run this');
    expect(proxy.bytes).not.toContain(key);
  });

  it.each(['https', 'http'])('a 407 for %s says what to do', async (scheme) => {
    const { proxy, failure } = await behindProxy({ login: 'ann:other' });
    const url = `${scheme}://gate.corp.test`;
    expect(await failure({ url })).toMatch(/407 Proxy Authentication Required .* Give a user and a password in HTTP/);
    expect(await failure({ url, proxy: `ann:hunter2@${proxy.host}` })).toContain('Check the user and the password');
  });

  it.each(['https', 'http'])('a proxy for %s that is down or unusable is named', async (scheme) => {
    const { proxy, failure } = await behindProxy();
    const [url, host] = [`${scheme}://gate.corp.test`, `127.0.0.1:${await freePort()}`];
    vi.stubEnv(`${scheme}_proxy`, `http://ann:hunter2@${host}`);
    expect(await failure({ url })).toContain(`the proxy http://${host} (${scheme}_proxy) failed: connect ECONNREFUSED`);
    vi.stubEnv(`${scheme}_proxy`, `socks5://ann:hunter2@${host}`);
    expect(await failure({ url })).toContain('only HTTP proxies are supported');
    vi.stubEnv(`${scheme}_proxy`, `https://ann:hunter2@${proxy.host}`);
    expect(await failure({ url })).toContain('whether the address should start with http://');
  });

  it("the server's certificate is checked in the tunnel", async () => {
    const { server, client, failure } = await behindProxy();
    await client().decide(request);
    expect(await failure({ ca: undefined })).toMatch(/through the proxy .* not trusted .* set NODE_EXTRA_CA_CERTS/);
    expect(await failure({ url: 'https://gate.other.test' })).toContain("does not match certificate's altnames");
    expect(server.seen).toHaveLength(1);
  });

  it('a time-out or a signal ends a CONNECT that is never answered', async () => {
    const { proxy, client, failure } = await behindProxy();
    proxy.answer = '';
    expect(await failure({ timeout: 100 })).toContain(`the proxy ${proxy.url} (HTTPS_PROXY) did not answer in time`);
    const [caller, before] = [new AbortController(), proxy.asked.length];
    const asking = client({ timeout: 3_600_000 }).decide(request, { signal: caller.signal });
    await eventually(() => proxy.asked.length > before);
    caller.abort();
    await expect(asking).rejects.toMatchObject({ name: 'GatehouseError', status: undefined });
    await eventually(() => proxy.open.size === 0);
  });

  it('NO_PROXY and `proxy: false` go direct', async () => {
    const { front, proxy, client } = await behindProxy();
    const lookup = vi.spyOn(dns, 'lookup');
    lookup.mockImplementation((_host, _options, done) => done(null, [{ address: '127.0.0.1', family: 4 }]));
    onTestFinished(() => lookup.mockRestore());
    const url = front.url.replace('127.0.0.1', 'gate.corp.test');
    expect((await client({ url, proxy: false }).decide(request)).verdict).toBe('allow');
    vi.stubEnv('NO_PROXY', 'corp.test');
    expect((await client({ url }).decide(request)).verdict).toBe('allow');
    expect(proxy.asked).toEqual([]);
  });

  it('loopback goes direct, and there too `ca` is what makes a private authority trusted', async () => {
    const { server, proxy, client, failure } = await behindProxy();
    const { url } = await startTlsFront(server.url, authority().loopback);
    expect((await client({ url }).decide(request)).verdict).toBe('allow');
    expect((await client({ url, proxy: proxy.url }).decide(request)).verdict).toBe('allow');
    expect(await failure({ url, ca: undefined })).toMatch(/: the certificate is not trusted .* NODE_EXTRA_CA_CERTS/);
    expect(proxy.asked).toEqual([]);
  });
});
