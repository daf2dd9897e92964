/** Through an injected resolver and transport, so that no socket is opened. */
import { expect, test } from 'vitest';
import { GuardedHttp } from './guarded-http.js';
import { ProxyRoutes } from './proxy-routes.js';

const dns = {
  'proxy.example.com': ['10.0.0.2'],
  'cloud-proxy.example.com': ['93.184.216.2'],
  'hooks.example.com': ['93.184.216.34', '2606:2800::34'],
  'siem.example.com': ['10.1.2.3'],
  'both.example.com': ['93.184.216.34', '10.1.2.3'],
  'alias.example.com': ['93.184.216.34', '::ffff:10.0.0.2'],
  'metadata.example.com': ['169.254.169.254'],
};

/** Where the call went, or why it did not. */
async function routeOf(url, { ranges = [], byName = [], ...given } = {}) {
  const variables = { ALL_PROXY: 'http://ann:hunter2@proxy.example.com:3128', ...given };
  const network = {
    async resolve(host) {
      const found = /^[\d.]+$|:/.test(host) ? [host] : dns[host];
      if (!found) throw Object.assign(new Error(host), { code: 'ENOTFOUND' });
      return found.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }));
    },
    async send(_, addresses, proxy) {
      return { body: `${proxy ? 'proxy' : 'direct'} ${addresses.map(({ address }) => address).join(' ')}` };
    },
  };
  const http = new GuardedHttp(ranges, network, new ProxyRoutes({ variables, byName }));
  return http.send({ method: 'POST', url: new URL(url), headers: {}, timeout: 1000 }).then(
    ({ body }) => body,
    ({ refused, message }) => (refused ? `refused${message.includes('own proxy') ? ' as the proxy' : ''}` : message),
  );
}

const ranges = ['10.0.0.0/8', '127.0.0.0/8'];
const byName = ['*'];
const checked = '93.184.216.34 2606:2800::34';
const unresolved = 'The endpoint could not be reached (ENOTFOUND).';

test.each([
  ['https://hooks.example.com', {}, `proxy ${checked}`],
  ['http://hooks.example.com', {}, `proxy ${checked}`],
  ['https://hooks.example.com', { NO_PROXY: '.example.com' }, `direct ${checked}`],
  ['https://hooks.example.com', { NO_PROXY: '93.184.216.0/24' }, 'direct 93.184.216.34'],
  ['https://unknown.example.com', {}, unresolved],
])('the proxy is given the addresses that were checked, never the name: %s %j', async (url, settings, route) => {
  expect(await routeOf(url, settings)).toBe(route);
});

test.each([
  ['https://siem.example.com', {}, 'refused'],
  ['https://siem.example.com', { NO_PROXY: '*' }, 'refused'],
  ['https://both.example.com', {}, 'refused'],
  ['https://metadata.example.com', { ranges: ['0.0.0.0/0'] }, 'refused'],
  ['https://siem.example.com', { ranges }, 'direct 10.1.2.3'],
  ['https://both.example.com', { ranges }, 'direct 10.1.2.3'],
])("nothing reaches the proxy's own network: %s %j", async (url, settings, route) => {
  expect(await routeOf(url, settings)).toBe(route);
});

test.each([
  ['http://proxy.example.com:3128', { ranges }, 'refused as the proxy'],
  ['http://10.0.0.2:3128', { ranges }, 'refused as the proxy'],
  ['http://alias.example.com:3128', { ranges }, 'refused as the proxy'],
  ['http://10.0.0.2:3128', { ranges, NO_PROXY: '*', HTTP_PROXY: '10.0.0.3:3128' }, 'refused as the proxy'],
  ['http://127.0.0.2:3128', { ranges, ALL_PROXY: '127.0.0.1:3128' }, 'refused as the proxy'],
  ['https://93.184.216.2:8443', { ALL_PROXY: 'cloud-proxy.example.com:3128' }, 'refused as the proxy'],
  ['https://cloud-proxy.example.com', { ALL_PROXY: 'cloud-proxy.example.com:3128', byName }, 'refused as the proxy'],
  ['http://10.0.0.2:8088', { ranges }, 'direct 10.0.0.2'],
  ['http://10.0.0.3:3128', { ranges }, 'direct 10.0.0.3'],
])('the proxy is no destination: %s %j', async (url, settings, route) => {
  expect(await routeOf(url, settings)).toBe(route);
});

test.each([
  ['https://unknown.example.com', { byName: ['example.com'] }, 'proxy unknown.example.com'],
  ['https://unknown.example.com', { byName: ['example.org'] }, unresolved],
  ['http://unknown.example.com', { byName }, unresolved],
  ['https://intranet.', { byName }, unresolved],
  ['https://wiki.internal', { byName, ranges }, unresolved],
  ['https://metadata.google.internal', { byName }, 'refused'],
  ['https://10.1.2.3', { byName }, 'refused'],
  ['https://10.1.2.3', { byName, ranges }, 'direct 10.1.2.3'],
  ['https://siem.example.com', { byName, NO_PROXY: 'siem.example.com' }, 'refused'],
  ['https://siem.example.com', { byName, ALL_PROXY: '' }, 'refused'],
])('the proxy resolves only listed, public-looking names over TLS: %s %j', async (url, settings, route) => {
  expect(await routeOf(url, settings)).toBe(route);
});

test.each([
  ['socks5://proxy.example.com', 'bad setting'],
  ['http://gone.example.com', 'ENOTFOUND'],
])('a call fails rather than go round %s, and the tenant is not told its address', async (HTTPS_PROXY, cause) => {
  expect(await routeOf('https://hooks.example.com', { HTTPS_PROXY })).toBe(
    `The endpoint could not be reached (proxy: ${cause}).`,
  );
});
