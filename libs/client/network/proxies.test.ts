import { expect, test } from 'vitest';
import { Proxies, withPassword } from './proxies.js';

const proxyFor = (url, variables) => new Proxies(variables).for(new URL(url));

test.each([
  ['https', { HTTPS_PROXY: 'http://a:3128', HTTP_PROXY: 'http://b' }, 'http://a:3128'],
  ['http', { HTTPS_PROXY: 'http://a', HTTP_PROXY: 'http://b' }, 'http://b'],
  ['https', { HTTP_PROXY: 'http://b' }, undefined],
  ['http', { HTTPS_PROXY: 'http://a' }, undefined],
  ['https', { https_proxy: 'http://lower', HTTPS_PROXY: 'http://upper' }, 'http://lower'],
  ['https', { https_proxy: ' ', HTTPS_PROXY: ' "HTTP://Upper:8080/"\r' }, 'http://upper:8080'],
  ['https', { HTTPS_PROXY: 'proxy.example:3128' }, 'http://proxy.example:3128'],
  ['https', { HTTPS_PROXY: 'https://[2001:db8::1]:3129' }, 'https://[2001:db8::1]:3129'],
  ['https', { ALL_PROXY: 'http://all', HTTPS_PROXY: 'http://a' }, 'http://a'],
  ['http', { all_proxy: 'all:3128' }, 'http://all:3128'],
  ['https', { ALL_PROXY: 'https://all' }, 'https://all'],
  ['https', { ALL_PROXY: 'socks5h://all:1080' }, undefined],
])('%s under %j goes through %s', (scheme, variables, origin) => {
  expect(proxyFor(`${scheme}://gate.example`, variables)?.url.origin).toBe(origin);
});

test.each([
  ['http://ann:p%40ss%20w%C3%B6rd@proxy:3128', 'ann:p@ss wörd'],
  ['http://ann:12#a/b?c@d@proxy:3128', 'ann:12#a/b?c@d'],
  ['CORP\\ann:100%@proxy:3128', 'CORP\\ann:100%'],
  ['http://token@proxy:3128', 'token:'],
])('%s signs in as %s', (HTTPS_PROXY, login) => {
  const { url, headers } = proxyFor('https://gate.example', { HTTPS_PROXY });
  expect(url.href).toBe('http://proxy:3128/');
  expect(headers).toEqual({ 'proxy-authorization': `Basic ${Buffer.from(login).toString('base64')}` });
});

test.each([
  ['http://ann:12/a:b#c@d@proxy:3128', 'http://ann:HIDDEN@proxy:3128'],
  ['ann:secret@proxy:3128', 'http://ann:HIDDEN@proxy:3128'],
  ['https://token@proxy', 'https://HIDDEN@proxy'],
  ['http://proxy:3128', 'http://proxy:3128'],
])('%s is shown as %s', (proxy, shown) => expect(withPassword(proxy, 'HIDDEN')).toBe(shown));

test.each([
  ['socks5://ann:hunter2@proxy:1080', 'https_proxy names a socks5:// proxy'],
  ['http://ann:hunter2@proxy:port', "https_proxy is not a proxy's address"],
  ['http://ann:hunter2', "https_proxy is not a proxy's address"],
  ['http://ann:hunter2@wpad/proxy.pac', "https_proxy is not a proxy's address"],
])('%s is refused without its password, but only where it is needed', (https_proxy, message) => {
  expect(() => proxyFor('https://gate.example', { https_proxy })).toThrow(message);
  expect(() => proxyFor('https://gate.example', { https_proxy })).not.toThrow('hunter2');
  expect(proxyFor('https://gate.example', { https_proxy, no_proxy: 'gate.example' })).toBeUndefined();
});

test.each([
  ['', 'localhost app.localhost localhost. 127.0.0.1 127.9.9.9 [::1] [::ffff:7f00:1] 0.0.0.0', 'notlocalhost 10.0.0.1'],
  ['*', 'a.example 10.0.0.1', ''],
  ['other, *', 'a.example', ''],
  ['corp.example', 'corp.example a.b.corp.example corp.example.:8443', 'notcorp.example corp.example.org'],
  ['.corp.example', 'corp.example a.corp.example', 'notcorp.example'],
  ['*.Corp.Example.', 'corp.example a.corp.example', 'notcorp.example'],
  [' a.example , b.example;c.example\td.example,,', 'a.example b.example c.example d.example', 'e.example'],
  ['a.example:8443,b.example:443', 'a.example:8443 b.example', 'a.example b.example:8443'],
  ['https://a.example/', 'a.example', 'b.example'],
  ['bücher.example', 'bücher.example', 'bucher.example'],
  ['10.1.2.3,10.1.2.4:8443', '10.1.2.3 10.1.2.4:8443', '110.1.2.3 10.1.2.30 10.1.2.4'],
  ['10.0.0.0/8,192.168.*', '10.9.9.9 192.168.0.1', '11.0.0.1 10.example 192.168.example 192.169.0.1'],
  ['2001:db8::1,[2001:db8::2]:8443,fd00::/8', '[2001:db8:0::1] [2001:db8::2]:8443 [fd12::1]', '[2001:db8::2]'],
  ['10.0.0.0/99,10.0.0.0/x,<local>,.,:,a.example', 'a.example', '10.0.0.0 b.example'],
])('NO_PROXY=%j sends %j direct, and not %j', (NO_PROXY, direct, proxied) => {
  const hosts = `${direct} ${proxied}`.trim().split(' ');
  const isDirect = (host) => !proxyFor(`https://${host}`, { HTTPS_PROXY: 'proxy:3128', NO_PROXY });
  expect(hosts.filter(isDirect)).toEqual(direct.split(' '));
});
