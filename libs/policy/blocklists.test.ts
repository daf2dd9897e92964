import { describe, expect, it } from 'vitest';
import { decide, preparePolicy } from '#engine';
import { compileLayer, effectivePolicy, maskBlocklist } from './index.js';

const key = `ghp_${'a1B2'.repeat(9)}`;

const compile = (lines: string[], entry = 'sites.txt') =>
  compileLayer(
    {
      source: `security:\n  website_blocklist:\n    shared_files: [${entry}]`,
      files: { 'sites.txt': lines.join('\n') },
    },
    'org',
  );

function layerOf(compiled: ReturnType<typeof compile>) {
  if (!compiled.ok) throw new Error(JSON.stringify(compiled.errors));
  return compiled.layer;
}

const rulesOf = (compiled: ReturnType<typeof compile>) => layerOf(compiled).blocklists.flatMap(({ rules }) => rules);

const verdictOn = (compiled: ReturnType<typeof compile>, host: string) =>
  decide(preparePolicy(effectivePolicy(layerOf(compiled)).spec), { action: { kind: 'url', url: `https://${host}/` } })
    .verdict;

describe("a host name that begins like a provider's key", () => {
  it.each([
    'fw-cdn-0123456789abcdef.example.com',
    'fw-edgemeasurementcollector.example.com',
    'sk-banner0123456789.example.com',
    'SK-BANNER0123456789.EXAMPLE.COM',
    '*.img.fc-a1b2c3d4e5f60718.example.com',
    '0.0.0.0 pul-0123456789abcdef.example.com',
    '||xapp-downloadsite.example.com^',
    'address=/xapp-downloadsite.example.com/#',
    'local-zone: "xapp-downloadsite.example.com." static',
    'hvs.measurement-collector.example.com CNAME .',
    'https://xapp-downloadsite.example.com:8443/a',
  ])('is a rule in %s, and no secret when it is commented out', (line) => {
    expect(rulesOf(compile([line, `#${line}`]))).toHaveLength(1);
  });

  it('may stand in the document and in its tests', () => {
    const host = 'fw-marketinganalyticsgateway.example.com';
    const source = `security:\n  website_blocklist: [${host}]\ntests: [{ url: "https://${host}/", expect: deny }]`;
    expect(verdictOn(compileLayer({ source }, 'org'), host)).toBe('deny');
  });

  it.each([
    key,
    `fc-${'a1'.repeat(16)}`,
    `a.example # ${key}`,
    `${key}.example.com`,
    `https://a.example/fc-${'a1'.repeat(16)}.json`,
    `https://a.example/?k=fc-${'a1'.repeat(16)}.json`,
    `https://fc-${'a1'.repeat(16)}.bot:x@a.example/`,
    `SG.${'a1'.repeat(11)}.${'b2'.repeat(21)}`,
  ])('does not excuse the key in %s', (line) => {
    expect(compile([line])).toMatchObject({ errors: [{ message: expect.stringContaining('holds a secret') }] });
  });
});

describe('a published list with lines that are no rule', () => {
  const list = [
    '[Adblock Plus 2.0]',
    '||ads.example.com^',
    '||cdn.example.org/promo/banner.js',
    '@@||status.example.com^',
    'news.example.org##.sponsored',
    '||track*.example.net^',
    String.raw`/^ad[0-9]+\.example\.com$/`,
    '||offers.example.com^',
  ];
  const skipping = '{ path: sites.txt, skip_invalid: true }';

  it('is refused, and the first error names the setting', () => {
    const errors = [3, 4, 5, 6, 7].map((line) => ({ line, file: 'sites.txt' }));
    const message = expect.stringContaining('(5 lines in this file), write { path: "sites.txt", skip_invalid: true }');
    expect(compile(list)).toMatchObject({ errors: [{ ...errors[0], message }, ...errors.slice(1)] });
  });

  it('loads under that setting, with one warning', () => {
    const compiled = compile(list, skipping);
    expect(rulesOf(compiled)).toEqual(['ads.example.com', 'offers.example.com']);
    expect(compiled.warnings).toMatchObject([
      { line: 3, message: expect.stringContaining('skipped 5 lines of "sites.txt" (3, 4, 5, 6, 7)') },
    ]);
  });

  it.each([
    '.com/ads/',
    '.link?ad=',
    '.club',
    '||shop.',
    '||app$all',
    '.live.',
    'shop.example/ads/',
    'https://shop.example/a.js',
    'shop.example#%#//a()',
  ])('does not block a whole site for the filter %s', (filter) =>
    expect(rulesOf(compile(['||a.example^', filter], skipping))).toEqual(['a.example']),
  );

  it("takes from Privoxy's list only the whole sites that it blocks", () => {
    const blocked = ['{ +block{Ads.} }', '.a.example', '.com/ads/', '.shop. # stores', 'www.ads.', 'b.example/x.js'];
    const others = ['{-block}', '.c.example', '{ fragile }', 'd.example', '{+block}', 'e.example # tracker'];
    expect(rulesOf(compile([...blocked, ...others], skipping))).toEqual(['a.example', 'e.example']);
  });

  it('keeps the whole sites that stand among filters', () => {
    const sites = [
      '||a.example^',
      'b.example # c/d',
      'https://c.example/',
      '10.0.0.0/8',
      '[2001:db8::1]',
      '*.zip',
      '||mov^',
    ];
    expect(rulesOf(compile(sites, skipping))).toHaveLength(sites.length);
  });

  it('is refused when no site is left, as in an error page', () => {
    expect(compile(['<html>', 'Forbidden', '</html>'], skipping)).toMatchObject({
      errors: [{ message: expect.stringContaining('this is no blocklist') }],
    });
  });

  it('loses its secrets, and none of its sites', () => {
    const host = 'fw-cdn-0123456789abcdef.example.com';
    const lines = [host, 'https://b.example/x?token=abc123', `# ${key}`];
    const masked = maskBlocklist(lines.join('\n')).split('\n');
    expect(masked).toEqual([host, 'https://b.example/x?token=****', '# ghp_****']);
    expect(rulesOf(compile(masked, skipping))).toEqual([host, 'b.example']);
  });

  it('cannot be named twice with different settings', () => {
    expect(compile(['a.example'], `sites.txt, ${skipping}`)).toMatchObject({
      errors: [{ message: expect.stringContaining('with other settings') }],
    });
  });
});

describe('a list of wildcards', () => {
  const list = ['*.ads.example.com', '*.tracker.example.net', '*.203.0.113.7'];

  it('leaves the domains themselves open, and says how to close them', () => {
    const compiled = compile(list);
    expect(['ads.example.com', 'img.ads.example.com'].map((host) => verdictOn(compiled, host))).toEqual([
      'allow',
      'deny',
    ]);
    expect(compiled.warnings).toMatchObject([{ message: expect.stringMatching(/2 domains open.*include_apex: true/) }]);
  });

  it('closes them under include_apex', () => {
    const compiled = compile(list, '{ path: sites.txt, include_apex: true }');
    expect(['ads.example.com', 'img.ads.example.com'].map((host) => verdictOn(compiled, host))).toEqual([
      'deny',
      'deny',
    ]);
    expect(compiled.warnings).toEqual([]);
  });

  it('earns no warning when it names the domains too', () => {
    expect(compile(['a.example CNAME .', '*.a.example CNAME .']).warnings).toEqual([]);
  });
});
