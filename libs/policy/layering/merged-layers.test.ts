import { describe, expect, it } from 'vitest';
import { decide, preparePolicy } from '#engine';
import { compareVersions, effectivePolicy, loadLayer, policyInForce, validateLayer } from '../index.js';

const org = (source: string) => loadLayer({ source }, 'org');
const fleet = (source: string) => loadLayer({ source }, 'fleet:web');
const publishFleet = (base: string, source: string) =>
  validateLayer({ source }, 'fleet:web', { org: org(base), fleets: new Map([['web', undefined]]) });

function verdict(base: string, layer: string, command: string) {
  const policy = preparePolicy(effectivePolicy(org(base), fleet(layer)).spec);
  return decide(policy, { action: { kind: 'command', command } }).verdict;
}

describe('a looser setting', () => {
  const cases = [
    ['', 'approvals: { mode: off }', 'approvals.mode'],
    ['approvals: { mode: smart }', 'approvals: { mode: off }', 'approvals.mode'],
    ['', 'approvals: { cron_mode: approve }', 'approvals.unattended_mode'],
    ['approvals: { default: ask }', 'approvals: { default: allow }', 'approvals.default'],
    ['', 'approvals: { allow_yolo: true }', 'approvals.allow_yolo'],
    ['', 'approvals: { container_guards: off }', 'approvals.container_guards'],
    ['', 'approvals: { session_idle: 9999 }', 'approvals.session_idle'],
    ['', 'command_allowlist: ["rm -rf ./build"]', 'command_allowlist'],
    ['', 'security: { ssrf_protection: false }', 'security.ssrf_protection'],
    ['', 'security: { ssrf_exempt: [10.0.0.0/8] }', 'security.ssrf_exempt'],
    ['', 'security: { tirith_scanning: false }', 'security.tirith_scanning'],
    [
      'security: { website_blocklist: [a.example] }',
      'security: { website_blocklist: { enabled: false } }',
      'security.website_blocklist.enabled',
    ],
    ['gateway: { auth: { mode: allowlist } }', 'gateway: { allowed_users: { slack: [U1] } }', 'gateway.allowed_users'],
    ['terminal: { backend: docker }', 'terminal: { backend: ssh }', 'terminal.backend'],
    ['terminal: { docker: { memory: 900m } }', 'terminal: { docker: { memory: 1g } }', 'terminal.docker.memory'],
    [
      'terminal: { docker: { allowed_mounts: [/srv/a] } }',
      'terminal: { docker: { allowed_mounts: [/srv/a/../ab] } }',
      'terminal.docker.allowed_mounts',
    ],
  ];

  it.each(cases)('over "%s", "%s" is refused', (base, layer, key) => {
    expect(publishFleet(base, layer)).toMatchObject({
      ok: false,
      errors: [{ line: 1, message: expect.stringContaining(`list "${key}" under delegate`) }],
    });
  });

  it.each(cases)('over "%s", "%s" takes effect once delegated', (base, layer, key) => {
    const delegating = `${base}\ndelegate: [${key}]`;
    expect(publishFleet(delegating, layer).ok).toBe(true);
    expect(effectivePolicy(org(delegating), fleet(layer))).not.toEqual(effectivePolicy(org(base)));
  });

  it.each(cases.slice(0, -1))(
    'over "%s", "%s" has no effect after the organisation has tightened its policy',
    (base, layer) => {
      const { spec, settings } = effectivePolicy(org(base));
      expect(effectivePolicy(org(base), fleet(layer))).toMatchObject({ spec, settings, overruled: [{ line: 1 }] });
    },
  );
});

it('lets a fleet tighten, and add what clears nothing destructive', () => {
  const layer = `
    approvals: { mode: manual, default: ask, timeout: 900, deny: ["helm *"] }
    command_allowlist: ["make test", "systemctl restart web"]
    gateway: { allowed_users: { slack: [U1] } }`;
  expect(publishFleet('approvals: { mode: off }', layer)).toMatchObject({ ok: true, warnings: [] });
});

it("keeps a fleet's entry for what only ruleset 2 stops, until the organisation moves to it", () => {
  const layer = 'approvals: { default: ask }\ncommand_allowlist: [npm publish]';
  expect(['ruleset: 1', 'ruleset: 2'].map((base) => verdict(base, layer, 'npm publish'))).toEqual(['allow', 'ask']);
});

it('gives a fleet that moves to ruleset 2 alone its further asks, and not its clearing of own work', () => {
  const verdicts = (base) =>
    ['npm publish', 'rm -rf __pycache__'].map((command) => verdict(base, 'ruleset: 2', command));
  expect(verdicts('')).toEqual(['ask', 'ask']);
  expect(verdicts('delegate: [ruleset]')).toEqual(['ask', 'allow']);
});

it("never lets a fleet's allowlist or mode clear the organisation's own rules", () => {
  const base = 'approvals: { deny: ["helm *"], ask: ["make deploy"] }\ndelegate: [approvals, command_allowlist]';
  const layer = 'approvals: { mode: off }\ncommand_allowlist: ["helm list", "make deploy"]';
  expect(['helm list', 'make deploy', 'rm -r old'].map((command) => verdict(base, layer, command))).toEqual([
    'deny',
    'ask',
    'allow',
  ]);
  expect(publishFleet(base, layer).warnings[0]?.message).toMatch(/shadowed by "helm \*" \(the organisation's/);
});

it("warns a fleet of ask rules that the organisation's mode leaves ineffective", () => {
  const [base, layer] = ['approvals: { mode: off }', 'approvals: { ask: ["helm *"] }'];
  expect(verdict(base, layer, 'helm list')).toBe('allow');
  expect(publishFleet(base, layer).warnings).toMatchObject([{ path: 'approvals.ask[0]' }]);
});

it('does not let a fleet delegate to itself', () => {
  expect(publishFleet('', 'delegate: [approvals]')).toMatchObject({ ok: false, errors: [{ path: 'delegate[0]' }] });
});

it("keeps the part of a fleet's mounts that lies within the organisation's", () => {
  const mounts = (list: string) => `terminal: { docker: { allowed_mounts: [${list}] } }`;
  const { spec } = effectivePolicy(org(mounts('/srv/a, /srv/b/x, /srv/c')), fleet(mounts('/srv/a/1, /srv/b')));
  expect(spec.guards.allowedMounts?.value).toEqual(['/srv/a/1', '/srv/b/x']);
});

it("shares the organisation's blocklists by identity", () => {
  const base = org('security: { website_blocklist: [a.example] }');
  const { blocklists } = effectivePolicy(base, fleet('security: { website_blocklist: [b.example] }')).spec.guards;
  expect(blocklists[0]).toBe(base.blocklists[0]);
  expect(blocklists[1]).toEqual({ source: 'fleet:web', rules: ['b.example'] });
});

it('names the origin of everything in force', () => {
  const inForce = policyInForce(org('approvals:\n  deny: ["a*"]'), fleet('approvals:\n  timeout: 9\n  deny: ["b*"]'));
  expect(inForce.rules).toEqual([
    { key: 'approvals.deny', value: 'a*', source: 'org', line: 2 },
    { key: 'approvals.deny', value: 'b*', source: 'fleet:web', line: 3 },
  ]);
  expect(inForce.settings).toContainEqual({ key: 'approvals.mode', value: 'manual', source: 'builtin' });
  expect(inForce.settings).toContainEqual({ key: 'approvals.timeout', value: 9, source: 'fleet:web', line: 2 });
});

describe('comparing two versions', () => {
  const version = (source: string, sites = '') => ({
    name: 'v',
    source,
    layer: loadLayer({ source, files: { s: sites } }, 'org'),
  });

  it('puts loosenings first', () => {
    const { changes, patch } = compareVersions(
      version('approvals: { timeout: 5, deny: ["a*"] }\nterminal: { docker: { allowed_mounts: [] } }\n'),
      version('approvals: { timeout: 6, deny: ["b*"], mode: off }\n'),
    );
    expect(changes.map(({ effect, key, change }) => `${effect} ${key} ${change}`)).toEqual([
      'loosens approvals.mode added',
      'loosens terminal.docker.allowed_mounts changed',
      'loosens approvals.deny removed',
      'tightens approvals.deny added',
      'neutral approvals.timeout changed',
    ]);
    expect(patch).toContain('+approvals: { timeout: 6');
  });

  it('sees a change in a shared file, and counts what it does not list', () => {
    const source = 'security: { website_blocklist: { shared_files: [s] } }';
    const sites = Array.from({ length: 80 }, (_, i) => `s${i}.example`).join('\n');
    const { changes, patch } = compareVersions(version(source, sites), version(source, 's0.example'));
    expect(patch).toBe('');
    expect(changes).toHaveLength(50);
    expect(changes.at(-1)).toMatchObject({ effect: 'loosens', file: 's', more: 29 });
  });

  it('sees no change of meaning in a comment', () => {
    expect(
      compareVersions(version('approvals: { mode: off }'), version('approvals: { mode: false } # !')).changes,
    ).toEqual([]);
  });
});
