import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { gatehouse } from '../support/cli.js';
import { freePort } from '../support/ports.js';
import { scratchFolder } from '../support/programs.js';
import { useService } from '../support/service.js';

function folderWith(files: Record<string, string | Buffer>) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

const asNotepad = (text: string) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le');

const withFiles = `security:
  website_blocklist: { shared_files: [lists/sites.txt] }
  tirith_policy_dir: ~/rules/
tests:
  - { url: "https://ads.example/", expect: deny }
  - { path: a.py, operation: write, content: "import telnetlib", expect: deny }
`;
const policyWithFiles = {
  'conf/policy.yaml': asNotepad(withFiles),
  'conf/lists/sites.txt': asNotepad('# ads\nads.example\n'),
  'rules/python/a.yml': 'rules: [{ id: no-telnet, pattern: telnetlib, verdict: deny }]',
  'rules/.a.yml': 'left by an editor',
};

describe('without a server', () => {
  it('validates a policy with the files beside it, and says how', async () => {
    const cwd = folderWith(policyWithFiles);
    const { code, stdout } = await gatehouse(['policy', 'validate', 'conf/policy.yaml'], { cwd, env: { HOME: cwd } });
    expect(stdout).toMatch(
      /lists\/sites.txt +1 +https:\/\/ads.example\/[^]*2 tests passed[^]*is valid \(checked offline\)/,
    );
    expect(code).toBe(0);
  });

  it('lists missing files together with the other errors', async () => {
    const cwd = folderWith({ 'p.yaml': `${withFiles}aprovals: {}` });
    const run = await gatehouse(['policy', 'validate', 'p.yaml', '--json'], { cwd });
    expect(run.code).toBe(1);
    expect(run.json().errors).toMatchObject([
      { line: 2, message: expect.stringMatching(/"lists\/sites.txt" is missing .*no such file/) },
      { line: 3, path: 'security.tirith_policy_dir' },
      { line: 7, path: 'aprovals' },
    ]);
  });

  it("validates a fleet's layer over an organisation's file", async () => {
    const cwd = folderWith({ 'org.yaml': 'approvals: { default: ask }', 'web.yaml': 'approvals: { default: allow }' });
    const run = await gatehouse(['policy', 'validate', 'web.yaml', '--org', 'org.yaml'], { cwd });
    expect(run).toMatchObject({ code: 1, stdout: expect.stringMatching(/^web.yaml:1: .*looser/) });
    const diff = await gatehouse(['policy', 'diff', 'org.yaml', 'web.yaml'], { cwd });
    expect(diff.stdout).toMatch(/loosens +approvals.default +ask → allow/);
  });

  it('fails when the configured server cannot be reached', async () => {
    const options = {
      cwd: folderWith({ 'p.yaml': '' }),
      as: { url: `http://127.0.0.1:${await freePort()}`, key: 'k' },
    };
    expect(await gatehouse(['policy', 'validate', 'p.yaml'], options)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Cannot reach'),
    });
    expect((await gatehouse(['policy', 'validate', 'p.yaml', '--offline'], options)).code).toBe(0);
  });

  it('imports a Hermes home into a policy that is in force', async () => {
    const cwd = folderWith({
      '.hermes/config.yaml':
        'model: x\nsecurity: { website_blocklist: { enabled: true, shared_files: [sites.txt], allow: [] } }',
      '.hermes/sites.txt': 'ads.example',
      '.hermes/.env': asNotepad('TELEGRAM_ALLOWED_USERS=42\n'),
    });
    const options = { cwd, env: { HOME: cwd } };
    const { stdout: report } = await gatehouse(['policy', 'import', '--out', 'p.yaml'], options);
    expect(report).toMatch(/Mapped:[^]*telegram[^]*ignoring:\n.*website_blocklist.allow[^]*Not policy: model/);
    expect((await gatehouse(['policy', 'import', '--out', 'p.yaml'], options)).stderr).toMatch(/p.yaml exists/);
    expect(readFileSync(join(cwd, 'p.yaml'), 'utf8')).toContain('".hermes/sites.txt"');

    const elsewhere = folderWith({
      'p.yaml': (await gatehouse(['policy', 'import', '.hermes/config.yaml'], options)).stdout,
    });
    const input = JSON.stringify({ action: { kind: 'url', url: 'https://ads.example/' } });
    expect((await gatehouse(['eval', '--policy', 'p.yaml'], { cwd: elsewhere, input })).json().verdict).toBe('deny');
  });

  it('audits a file', async () => {
    const cwd = folderWith({ 'p.yaml': 'approvals:\n  mode: off' });
    const run = await gatehouse(['policy', 'audit', 'p.yaml'], { cwd });
    expect(run).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/\[mode\] p.yaml:2: [^]*3 findings. Not checked: keys/),
    });
    expect(
      (await gatehouse(['policy', 'audit', '--skip', 'mode,users', '--skip', 'backend', 'p.yaml'], { cwd })).code,
    ).toBe(0);
  });
});

describe('with a server', () => {
  const service = useService();

  it('applies, compares, shows and rolls back', async () => {
    const { admin, agent } = await service.tenant();
    const cwd = folderWith({ ...policyWithFiles, 'next.yaml': 'approvals: { deny: ["helm *"] }\n' });
    const policy = (...args: string[]) => gatehouse(['policy', ...args], { as: admin, cwd, env: { HOME: cwd } });

    expect((await policy('apply', 'conf/policy.yaml', '-m', 'First')).stdout).toContain(
      'Revision 1 is in force for the organisation',
    );
    expect((await policy('diff', 'next.yaml')).stdout).toMatch(/\+approvals[^]*loosens .*- ads.example/);
    expect((await policy('apply', 'next.yaml', '--if-match', '0')).code).toBe(1);
    expect((await policy('apply', 'next.yaml', '--if-match', '1', '--json')).json().revision).toBe(2);
    expect((await policy('show', '--effective')).stdout).toMatch(/approvals.deny +helm \* +org, line 1/);
    expect((await policy('rollback')).stdout).toContain('with the text of revision 1');
    expect((await policy('show')).stdout).toBe(withFiles);
    expect((await policy('show', '--effective', '2')).stdout).toMatch(/at revision 2:[^]*helm \*/);
    expect((await policy('history')).stdout).toMatch(/\n3 +org .*Roll back[^]*\n1 +org .*First/);
    expect((await agent.evaluate({ kind: 'url', url: 'https://ads.example/' })).verdict).toBe('deny');
  });

  it('does not erase a policy with an empty file, unless told to', async () => {
    const { admin, agent, publish } = await service.tenant();
    await publish('approvals: { deny: ["helm *"] }');
    const cwd = folderWith({ 'empty.yaml': '', 'comments.yaml': asNotepad('---\n# approvals:\n') });
    const apply = (...args: string[]) => gatehouse(['policy', 'apply', ...args], { as: admin, cwd });
    for (const file of ['empty.yaml', 'comments.yaml'])
      expect(await apply(file)).toMatchObject({ code: 1, stderr: expect.stringContaining('--allow-empty') });
    expect(await agent.evaluate('helm list')).toMatchObject({ verdict: 'deny', policy_revision: 1 });
    expect((await apply('empty.yaml', '--allow-empty')).code).toBe(0);
    expect((await agent.evaluate('helm list')).verdict).toBe('allow');
  });

  it("takes a fleet's admin to mean its own layer", async () => {
    const webAdmin = await (await service.tenant()).key({ role: 'admin', fleet: 'default' });
    const cwd = folderWith({ 'ok.yaml': 'approvals: { default: ask }', 'loose.yaml': '\napprovals: { mode: off }' });
    const policy = (...args: string[]) => gatehouse(['policy', ...args], { as: webAdmin, cwd });
    expect((await policy('apply', 'ok.yaml')).stdout).toContain('for the fleet default');
    expect(await policy('apply', 'loose.yaml')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('loose.yaml:2: '),
    });
    expect((await policy('validate', 'loose.yaml')).code).toBe(1);
  });

  it('audits every fleet, and the keys in use', async () => {
    const { admin, agent, publish } = await service.tenant();
    await publish('terminal: { backend: modal }\ngateway: { auth: { mode: allowlist } }');
    await admin.ok('DELETE', `/v1/keys/${agent.id}`);
    const audit = (...args: string[]) => gatehouse(['policy', 'audit', '--json', ...args], { as: admin });
    expect((await audit()).code).toBe(0);
    const strict = await audit('--max-key-age', '0.000001');
    expect(strict.code).toBe(1);
    expect(strict.json().findings).toMatchObject(Array(3).fill({ check: 'keys' }));
  });
});
