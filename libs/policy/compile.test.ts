import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { compileLayer, effectivePolicy, loadLayer, policyJsonSchema, policyLimits } from './index.js';

const compile = (source: string, files?: Record<string, string>) => compileLayer({ source, files }, 'org');

function errorsOf(source: string, files?: Record<string, string>) {
  const compiled = compile(source, files);
  return compiled.ok ? [] : compiled.errors;
}

function effective(source: string, files?: Record<string, string>) {
  const compiled = compile(source, files);
  if (!compiled.ok) throw new Error(JSON.stringify(compiled.errors));
  return effectivePolicy(compiled.layer);
}

describe('a bad document', () => {
  const cases = parse(readFileSync(new URL('refusals.cases.yaml', import.meta.url), 'utf8'));

  it.each<Record<string, never>>(cases)('is refused for $name', ({ policy, files, errors }) => {
    expect(errorsOf(policy, files)).toEqual(
      errors.map(([line, path, message, file]) => ({ line, path, message: expect.stringContaining(message), file })),
    );
  });

  it('is refused for a secret anywhere, which no message repeats', () => {
    const token = `ghp_${'a1B2'.repeat(9)}`;
    const errors = errorsOf(
      `# ${token}\ncommand_allowlist: ["deploy ${token}"]\napprovals: { mode: ${token} }\n${token}: 1\n`,
      { 'notes.txt': `\n${token}` },
    );
    const secrets = errors.filter(({ message }) => message.includes('holds a secret'));
    expect(secrets.map(({ line, file }) => `${file ?? ''}:${line}`)).toEqual([':1', ':2', ':3', ':4', 'notes.txt:2']);
    expect(secrets[1]?.path).toBe('command_allowlist[0]');
    expect(JSON.stringify(errors)).not.toContain('a1B2');
  });

  it('is refused for an alias bomb', () => {
    const levels = Array.from({ length: 30 }, (_, i) => `k${i + 1}: &a${i + 1} [${`*a${i},`.repeat(9)}]`);
    expect(errorsOf(`k0: &a0 [x]\n${levels.join('\n')}`)).toMatchObject([
      { message: expect.stringMatching(/aliases expand/) },
    ]);
  });

  it.each(['['.repeat(200_000), '- '.repeat(200_000), '{a: '.repeat(100_000)])(
    'is refused for its depth (%#)',
    (text) => {
      expect(errorsOf(text)[0]?.message).toMatch(/levels deep/);
    },
  );

  it('is refused for its size', () => {
    expect(errorsOf('#'.repeat(policyLimits.sourceBytes + 1))[0]?.message).toMatch(/over 2 MiB/);
  });

  it.each([
    ['security: { website_blocklist: { shared_files: [a] } }', { a: '\n'.repeat(2_000_001) }, /2,000,000 lines/],
    [`approvals: { ask: [${'a*,'.repeat(10_001)}] }`, {}, /ask\[10000\] is past the limit/],
    [`security: { custom_redaction_patterns: [${'{ pattern: a },'.repeat(501)}] }`, {}, /limit of 500/],
  ])('is refused for its number of rules (%#)', (source, files, message) => {
    expect(errorsOf(source, files)).toMatchObject([{ message: expect.stringMatching(message) }]);
  });

  it('gets a bounded list of errors that counts the rest', () => {
    const errors = errorsOf('security: { website_blocklist: { shared_files: [a] } }', { a: 'no rule!\n'.repeat(700) });
    expect(errors).toHaveLength(501);
    expect(errors.at(-1)?.message).toMatch(/200 more problems/);
  });

  it('never makes the compiler throw', () => {
    const piece = fc.constantFrom(
      ...'approvals:|deny:|tests:|security:|website_blocklist:|<<:|- |? |\n|\n  |\n    | |[|]|{|}|,|"|*a|&a |!!str |~|off|x|>'.split(
        '|',
      ),
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
        for (const { line } of errorsOf(pieces.join(''))) expect(line).toBeGreaterThan(0);
      }),
      { seed: 6, numRuns: 1500 },
    );
  });
});

describe('a document is read as its author meant', () => {
  it.each(['', '# nothing yet\n', '---\n', '{}', 'approvals:\nsecurity:\n  paths:\n'])(
    '%j is the default',
    (source) => {
      expect(effective(source)).toEqual(effectivePolicy());
    },
  );

  it.each([
    ['off', 'off'],
    ['"off"', 'off'],
    ['false', 'off'],
    ['No', 'off'],
    ['on', 'manual'],
    ['" Smart "', 'smart'],
  ])('mode: %s is %s', (written, mode) => {
    expect(effective(`approvals:\n  mode: ${written}`).spec.approvals.mode).toEqual({ value: mode, source: 'org' });
  });

  it('reads YAML 1.1 booleans, a mark and CRLF', () => {
    const { spec } = effective('\uFEFFapprovals:\r\n  cron_mode: off\r\nsecurity:\r\n  ssrf_protection: no\r\n');
    expect(spec.approvals.unattendedMode).toEqual({ value: 'deny', source: 'org' });
    expect(spec.guards.ssrf.enabled).toBe(false);
  });

  it('keeps every digit of an id', () => {
    const { spec } = effective('gateway: { allowed_users: { Discord: [123456789012345678901, "007", 0123] } }');
    expect(spec.guards.allowedUsers.discord?.map(({ value }) => value)).toEqual([
      '123456789012345678901',
      '007',
      '0123',
    ]);
  });

  it('follows anchors and merge keys', () => {
    const { spec } = effective(
      'security:\n  paths: &p { deny: ["*/a"], ask: ["/b/*"] }\n  tools: { <<: *p, ask: [c/d] }',
    );
    expect(spec.guards.tools).toMatchObject({ deny: [{ value: '*/a' }], ask: [{ value: 'c/d' }] });
  });

  it('takes patterns that describe secrets', () => {
    const source = String.raw`
      approvals: { deny: ["mysql * --password=*", "*token=*", "curl *Bearer *", "psql postgres://*:*@prod*"] }
      security:
        credential_redaction: true
        custom_redaction_patterns:
          - { pattern: 'password=\S+', replacement: 'password=****' }
          - { pattern: 'Bearer [A-Za-z0-9._-]+', replacement: 'Bearer [REDACTED]' }
          - { pattern: 'api_key=acme_[a-z0-9]{20}', replacement: 'api_key=HIDDEN' }`;
    expect(errorsOf(source)).toEqual([]);
  });

  it('gives every key its effect', () => {
    const { spec, settings } = effective(
      `
      approvals: { timeout: 30, default: ask, allow_yolo: true, container_guards: off, allow_self_approval: false,
                   session_idle: 60, host_ask: true, unattended_mode: approve }
      gateway: { auth: { mode: allowlist, code_expiry: 5 } }
      terminal:
        backend: docker
        docker: { image: a/b:1, allowed_mounts: [~/projects, /tmp], network: none, memory: 1g, cpus: 0.5,
                  pids_limit: 64, tmpfs_size: 8m }
        singularity: { image: /i/a.sif, writable: true }
      security:
        website_blocklist: { domains: ["*.Onion"], shared_files: [./sites.txt] }
        custom_redaction_patterns: [{ pattern: "K_[0-9]+" }]
        tirith_policy_dir: ~/rules/`,
      { 'sites.txt': '# a\r\nb.example\r\n', '~/rules/a.yaml': 'rules: [{ id: r, pattern: x, verdict: deny }]' },
    );
    expect(settings).toEqual({
      timeout: 30,
      selfApproval: false,
      sessionIdle: 60,
      hostAsk: true,
      ruleset: 1,
      pairing: { enabled: false, codeExpiry: 5 },
    });
    expect(spec).toMatchObject({
      approvals: {
        default: { value: 'ask' },
        allowYolo: { value: true },
        unattendedMode: { value: 'approve' },
        containerGuards: 'off',
      },
      guards: {
        allowedMounts: { value: ['~/projects', '/tmp'] },
        sandbox: {
          backend: 'docker',
          docker: { image: 'a/b:1', network: 'none', memory: '1g', cpus: 0.5, pidsLimit: 64, tmpfsSize: '8m' },
          singularity: { image: '/i/a.sif', writable: true },
        },
        blocklists: [
          { source: 'org', rules: ['*.onion'] },
          { source: './sites.txt', rules: ['b.example'], lines: [2] },
        ],
        redaction: { patterns: [{ pattern: 'K_[0-9]+', replacement: '****' }] },
        scanning: { rules: [{ id: 'r', verdict: 'deny', source: '~/rules/a.yaml:1' }] },
      },
    });
  });
});

describe('warnings', () => {
  it.each([
    ['approvals: { deny: ["git push --force", "git push*"] }', /"git push --force" is shadowed by "git push\*"/],
    ['approvals: { deny: ["helm *", "helm *"] }', /shadowed by "helm \*" \(approvals.deny\[0\]/],
    ['approvals: { deny: ["helm *"], ask: ["helm install *"] }', /"helm install \*" is shadowed/],
    ['approvals: { deny: ["helm *"] }\ncommand_allowlist: [helm list]', /"helm list" is shadowed/],
    ['security: { paths: { deny: ["/srv/**"], ask: ["/srv/a/*"] } }', /"\/srv\/a\/\*" is shadowed/],
    ['security: { website_blocklist: [a.example.com, example.com] }', /"a.example.com" is shadowed by "example.com"/],
    ['security: { website_blocklist: { enabled: false, domains: [a.example] } }', /1 blocklist rule switched off/],
    ['approvals: { mode: off, ask: ["a *", "b *"] }', /2 ask rules switched off/],
    ['offline: { max_decisions: 10 }', /set offline.max_age/],
    [' ', /the policy is empty/],
    ['\ufeff# approvals:\r\n---\r\n  # deny: [a]', /the policy is empty/],
    ['security: { tirith_policy_dir: rules }', /no scan rules were loaded/],
    ['gateway: { allowed_users: { telegarm: ["1"] } }', /did you mean "telegram"/],
    ['gateway: { allowed_users: { telegram: ["@ann"] } }', /not a number/],
  ])('%s', (source, message) => {
    expect(compile(source)).toMatchObject({ ok: true, warnings: [{ message: expect.stringMatching(message) }] });
  });

  it('names a file that the policy does not use', () => {
    expect(compile('{}', { 'sites.txt': 'a.example' }).warnings[0]?.message).toMatch(/"sites.txt" is not in force/);
  });

  it('are silent on rules that only look alike', () => {
    const source = 'security: { website_blocklist: ["*.example.com", example.org, notexample.org] }';
    expect(compile(`${source}\ncommand_allowlist: ["git push *", "git push --force *"]`).warnings).toEqual([]);
  });
});

describe('a stored revision', () => {
  it('loads although it could not be published today', () => {
    const document = { source: 'approvals: { deny: ["^old", "helm *"] }\nsecurity: { website_blocklist: ["a b"] }' };
    expect(compileLayer(document, 'org').ok).toBe(false);
    expect(effectivePolicy(loadLayer(document, 'org')).spec.approvals.deny).toHaveLength(2);
  });

  it('does not load in part when a key is unknown, as one from a later version would be', () => {
    expect(() => loadLayer({ source: 'security: { egress: deny }' }, 'org')).toThrow(/unknown key "egress"/);
  });

  it('means the same after a trip through JSON', () => {
    const layer = loadLayer({ source: 'approvals: { deny: ["a*"] }\ngateway: { allowed_users: { x: [1] } }' }, 'org');
    expect(effectivePolicy(JSON.parse(JSON.stringify(layer)))).toEqual(effectivePolicy(layer));
  });
});

it('keeps the committed JSON Schema current (update it with `vitest -u`)', async () => {
  await expect(`${JSON.stringify(policyJsonSchema, null, 2)}\n`).toMatchFileSnapshot('../../docs/policy.schema.json');
});
