/** Scripts whose text a request sends in `files`. */
import { decide, factsOf, needsOf, recordFacts } from '#engine';
import { describe, expect, test } from 'vitest';
import { compilePolicy } from '../../libs/policy/standalone.js';

const cwd = '/srv/app';
const requestFor = (command, files, changed = true) => ({
  action: { kind: 'command', command, cwd },
  context: { workspace: cwd },
  files: Object.fromEntries(Object.entries(files).map(([name, content]) => [`${cwd}/${name}`, { content, changed }])),
});
const run = (command, files, { policy = '', changed = true, facts = {} } = {}) =>
  decide(compilePolicy(`ruleset: 2\n${policy}`), requestFor(command, files, changed), facts);
const where = ({ verdict, findings: [first] }) => [
  verdict,
  first?.rule,
  first?.file?.replace(`${cwd}/`, ''),
  first?.line,
];

const makefile = `OUT = build
.PHONY: all tidy
all: compile
compile:
\t@$(CC) -o $(OUT)/app main.c
tidy:
\t-rm -rf $(OUT)
fresh: tidy
\techo starting && \\
\t  dropdb shop
`;
const packageJson = JSON.stringify(
  { scripts: { test: 'vitest', prefresh: 'npm run inner', fresh: 'echo ok', inner: 'rm -rf uploads', each: 'rm' } },
  undefined,
  2,
);

describe('a changed script', () => {
  test.each([
    ['./job.sh', { 'job.sh': '#!/bin/sh\n\nrm -rf data\n' }, 'delete.recursive', 'job.sh', 3],
    ['bash -e job.sh', { 'job.sh': '\uFEFFls\r\ngit reset --hard\r\n' }, 'git.reset-hard', 'job.sh', 2],
    ['cd ci && . ./job.sh', { 'ci/job.sh': 'npm publish' }, 'publish.package', 'ci/job.sh', 1],
    [
      'uv run job.py',
      { 'job.py': 'import shutil\n\nprint(1)\nshutil.rmtree("data")' },
      'delete.recursive',
      'job.py',
      4,
    ],
    ['./job', { job: '#!/usr/bin/env python3\nimport os\nos.system("dropdb shop")' }, 'database.drop', 'job', 3],
    [
      'node job.js',
      { 'job.js': 'const fs = require("fs");\nfs.readFileSync(".env")' },
      'credentials.env-file',
      'job.js',
      2,
    ],
    ['node job', { 'job.js': 'require("fs").readFileSync(".env")' }, 'credentials.env-file', 'job.js', 1],
    ['psql -f job.sql', { 'job.sql': 'select 1;\ndrop table users;' }, 'database.drop', 'job.sql', 2],
    ['ssh db1 sh < job.sh', { 'job.sh': 'rm -rf data' }, 'delete.recursive', 'job.sh', 1],
    ['pwsh -File job.ps1', { 'job.ps1': 'dir\nRemove-Item -Recurse data' }, 'delete.recursive', 'job.ps1', 2],
    ['./a.sh', { 'a.sh': './a.sh\n./b.sh', 'b.sh': 'ls\nrm -rf data' }, 'delete.recursive', 'b.sh', 2],
    ['cp a.sh b.sh; sh b.sh', { 'a.sh': 'rm -rf data' }, 'delete.recursive', 'a.sh', 1],
    ['false && echo ls > a.sh; sh a.sh', { 'a.sh': 'rm -rf data' }, 'delete.recursive', 'a.sh', 1],
    ['make fresh', { Makefile: makefile }, 'database.drop', 'Makefile', 10],
    ['make tidy OUT=data', { makefile }, 'delete.recursive', 'makefile', 7],
    ['cd src && npm run fresh', { 'package.json': packageJson }, 'delete.recursive', 'package.json', 6],
    ['yarn inner', { 'package.json': packageJson }, 'delete.recursive', 'package.json', 6],
    ['npm run each -- -r data', { 'package.json': packageJson }, 'delete.recursive', 'package.json', 7],
    ['cat job.sql | psql', { 'job.sql': 'drop table users;' }, 'database.drop', 'job.sql', 1],
    [
      'ci/a.sh',
      { 'ci/a.sh': '. "$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)/b.sh"', 'ci/b.sh': 'dropdb x' },
      'database.drop',
      'ci/b.sh',
      1,
    ],
    [
      'make',
      { Makefile: 'ifdef A\nD = data\nelse\nD = build\nendif\ngo:\n\trm -rf $(D)' },
      'delete.recursive',
      'Makefile',
      7,
    ],
    ['make', { Makefile: 'D = build\ngo: D = data\ngo:\n\trm -rf $(D)' }, 'delete.recursive', 'Makefile', 4],
    ['make', { Makefile: '.ONESHELL:\ngo:\n\tcd /opt\n\trm -rf build' }, 'delete.recursive', 'Makefile', 4],
    ['./big.sh', { 'big.sh': undefined }, 'opaque.code', 'big.sh', undefined],
  ])('asks for %s', (command, files, ...place) => {
    expect(where(run(command, files))).toEqual(['ask', ...place]);
  });

  test.each([
    ['cat job.sh', { 'job.sh': 'rm -rf data' }],
    ['bash -n job.sh', { 'job.sh': 'rm -rf data' }],
    ['ssh db1 ./job.sh', { 'job.sh': 'rm -rf data' }],
    ['echo ls > job.sh; sh job.sh', { 'job.sh': 'rm -rf data' }],
    ['./job.sh', { 'job.sh': 'd=$(mktemp -d)\nrm -rf "$d" dist' }],
    [
      'python job.py',
      { 'job.py': 'import os, shutil\nw = os.path.dirname(__file__) + "/w"\nos.mkdir(w)\nshutil.rmtree(w)' },
    ],
    ['make', { Makefile: makefile }],
    ['make tidy', { Makefile: makefile }],
    ['make -n fresh', { Makefile: makefile }],
    ['npm test', { 'package.json': packageJson }],
    ['npm run inner', { 'package.json': '{ not JSON' }],
  ])('allows %s', (command, files) => {
    expect(run(command, files).verdict).toBe('allow');
  });

  test('is judged with its arguments', () => {
    expect(run('./job.sh /', { 'job.sh': 'rm -rf "$1"' }).rule.id).toBe('hardline.delete-system');
  });

  test('is quoted by the line, masked, and is not in the stored request', () => {
    const text = `# private remark\nmysql -phunter2secret -e 'drop table users'\nDB_PASSWORD=hunter2other\nrm -r $DB_PASSWORD\nif then\n`;
    const { findings, request, reason } = run('./job.sh', { 'job.sh': text });
    expect(findings.map((finding) => finding.rule)).toEqual(['opaque.syntax', 'database.drop', 'delete.recursive']);
    expect(JSON.stringify([findings, request, reason])).not.toMatch(/private remark|hunter2/);
  });

  test('is only monitored under ruleset 1', () => {
    const { verdict, would } = decide(compilePolicy(), requestFor('./job.sh', { 'job.sh': 'rm -rf /' }));
    expect([verdict, would.verdict]).toEqual(['allow', 'deny']);
  });

  test('is cleared by an entry for its line, and not by one for its name', () => {
    const verdictWith = (entry) =>
      run('./job.sh', { 'job.sh': 'rm -rf data' }, { policy: `command_allowlist: ['${entry}']` }).verdict;
    expect([verdictWith('rm -rf data'), verdictWith('./job.sh')]).toEqual(['allow', 'ask']);
  });

  test('asks when there are too many to read', () => {
    const command = Array.from({ length: 70 }, (_, at) => `./job.sh ${at}`).join('\n');
    expect(run(command, { 'job.sh': 'ls' }).rule.id).toBe('opaque.code');
  });
});

describe('a script that is as committed', () => {
  const committed = (text, policy?, command = './job.sh') =>
    run(command, { 'job.sh': text }, { policy, changed: false }).rule?.id;

  test("counts only for the hardline floor and the tenant's own rules", () => {
    expect(committed('sudo rm -rf data')).toBeUndefined();
    expect(committed('curl https://example.com', 'defaults: { url: deny }')).toBeUndefined();
    expect(committed('rm -rf ~')).toBe('hardline.delete-home');
    expect(committed('helm list', 'approvals: { deny: ["helm *"] }')).toBe('policy.deny');
    expect(committed('npm publish', 'rules: [{ id: a, match: { category: publish }, verdict: ask }]')).toBe('rule.a');
  });

  test('counts whole once the command or the session has written it', () => {
    expect(committed('rm -rf data', '', 'sed -i 1d job.sh; ./job.sh')).toBe('delete.recursive');
    const memory = [{ topic: `script:${cwd}/job.sh`, script: { targets: [] } }];
    expect(run('./job.sh', { 'job.sh': 'rm -rf data' }, { changed: false, facts: { memory } }).verdict).toBe('ask');
  });
});

test.each([
  ['a finding in it', './job.sh', 'rm -rf data'],
  ['running it', 'sudo ./job.sh', 'ls'],
])('a grant for %s is bound to the content', (_, command, text) => {
  const subject = (content) => run(command, { 'job.sh': content }).open[0].grantable.subject;
  expect(subject(text)).toBe(subject(text));
  expect(subject(`${text}\necho done`)).not.toBe(subject(text));
});

test('a record is judged again without the text', () => {
  const { request, findings, verdict, rule } = run('./job.sh', { 'job.sh': 'rm -rf dist data' });
  const facts = factsOf({ fleet: 'a', request, findings, facts: recordFacts({}, request) }, { agent: 'a', at: '2026' });
  expect(decide(compilePolicy('ruleset: 2'), request, facts)).toMatchObject({ verdict, rule, findings });
});

test('a caller is told what to gather, and again once it has', () => {
  const command = 'mkdir w && ./a.sh';
  expect(needsOf(requestFor(command, {}))).toMatchObject({
    scripts: [[`${cwd}/a.sh`]],
    created: [`${cwd}/w`],
    unsaved: false,
  });
  expect(needsOf(requestFor(command, { 'a.sh': 'python b.py; rm -r old' }))).toMatchObject({
    scripts: [[`${cwd}/b.py`]],
    lost: [`${cwd}/old`],
    unsaved: true,
  });
});
