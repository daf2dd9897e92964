import { expect, it } from 'vitest';
import { readBlocklistFile } from './blocklist-file.js';

it.each([
  ['  Example.COM.  ', ['example.com']],
  ['example.com # ads', ['example.com']],
  ['example.com#ads', ['example.com']],
  ['.example.com', ['example.com']],
  ['*.Example.com', ['*.example.com']],
  ['example.com:8443', ['example.com']],
  ['https://u:p@www.example.com:8443/a?b#c', ['www.example.com']],
  ['*://*.example.com/*', ['*.example.com']],
  ['hxxps://example[.]com/x', ['example.com']],
  ['пример.example', ['xn--e1afmkfd.example']],
  ['0.0.0.0 a.example b.example # two', ['a.example', 'b.example']],
  ['127.0.0.1\ta.example', ['a.example']],
  [':: a.example', ['a.example']],
  ['||a.example^', ['a.example']],
  ['||a.example^$third-party,important', ['a.example']],
  ['address=/a.example/#', ['a.example']],
  ['203.0.113.0/24 ; SBL1', ['203.0.113.0/24']],
  ['2001:DB8::/32', ['2001:db8::/32']],
  ['[2001:db8:0::1]', ['2001:db8::1']],
  ['http://203.0.113.7/24', ['203.0.113.7']],
  ['- "a.example"', ['a.example']],
  ['a.example,', ['a.example']],
  ['\u00a0a.example\u200b', ['a.example']],
  ['local-zone: "a.example." always_nxdomain', ['a.example']],
  ['  local-zone: a.example static # ads', ['a.example']],
  ['local-data: "a.example. 60 IN A 0.0.0.0"', ['a.example']],
  ['zone "a.example" { type master; notify no; file "null.zone"; };', ['a.example']],
  ['address=/a.example/192.0.2.1 # sinkhole', ['a.example']],
  ['|a.example^', ['a.example']],
  ['||*.example^$dnstype=~CNAME', ['*.example']],
  ['||a.example^$dnsrewrite=NXDOMAIN,important', ['a.example']],
  ['(^|\\.)a\\.example$', ['a.example']],
  ...[String.raw`^(.+\.)?a\.example$`, 'a.example^', 'address /a.example/#'].map((line) => [line, ['a.example']]),
  ...['DOMAIN-SUFFIX,a.example', '  - DOMAIN,a.example,REJECT', "  - '+.a.example'"].map((line) => [
    line,
    ['a.example'],
  ]),
  ['IP-CIDR,203.0.113.0/24,no-resolve', ['203.0.113.0/24']],
  ['203.0.113.7$network', ['203.0.113.7']],
  [':: 2001:db8::1', ['2001:db8::1']],
  ['*.203.0.113.7', ['203.0.113.7']],
  ['0.0.0.0 203.0.113.7', ['203.0.113.7']],
  ...['server:', 'local-zone: "localhost." static'].map((line) => [line, []]),
  ...['', '# c', '! c', '; c', '// c', '[Adblock Plus 2.0]'].map((line) => [line, []]),
  ...['127.0.0.1 localhost', '::1 ip6-localhost ip6-loopback', 'fe80::1%lo0 localhost'].map((line) => [line, []]),
  ...['255.255.255.255 broadcasthost', '0.0.0.0 0.0.0.0'].map((line) => [line, []]),
])('reads %j', (line, rules) => expect(readBlocklistFile(line)).toMatchObject({ rules, errors: [] }));

it.each([
  'not a rule',
  'a.example b.example',
  'a.example,b.example',
  'a..example',
  'http://',
  '*',
  '*.',
  'ads*.example',
  '10.0.0.0/33',
  '::/129',
  '300.1.1.1',
  '10.0.0',
  '010.0.0.1',
  '10.0.0.*',
  '10.0.0.1-10.0.0.9',
  '10.0.0.0/8x',
  '10.0.0.0 255.0.0.0',
  '10.0.0.0/255.0.0.0',
  '10.0.0.0/',
  '12345',
  'a.example:http',
  '<html>',
  '-----',
  'domains:',
  '@@||a.example^',
  'a.example##.ad',
  '||a.example/ads.js',
  '||a.example^$script',
  '/ads[0-9]/',
  'ann@a.example',
  'local-zone: "b.example" transparent',
  'local-zone: "b.example" always_transparent',
  'server=/b.example/192.0.2.53',
  'zone "b.example" { type forward; };',
  'b.example CNAME rpz-passthru.',
  '32.7.113.0.203.rpz-client-ip CNAME .',
  '$INCLUDE other.zone',
  'ns b.example',
  'DOMAIN-SUFFIX,b.example,DIRECT',
  'DOMAIN-KEYWORD,ads',
  '||b.example^$denyallow=c.b.example',
  '||b.example^$badfilter',
])('reports %j with its line', (line) => {
  expect(readBlocklistFile(`a.example\n${line}`)).toMatchObject({ rules: ['a.example'], errors: [{ line: 2 }] });
});

it.each(['\n', '\r\n', '\r'])('counts lines that end in %j, after a byte order mark', (end) => {
  const text = `\ufeff${['a.example', '', '# c', 'b.example', ''].join(end)}`;
  expect(readBlocklistFile(text)).toEqual({ rules: ['a.example', 'b.example'], lines: [1, 4], errors: [] });
});

it('reads a response policy zone', () => {
  const zone = `$TTL 2h
    $ORIGIN rpz.example.
    @ IN SOA localhost. root.localhost. (
        2026010100 ; serial
        1h         ; refresh
        15m 1w 2h )
      IN NS localhost.
    a.example CNAME . ; malware
    *.a.example 300 IN CNAME *.
    b.example.rpz.example. CNAME rpz-drop.
    c.example A 0.0.0.0
    24.0.113.0.203.rpz-ip CNAME .
    32.zz.db8.2001.rpz-ip CNAME .`;
  expect(readBlocklistFile(zone)).toEqual({
    rules: ['a.example', '*.a.example', 'b.example', 'c.example', '203.0.113.0/24', '2001:db8::/32'],
    lines: [8, 9, 10, 11, 12, 13],
    errors: [],
  });
});

it('loses no rule to a bracket that never closes', () => {
  expect(readBlocklistFile('@ SOA a. b. (\n1 2\na.example\nb.example CNAME .').rules).toEqual([
    'a.example',
    'b.example',
  ]);
});
