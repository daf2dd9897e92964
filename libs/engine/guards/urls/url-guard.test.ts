import { describe, expect, it } from 'vitest';
import { readBlocklistFile } from './blocklist-file.js';
import { checkSsrfExemption } from './ssrf.js';
import { checkAddress, checkUrl, UrlGuard } from './url-guard.js';

const list = (text: string) => text.trim().split(/\s+/);
const guardWith = ({ blocked = '', exempt = [] as string[], enabled = true } = {}) =>
  new UrlGuard({
    blocklists: [{ source: 'sites.txt', ...readBlocklistFile(blocked) }],
    ssrf: { enabled, exempt: exempt.map((value) => ({ value, source: 'org' })) },
  });
const ruleFor = (url, guard = guardWith(), resolved = []) => guard.judge(url, resolved)[0]?.rule.id;

describe('SSRF', () => {
  const denied = {
    'ssrf.private-address': String.raw`
      http://127.0.0.1 http://127.1/ http://127.0.1:8080 http://2130706433/ http://0x7f000001/ http://0177.0.0.1/
      http://0x7f.0.0x0.01/ http://017700000001/ http://0/ http://0.0.0.0:80 http://127.0.0.1./ http://127.0.0.1../
      http://%31%32%37.0.0.1/ http://１２７。０。０。１/ http://①②⑦.0.0.1/ HTTP://10.1.2.3 http://172.16.0.1
      http://172.31.255.255 http://192.168.257/ http://100.64.0.1 http://100.127.255.254 http://169.254.1.1
      http://[::1]/ http://[::]/ http://[0:0:0:0:0:0:0:1]:8080 http://[::ffff:100.72.3.9]/status http://[::ffff:7f00:1]
      http://[::127.0.0.1] http://[::ffff:0:10.0.0.1] http://[64:ff9b::10.0.0.1] http://[64:ff9b:1::808:808]
      http://[2002:c0a8:101::1] http://[2001:0:4136:e378:8000:63bf:80ff:fffe] http://[fd12::1] http://[FE80::1]
      http://example.com@10.0.0.1/ http://example.com:80@127.0.0.1 http://a@b@127.0.0.1 http://a@127.0.0.1@example.com
      http://example.com\@127.0.0.1/ http://127.0.0.1\@example.com/ http://127.0.0.1#@example.com
      http:/127.0.0.1 http:127.0.0.1 http:\\127.0.0.1 http:///127.0.0.1 http://127.0.0.1;.example.com/
      http://10.0.0.1.nip.io http://app-192-168-0-1.sslip.io http://7f000001.nip.io http://255.255.255.255`,
    'ssrf.metadata': `
      http://169.254.169.254/latest http://2852039166/ http://0xa9fea9fe http://0251.0376.0251.0376 http://169.254.43518
      http://[::ffff:a9fe:a9fe] http://[64:ff9b::a9fe:a9fe] http://[fd00:ec2::254] http://[FD00:EC2:0::0254]
      http://100.100.100.200 http://168.63.129.16 http://169.254.170.2/v2 http://Metadata.Google.Internal./
      http://metadata.goog http://169.254.169.254.nip.io`,
    'ssrf.internal-name': `
      http://localhost http://LOCALHOST.:3000 http://a.b.localhost http://db.internal/ http://printer.local.
      http://%6cocalhost http://ｌｏｃａｌｈｏｓｔ http://localhost.localdomain http://x.lvh.me`,
    'ssrf.scheme':
      'file:///etc/hosts ftp://example.com gopher://example.com data:,x javascript:1 ws://example.com a.b:80',
    'ssrf.invalid-url':
      'example.com //example.com http:// http://[::1 http://1.2.3.4.5 http://[fe80::1%25eth0] http://a:b',
    'ssrf.ambiguous-url': String.raw`https://example.com\@example.org/`,
  };
  it.each(Object.entries(denied).flatMap(([rule, urls]) => list(urls).map((url) => [url, rule])))(
    'denies %s as %s',
    (url, rule) => expect(ruleFor(url)).toBe(rule),
  );

  it.each(['http://127.0.0.1\t.example.com/', ' \nhttp://10.0.0.1', 'http://local\nhost/', ''])('denies %j', (url) =>
    expect(ruleFor(url)).toMatch(/^ssrf\./),
  );

  it.each(
    list(String.raw`
      https://example.com http://8.8.8.8 http://172.32.0.1 http://172.15.255.255 http://100.63.255.255 http://100.128.0.1
      http://192.169.0.1 http://11.0.0.1 http://203.0.113.9 http://[2001:db8::1] http://[2606:4700::1111] http://134744072
      http://[::ffff:8.8.8.8] http://[64:ff9b::808:808] https://localhost.example.com https://internal.example.com
      https://example.local.example.org https://notlocalhost https://127.0.0.1.example.com https://10.example.com
      https://example.com/127.0.0.1 https://example.com?next=http://localhost https://example.com#@127.0.0.1
      https://localhost@example.com https://127.0.0.1:x@example.com https://ann@example.org:pw@example.com
      https://example.com/@ann https://example.com\docs https://bücher.example https://metadata.example.com`),
  )('allows %s', (url) => expect(ruleFor(url)).toBeUndefined());

  it.each([
    [['93.184.216.34', '2606:4700::1111'], undefined],
    [['93.184.216.34', '10.0.0.5'], 'ssrf.private-address'],
    [['fe80::1%eth0'], 'ssrf.private-address'],
    [['[::1]'], 'ssrf.private-address'],
    [['::ffff:169.254.169.254'], 'ssrf.metadata'],
    [['example.org'], 'ssrf.invalid-url'],
  ])('checks the resolved addresses %j', (resolved, rule) =>
    expect(ruleFor('https://example.com', guardWith(), resolved)).toBe(rule),
  );

  it('lets exempt hosts through, but never to metadata', () => {
    const guard = guardWith({
      exempt: ['wiki.internal', '*.dev.local', '10.1.0.0/16', '100.64.0.0/10', '*.google.internal'],
    });
    for (const url of list('http://Wiki.internal.:81 http://a.dev.local http://10.1.2.3 http://[::ffff:10.1.0.1]')) {
      expect(ruleFor(url, guard)).toBeUndefined();
    }
    for (const url of list('http://a.wiki.internal http://dev.local http://10.2.0.1 http://100.100.100.200')) {
      expect(ruleFor(url, guard)).toBeDefined();
    }
    expect(ruleFor('http://metadata.google.internal', guard)).toBe('ssrf.metadata');
    expect(ruleFor(String.raw`http://wiki.internal\@127.0.0.1`, guard)).toBeDefined();
    expect(ruleFor('http://wiki.internal', guard, ['192.168.0.9'])).toBeUndefined();
    expect(ruleFor('http://wiki.internal', guard, ['169.254.169.254'])).toBe('ssrf.metadata');
  });

  it('keeps metadata and other schemes closed when protection is off', () => {
    const guard = guardWith({ enabled: false });
    expect(list('http://localhost http://169.254.169.254 file:///x').map((url) => ruleFor(url, guard))).toEqual([
      undefined,
      'ssrf.metadata',
      'ssrf.scheme',
    ]);
  });

  it('refuses an exemption for metadata, or one that would be wider than it reads', () => {
    for (const entry of list('169.254.169.254 169.254.0.0/16 metadata.goog fd00:ec2::254 localhost:3000 a.local/x')) {
      expect(checkSsrfExemption(entry), entry).toBeDefined();
    }
    for (const entry of list('localhost 10.0.0.0/8 100.64.0.0/10 *.internal ::1 fd00::/8 169.254.1.0/24')) {
      expect(checkSsrfExemption(entry), entry).toBeUndefined();
    }
  });

  it("checks the server's own calls", () => {
    expect(checkUrl('https://example.com/hook')).toBeUndefined();
    expect(checkUrl('https://example.com/hook', { resolved: ['10.0.0.1'] })).toMatch(/private/);
    expect(checkAddress('127.0.0.1')).toMatch(/loopback/);
    expect(checkAddress('127.0.0.1', ['127.0.0.0/8'])).toBeUndefined();
  });
});

describe('the blocklist', () => {
  const guard = guardWith({
    blocked: 'example.com\n*.example.org\n*.onion\nbücher.example\n203.0.113.0/24\n198.51.100.7\n2001:db8:1::/48',
  });

  it.each(
    list(String.raw`
      https://example.com https://a.b.EXAMPLE.com.:8443/x https://u:p@example.com https://ex%61mple%2Ecom https://example。com
      https://a.example.org http://x.onion https://xn--bcher-kva.example https://www.BÜCHER.example http://203.0.113.255
      http://3405803777 http://[::ffff:198.51.100.7] http://[64:ff9b::203.0.113.1] http://[2001:DB8:1:f::1]
      https://example.net\@example.com`),
  )('blocks %s', (url) => expect(ruleFor(url, guard)).toBe('blocklist.site'));

  it.each(
    list(`https://notexample.com https://example.com.example.net https://example.org https://example.com@example.net
      https://example.net/example.com https://onion.example http://203.0.114.0 http://198.51.100.70 http://[2001:db8:2::1]`),
  )('passes %s', (url) => expect(ruleFor(url, guard)).toBeUndefined());

  it('names the rule and its source', () => {
    expect(guard.judge('https://a.example.org')).toMatchObject([{ source: 'sites.txt:2', pattern: '*.example.org' }]);
    expect(ruleFor('https://example.net', guard, ['203.0.113.4'])).toBe('blocklist.site');
  });

  it.each(
    list(`example.com example.com/x:y git@example.com:a/b.git ssh://git@example.com:22/a ftp://EXAMPLE.com //example.com
      https://example.com:$PORT/ https://$SUB.example.com https://example.com$path 169.254.169.254/x 0xa9fea9fe
      [fd00:ec2::254]:80 gopher://169.254.169.254`),
  )('denies %s in a command', (url) => expect(guard.judgeLoosely(url)).toHaveLength(1));

  it.each(
    list('localhost:3000 http://10.0.0.1 $URL https://$HOST/example.com origin ../example.com http://db.internal'),
  )('passes %s in a command', (url) => expect(guard.judgeLoosely(url)).toEqual([]));
});
