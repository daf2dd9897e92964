import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { gatehouse } from '../support/cli.js';
import { scratchFolder } from '../support/programs.js';
import { useService } from '../support/service.js';

function folderWith(files) {
  const folder = scratchFolder('check');
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

const check = (files, args, options = {}) => gatehouse(['check', ...args], { cwd: folderWith(files), ...options });
const places = (run) =>
  run.json().findings.map(({ file, line, verdict, rule }) => `${file}:${line} ${verdict} ${rule}`);

const deploy = `#!/usr/bin/env bash
# rm -rf / would be bad
OUT=build
cat <<'NOTE'
git reset --hard
NOTE
if [ -d "$OUT" ]; then
  rm -r \\
    "$OUT"
fi
reboot
`;

describe('gatehouse check', () => {
  test('lists each command with its file and line, and exits with the strictest verdict', async () => {
    const run = await check({ 'deploy.sh': deploy }, ['deploy.sh']);
    expect(run.code).toBe(3);
    expect(run.stdout).toContain('deploy.sh:8: ask [delete.recursive] Deletes build and everything under it');
    expect(run.stdout).toContain('deploy.sh:11: deny [hardline.shutdown]');
    expect(run.stdout).toContain('the built-in default policy: 1 line would be denied and 1 would ask.');
  });

  test('exits 0 for a harmless script and 2 for one that only asks', async () => {
    expect((await check({ 'a.sh': 'make test\n' }, ['a.sh'])).code).toBe(0);
    expect((await check({}, ['-'], { input: 'git clean -fd\n' })).code).toBe(2);
  });

  test('tells PowerShell, batch files and crontabs apart, however they were saved', async () => {
    const files = {
      'clean.PS1': Buffer.from('\uFEFF# tidy\r\n$d = "obj"\r\nri $d -r\r\n', 'utf16le'),
      'stop.bat': '\uFEFF@echo off\r\nnet stop spooler\r\n',
      jobs: 'DIR=/var\n\n0 3 * * * rm -rf $DIR\n@daily echo reboot\n',
      'cron.d/app': '*/5 * * * mon-fri deploy pkill node\n',
    };
    expect(places(await check(files, ['--json', ...Object.keys(files)]))).toEqual([
      'clean.PS1:3 ask delete.recursive',
      'stop.bat:2 ask service.stop',
      'jobs:3 deny hardline.delete-system',
      'cron.d/app:1 ask process.kill-by-name',
    ]);
  });

  test('leaves out what the policy allows, also beside a denied line, and lists any number of lines', async () => {
    const files = {
      'policy.yaml': 'approvals:\n  deny: ["npm pack*"]\ncommand_allowlist: ["rm -r cache"]\n',
      'a.sh': `rm -r cache\nnpm pack\n${'pkill node\n'.repeat(80)}`,
    };
    const { findings, policy } = (await check(files, ['a.sh', '--policy', 'policy.yaml', '--format', 'json'])).json();
    expect(policy).toBe('policy.yaml');
    expect(findings.map(({ line }) => line)).toEqual(Array.from({ length: 81 }, (_, at) => at + 2));
  });

  test('a stray blank hides nothing, whichever way it is read', async () => {
    const script = 'echo a \\ \npkill node\ncat <<EOF\nhello\nEOF \nreboot\n';
    expect(places(await check({ 'a.sh': script }, ['a.sh', '--json']))).toEqual([
      'a.sh:2 ask process.kill-by-name',
      'a.sh:6 deny hardline.shutdown',
    ]);
  });

  test('writes SARIF', async () => {
    const [run] = (await check({ 'my deploy.sh': deploy }, ['my deploy.sh', '--format', 'sarif'])).json().runs;
    expect(run.results.map(({ level }) => level)).toEqual(['warning', 'error']);
    expect(run.results[1].locations[0].physicalLocation).toMatchObject({
      artifactLocation: { uri: 'my%20deploy.sh' },
      region: { startLine: 11 },
    });
    expect(run.tool.driver.rules[run.results[1].ruleIndex].id).toBe('hardline.shutdown');
  });

  test('says what it could not check, checks the rest, and exits 1', async () => {
    const files = {
      'a.sh': 'pkill node\n',
      'b.py': 'print(1)\n',
      'c.cron': '0 3 * * backup\n',
      'd.sh': 'x'.repeat(2 ** 21),
    };
    const run = await check(files, ['gone.sh', '.', ...Object.keys(files)]);
    expect(run.code).toBe(1);
    expect(run.stdout).toContain('a.sh:1: ask');
    for (const message of [
      'gone.sh: no such file',
      '.: it is a folder',
      'b.py: is not a shell',
      'c.cron:1: not a cron job',
      'd.sh: is larger',
    ]) {
      expect(run.stderr).toContain(message);
    }
  });

  test('prints no secret and no control character', async () => {
    const password = ['FAKE', 'PW', '4711'].join('');
    const script = `psql postgres://app:${password}@db/x -c 'drop table t'\nrm -r '\u001b[2J'\n`;
    const { stdout } = await check({ 'a.sh': script }, ['a.sh']);
    expect(stdout).toContain('a.sh:2: ask');
    expect(stdout).not.toContain(password);
    expect(stdout).not.toContain('\u001b');
  });
});

describe('gatehouse check against a server', () => {
  const service = useService();

  test("uses the server's policy", async () => {
    const tenant = await service.tenant();
    const files = { 'a.sh': 'pkill node\n'.repeat(60) };
    const run = await check(files, ['a.sh', '--json'], { as: tenant.admin });
    expect(run.code).toBe(2);
    expect(run.json().policy).toContain(tenant.admin.url);
    expect(run.json().findings).toHaveLength(60);
  });
});
