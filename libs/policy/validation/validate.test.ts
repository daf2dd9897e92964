import { describe, expect, it } from 'vitest';
import { loadLayer, validateLayer } from '../index.js';

const tenantLayers = (layers: Record<string, string | undefined>, org = '') => ({
  org: loadLayer({ source: org }, 'org'),
  fleets: new Map(
    Object.entries(layers).map(([name, source]) => [
      name,
      source === undefined ? undefined : loadLayer({ source }, `fleet:${name}`),
    ]),
  ),
});

describe('tests', () => {
  it('try every kind of action', () => {
    const source = `
      approvals: { deny: ["git push --force*"] }
      gateway: { allowed_users: { discord: [123456789012345678] } }
      terminal: { docker: { allowed_mounts: [/srv/app] } }
      security: { website_blocklist: [admin.example.com], tools: { ask: ["github/delete_*"] } }
      tests:
        - { command: "git -C x push origin -f", expect: deny }
        - { command: "rm -r old", env_type: modal, expect: allow }
        - { command: "rm -r old", expect: ask, rule: delete.recursive }
        - { url: "https://admin.example.com/", expect: deny }
        - { path: /etc/hosts, operation: write, expect: ask }
        - { tool: github/delete_repo, expect: ask }
        - { mount: "/srv/other:/w", expect: deny }
        - { platform: discord, user_id: 123456789012345678, expect: allow }
        - { platform: discord, user_id: 123456789012345679, expect: deny }`;
    expect(validateLayer({ source }, 'org')).toMatchObject({
      ok: true,
      evidence: { tests: [{ fleet: 'default', passed: 9 }] },
    });
  });

  it('refuse a publication once for all the fleets in which they fail', () => {
    const source = 'tests:\n  - { command: helm list, expect: deny }';
    const fleets = tenantLayers({ a: undefined, b: 'approvals: { deny: ["helm *"] }', c: undefined });
    expect(validateLayer({ source }, 'org', fleets)).toMatchObject({
      errors: [
        {
          path: 'tests[0]',
          line: 2,
          message: expect.stringMatching(/expects deny and gets allow for the fleets a, c;/),
        },
      ],
    });
  });

  it("of a fleet guard it against the organisation's change", () => {
    const fleets = tenantLayers({ web: '\ntests: [{ command: helm list, expect: allow }]' });
    expect(validateLayer({ source: 'approvals: { deny: ["helm *"] }' }, 'org', fleets)).toMatchObject({
      errors: [{ file: 'fleet:web', line: 2, path: 'tests[0]' }],
    });
  });

  it("of the organisation hold for a fleet's change, and only that fleet is validated", () => {
    const fleets = tenantLayers(
      { web: undefined, ci: undefined },
      'tests: [{ command: "systemctl restart db", expect: ask }]',
    );
    const publish = (entry: string) =>
      validateLayer({ source: `command_allowlist: ["${entry}"]` }, 'fleet:web', fleets);
    expect(publish('systemctl restart *')).toMatchObject({ errors: [{ file: 'org' }] });
    expect(publish('systemctl restart web')).toMatchObject({ evidence: { tests: [{ fleet: 'web', passed: 1 }] } });
  });

  it('can be for one fleet, which must exist', () => {
    const fleets = tenantLayers({ web: 'approvals: { deny: ["helm *"] }', ci: undefined });
    const publish = (name: string) =>
      validateLayer({ source: `tests: [{ command: helm list, expect: deny, fleet: ${name} }]` }, 'org', fleets);
    expect(publish('web').ok).toBe(true);
    expect(publish('wbe')).toMatchObject({ errors: [{ message: expect.stringContaining('did you mean "web"?') }] });
  });
});

it('warns the organisation of what its change overrules', () => {
  const { warnings } = validateLayer({ source: '{}' }, 'org', tenantLayers({ web: 'approvals: { mode: off }' }));
  expect(warnings[0]?.message).toMatch(/approvals.mode \(line 1\) of the fleet "web" .* is overruled/);
});

describe('the evidence', () => {
  function sources(source: string, files?: Record<string, string>) {
    const validation = validateLayer({ source, files }, 'org');
    if (!validation.ok) throw new Error(JSON.stringify(validation.errors));
    return validation.evidence.sources;
  }

  it('counts the rules of each source, and shows a probe denied by that source', () => {
    const found = sources(
      `
      approvals: { deny: ["*terraform destroy*"] }
      security:
        paths: { deny: ["**/keys/*.pem"] }
        tools: { deny: ["*/drop_*"] }
        website_blocklist: { domains: [a.example], shared_files: [one.txt, two.txt] }`,
      { 'one.txt': 'a.example\n*.b.example\n', 'two.txt': '# ranges\n2001:db8::/32\n' },
    );
    expect(found.map(({ key, rules, probe }) => [key, rules, probe?.verdict, probe?.rule.source])).toEqual([
      ['approvals.deny', 1, 'deny', 'org'],
      ['security.paths.deny', 1, 'deny', 'org'],
      ['security.tools.deny', 1, 'deny', 'org'],
      ['security.website_blocklist.domains', 1, 'deny', 'org'],
      ['security.website_blocklist.shared_files', 2, 'deny', 'one.txt:2'],
      ['security.website_blocklist.shared_files', 1, 'deny', 'two.txt:2'],
    ]);
  });

  it('claims nothing for a list that is switched off', () => {
    expect(sources('security: { website_blocklist: { enabled: false, domains: [a.example] } }')).toEqual([]);
  });
});

it('long lists are published, and a warning says from where their entries are not checked', () => {
  const list = (count: number, entry: (n: number) => string) => Array.from({ length: count }, (_, n) => entry(n));
  const source = JSON.stringify({
    approvals: { deny: list(4750, (n) => `tool${n} push`) },
    command_allowlist: ['tool1 push', ...list(700, (n) => `service${n} restart`)],
  });
  expect(validateLayer({ source }, 'org')).toMatchObject({
    ok: true,
    warnings: expect.arrayContaining([
      expect.objectContaining({ path: 'command_allowlist[0]' }),
      expect.objectContaining({
        path: 'command_allowlist[600]',
        message: expect.stringContaining('too long to check'),
      }),
    ]),
  });
});
