import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { decide, preparePolicy } from '#engine';
import { compileLayer, effectivePolicy, importHermes } from '../index.js';

/** Every import in this file is also checked to be publishable. */
function imported(config: string, env = '', files: Record<string, string> = {}) {
  const result = importHermes(config, env, (name) => (name in files ? { name, content: files[name] } : undefined));
  if (!result.ok) throw new Error(JSON.stringify(result.errors));
  const used = Object.fromEntries(Object.entries(files).filter(([name]) => result.source.includes(name)));
  const compiled = compileLayer({ source: result.source, files: used }, 'org');
  if (!compiled.ok) throw new Error(JSON.stringify(compiled.errors));
  const policy = preparePolicy(effectivePolicy(compiled.layer).spec);
  const notes = (kind: keyof typeof result.report) =>
    result.report[kind].map(({ path, message }) => `${path}: ${message}`).join('\n');
  const verdict = (command: string) => decide(policy, { action: { kind: 'command', command } }).verdict;
  return { ...result, document: parse(result.source), notes, verdict };
}

describe('approvals', () => {
  it.each([
    ['mode: false', { mode: 'off' }],
    ['mode: on', { mode: 'manual' }],
    ['mode: " SMART "', { mode: 'smart' }],
    ['mode: auto', { mode: 'manual' }],
    ['timeout: 60', { timeout: 60 }],
    ['cron_mode: off', { unattended_mode: 'deny' }],
    ['cron_mode: yes', { unattended_mode: 'deny' }],
    ['cron_mode: "off"', { unattended_mode: 'approve' }],
    ['cron_mode: approve, single_query_mode: deny', { unattended_mode: 'deny' }],
    ['deny: ["*curl*|*sh*", 7, "", true]', { deny: ['*curl*|*sh*'] }],
    ['deny: ["a*"], deny: ["b*"]', { deny: ['b*'] }],
  ])('%s', (hermes, approvals) => {
    expect(imported(`approvals: { ${hermes} }`).document).toEqual({ approvals });
  });

  it('says that the default mode differs, and lets HERMES_YOLO_MODE win', () => {
    expect(imported('').notes('differs')).toMatch(/approvals.mode: not set: Hermes' default is smart/);
    expect(imported('approvals: { mode: manual }', 'HERMES_YOLO_MODE=1').document.approvals.mode).toBe('off');
  });
});

describe('the allowlist', () => {
  it('turns a class into the rule that stands for it', () => {
    const { document, verdict } = imported(
      'command_allowlist: [recursive delete, stop/restart system service, SQL DROP]',
    );
    expect(document.command_allowlist).toContain('rule:delete.recursive');
    expect(['rm -rf dist', 'systemctl stop db', 'mysql -e "drop table a"'].map(verdict)).toEqual(
      Array(3).fill('allow'),
    );
    expect(['rm -rf /', 'rm -rf dist && git reset --hard'].map(verdict)).toEqual(['deny', 'ask']);
  });

  it('keeps globs, and leaves out what is neither glob nor known class', () => {
    const { document, notes } = imported(String.raw`
      command_allowlist:
        - git push *
        - script execution via -e/-c flag
        - hermes update (restarts gateway, kills running agents)
        - sudo
        - (python[23]?|perl)\s+-[ec]\s+
        - make && make install`);
    expect(document.command_allowlist).toEqual(['git push *']);
    expect(notes('differs').match(/is left out/g)).toHaveLength(4);
    expect(notes('ignored')).toMatch(/make && make install/);
  });

  it('recovers a list that was saved as text', () => {
    expect(imported(`command_allowlist: "['make *', 'ls *']"`).document.command_allowlist).toEqual(['make *', 'ls *']);
  });
});

describe('the blocklist', () => {
  const blocklist = (body: string, files?: Record<string, string>) =>
    imported(`security: { website_blocklist: ${body} }`, '', files);

  it('keeps blocked all that Hermes blocked', () => {
    const { document } = blocklist('{ enabled: true, domains: ["https://WWW.a.example/x"], shared_files: [s.txt] }', {
      's.txt': 'b.example\nwww.c.example\n',
    });
    expect(document.security.website_blocklist).toEqual({
      enabled: true,
      domains: ['a.example', 'c.example'],
      shared_files: ['s.txt'],
    });
  });

  it.each([
    ['{ enabled: true, shared_file: s.txt }', /shared_file: .*did you mean "shared_files"/],
    ['{ enabled: true, shared_files: [gone.txt] }', /"gone.txt" is missing/],
    ['{ domains: [a.example] }', /without "enabled: true" Hermes blocked nothing/],
    ['[a.example]', /not a mapping, Hermes blocked nothing/],
    ['{ enabled: true, domains: [10.0.0.0/8] }', /as one address/],
    ['{ enabled: false, domains: [a.example] }', /switched off, and still is/],
  ])('reports what Hermes ignored in %s', (body, note) => {
    expect(blocklist(body).notes('ignored')).toMatch(note);
  });

  it('copies the sound rules out of a file that could not be published', () => {
    const { document, report } = blocklist('{ enabled: true, shared_files: [s.txt] }', {
      's.txt': 'a.example\nno rule!\n',
    });
    expect(document.security.website_blocklist).toEqual({ enabled: true, domains: ['a.example'] });
    expect(report.ignored).toMatchObject([{ file: 's.txt', line: 2 }]);
  });
});

it('reads users from .env and from the config, with every digit', () => {
  const { document, notes } = imported(
    'gateway: { platforms: { slack: { extra: { allow_from: [U1] } } } }',
    [
      '\uFEFFexport TELEGRAM_ALLOWED_USERS="1, 2" # admins',
      'DISCORD_ALLOWED_USERS=123456789012345678,*',
      '# SIGNAL_ALLOWED_USERS=3',
      'MATRIX_ALLOWED_USER=4',
      'GATEWAY_ALLOW_ALL_USERS=true',
    ].join('\r\n'),
  );
  expect(document.gateway.allowed_users).toEqual({
    telegram: ['1', '2'],
    discord: ['123456789012345678'],
    slack: ['U1'],
  });
  expect(notes('differs')).toMatch(/DISCORD_ALLOWED_USERS: .*no "everyone"[^]*GATEWAY_ALLOW_ALL_USERS/);
  expect(notes('ignored')).toMatch(/did you mean "MATRIX_ALLOWED_USERS"/);
});

it('carries over the sandbox and the guards', () => {
  const { document, notes } = imported(`
    terminal:
      backend: docker
      docker_image: a/b:1
      docker_network: false
      container_memory: 5120
      docker_volumes: ["\${HOME}/src:/src:ro", "cache:/cache", "/var/run/docker.sock:/s", 'D:\\work:/w']
    security: { allow_private_urls: true, redact_secrets: false }`);
  expect(document).toEqual({
    terminal: {
      backend: 'docker',
      docker: { image: 'a/b:1', network: 'none', memory: '5120m', allowed_mounts: ['~/src', 'D:\\work'] },
    },
    security: { ssrf_protection: false, credential_redaction: false },
  });
  expect(notes('differs')).toMatch(/docker_volumes\[2\]: left out/);
});

it('sorts the other keys into not policy and ignored', () => {
  const { notes, document } = imported(`
    model: { default: x }
    shiny: 1
    approvals: { denny: ["a*"], mcp_reload_confirm: true, command_allowlist: [b] }
    security: { ssrf_protection: true, allowed: [] }`);
  expect(notes('not_policy').match(/^[\w.]+/gm)).toEqual(['model', 'shiny', 'approvals.mcp_reload_confirm']);
  expect(notes('ignored')).toMatch(
    /ssrf_protection: .*here it takes effect[^]*"deny"[^]*"command_allowlist"[^]*allowed/,
  );
  expect(document).toEqual({ security: { ssrf_protection: true } });
});

it('copies no secret into the policy or the report', () => {
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const password = ['plain', 'words', 'only'].join('');
  const result = imported(
    `
    auxiliary: { approval: { api_key: ${token} } }
    terminal: { sudo_password: ${password} }
    approvals: { deny: ["deploy ${token} *", "login \${DB_PASSWORD}"] }
    command_allowlist: ["deploy ${token}", "login ${password}", "login \${DB_PASSWORD}", "a ${password} | b"]`,
    `DB_PASSWORD=${password}\nKEY="line\nTELEGRAM_ALLOWED_USERS=${password}\n"`,
  );
  expect(JSON.stringify(result)).not.toMatch(new RegExp(`a1B2|${password}`));
  expect(Object.keys(result.document)).toEqual(['approvals']);
  expect(result.verdict(`deploy ${token} now`)).toBe('deny');
});

it('refuses a config that Hermes could not parse either', () => {
  expect(importHermes('approvals:\n  deny:\n    - *rm*', '', () => undefined)).toMatchObject({ errors: [{ line: 3 }] });
});

describe('allow_from', () => {
  it.each([
    'telegram: { allow_from: ["111"] }',
    'telegram: { extra: { allow_from: 111 } }',
    'platforms: { telegram: { allow_from: [111] } }',
    'gateway: { telegram: { allow_from: "111" } }',
    'gateway: { platforms: { telegram: { allow_from: ["111"] } } }',
  ])('is found in %s', (config) => {
    const { document, notes } = imported(config);
    expect(document.gateway).toEqual({ allowed_users: { telegram: ['111'] } });
    expect(notes('not_policy')).toMatch(/^\S+: the rest of it stays in Hermes$/);
  });

  it('lets nobody in from a list that another overrides, or from a list for groups', () => {
    const { document, notes } = imported(
      'telegram: { allow_from: [1], group_allow_from: [3] }\nplatforms: { telegram: { extra: { allow_from: [2] } } }',
    );
    expect(document.gateway.allowed_users).toEqual({ telegram: ['1'] });
    expect(notes('ignored')).toContain('platforms.telegram.extra.allow_from: telegram.allow_from takes its place');
    expect(notes('differs')).toContain('telegram.group_allow_from: left out');
  });
});

describe('the sandbox in .env', () => {
  const env = `TERMINAL_ENV=docker\nTERMINAL_DOCKER_IMAGE=example/box:1\nTERMINAL_DOCKER_VOLUMES='["/srv/app:/app"]'`;

  it('is carried over', () => {
    const { document, report } = imported('', env);
    expect(document.terminal).toEqual({
      backend: 'docker',
      docker: { image: 'example/box:1', allowed_mounts: ['/srv/app'] },
    });
    expect(report.mapped).toContainEqual(
      expect.objectContaining({ path: 'TERMINAL_DOCKER_VOLUMES[0]', file: '.env', line: 3 }),
    );
    expect(report.not_policy).toEqual([]);
  });

  it('gives way to the config', () => {
    const { document } = imported('terminal: { backend: local, docker_image: example/box:2 }', env);
    expect(document.terminal).toMatchObject({ backend: 'local', docker: { image: 'example/box:2' } });
  });
});
