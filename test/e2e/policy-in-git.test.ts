/** Policy kept in a repository: several layers as one change, and drift. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { gatehouse } from '../support/cli.js';
import { scratchFolder } from '../support/programs.js';
import { describeEachStore, useService, type TestService } from '../support/service.js';

const denying = (glob: string) => `approvals:\n  deny: ["${glob}"]\n`;
const delegating = 'delegate: [approvals.mode]\n';
const relaxed = 'approvals:\n  mode: "off"\n';
const sharing = 'security:\n  website_blocklist: { shared_files: [sites.txt] }\n';
const onWindows = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;

function folderWith(files: Record<string, string>, folder = scratchFolder()) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

async function withFleets(service: TestService) {
  const tenant = await service.tenant();
  for (const name of ['web', 'data']) await tenant.admin.ok('POST', '/v1/fleets', { name });
  const author = await tenant.key({ role: 'author' });
  const apply = ({ org, ...fleets }: Record<string, string>, headers?: Record<string, string>) => {
    const layers = Object.entries(fleets).map(([fleet, source]) => ({ fleet, source }));
    return author.request(
      'PUT',
      '/v1/policy/layers',
      { layers: [...layers, ...(org ? [{ source: org }] : [])] },
      headers,
    );
  };
  const revisions = async () => (await author.ok('GET', '/v1/policy/revisions')).items;
  return { ...tenant, author, apply, revisions };
}

describeEachStore('several layers as one change', (service) => {
  test('are validated as they will be, and only those that changed get a revision', async () => {
    const { apply, author, revisions } = await withFleets(service);
    expect((await apply({ web: relaxed })).status).toBe(422);
    const first = await apply({ org: delegating, web: relaxed });
    expect(first.body).toMatchObject({
      revision: 2,
      unchanged: false,
      layers: [
        { fleet: null, revision: 1, last_of_change: 2 },
        { fleet: 'web', revision: 2 },
      ],
    });
    expect(first.headers.get('etag')).toBe('"2"');
    expect((await author.evaluate('rm -r x', { fleet: 'web' })).verdict).toBe('allow');

    expect((await apply({ org: onWindows(delegating), web: relaxed })).body).toMatchObject({
      revision: 2,
      unchanged: true,
    });
    expect((await apply({ org: delegating, data: '{}' })).body.layers).toMatchObject([
      { revision: 1, unchanged: true },
      { revision: 3 },
    ]);
    expect(await revisions()).toHaveLength(3);
  });

  test("may change a rule together with another layer's test of it", async () => {
    const { apply } = await withFleets(service);
    const expecting = (verdict: string) => `tests: [{ command: make, expect: ${verdict} }]`;
    await apply({ web: expecting('allow') });
    expect((await apply({ org: denying('make'), data: '{}' })).body.errors).toMatchObject([
      { layer: 'org', file: 'fleet:web' },
    ]);
    expect((await apply({ org: denying('make'), web: expecting('deny') })).status).toBe(200);
  });

  test('are refused together, with each error once, under its layer', async () => {
    const { apply, author, revisions } = await withFleets(service);
    const { status, body } = await apply({
      org: denying('make'),
      web: 'tests: [{ command: make, expect: allow }]',
      data: relaxed,
    });
    expect(status).toBe(422);
    expect(body.errors).toMatchObject([
      { layer: 'fleet:web', line: 1 },
      { layer: 'fleet:data', path: 'approvals.mode' },
    ]);
    expect((await apply({ org: '{}', nowhere: '{}' })).status).toBe(404);
    const twice = await author.request('PUT', '/v1/policy/layers', {
      layers: [{ source: '' }, { fleet: null, source: '' }],
    });
    expect([twice.status, twice.body.detail]).toEqual([400, expect.stringContaining('org is given twice')]);
    expect(await revisions()).toEqual([]);
  });

  test('answer a retry as they did the first time, and heed If-Match for each layer', async () => {
    const { apply, publish, revisions } = await withFleets(service);
    await publish(denying('a'));
    const change = { org: denying('a'), web: denying('b'), data: denying('c') };
    const headers = { 'idempotency-key': 'once', 'if-match': '"1"' };
    const first = await apply(change, headers);
    await publish(denying('later'), { fleet: 'data' });
    const numbers = ({ body }) => body.layers.map(({ fleet, revision, unchanged }) => [fleet, revision, unchanged]);
    expect(numbers(await apply(change, headers))).toEqual(numbers(first));
    expect(numbers(await apply(change, headers))).toEqual([
      [null, 1, true],
      ['web', 2, undefined],
      ['data', 3, undefined],
    ]);
    expect(await apply(change, { 'if-match': '"3"' })).toMatchObject({
      status: 412,
      body: { detail: expect.stringContaining('"data"') },
    });
    expect(await revisions()).toHaveLength(4);
  });

  test('are never interleaved with another change, or seen in part by a decision', async () => {
    const { apply, key, revisions } = await withFleets(service);
    const agent = await key({ role: 'agent', fleet: 'web' });
    const rounds = ['a', 'b', 'c', 'd', 'e', 'f'].map(async (name) => {
      expect((await apply({ org: denying(name), web: denying(`${name} *`) })).status).toBe(200);
      return (await agent.decide('ls')).policy_revision % 2;
    });
    expect(new Set(await Promise.all(rounds))).toEqual(new Set([0]));
    expect((await revisions()).map(({ last_of_change }) => last_of_change)).toEqual([
      12, 12, 10, 10, 8, 8, 6, 6, 4, 4, 2, 2,
    ]);
  });

  test("are refused to a fleet's author, if one is not that fleet's", async () => {
    const { key, revisions } = await withFleets(service);
    const own = await key({ role: 'author', fleet: 'web' });
    const layers = [{ fleet: 'web', source: '{}' }, { source: '{}' }];
    expect((await own.request('PUT', '/v1/policy/layers', { layers })).status).toBe(403);
    expect(await revisions()).toEqual([]);
    expect((await own.ok('PUT', '/v1/policy/layers', { layers: [layers[0]] })).revision).toBe(1);
  });
});

describe('policy in git', () => {
  const service = useService();

  test('a copy with other line endings is no change, and adds nothing to the log', async () => {
    for (const [first, second] of [
      [String, onWindows],
      [onWindows, String],
    ]) {
      const { admin, publish } = await service.tenant();
      await publish(first(sharing), { files: { 'sites.txt': first('a.example\n') } });
      const log = await admin.events();
      const copy = { source: second(sharing), files: { 'sites.txt': second('a.example\n') } };
      expect(await admin.ok('PUT', '/v1/policy', copy)).toMatchObject({ revision: 1, unchanged: true });
      expect(await admin.ok('POST', '/v1/policy/diffs', copy)).toMatchObject({ unchanged: true, changed_files: [] });
      expect(await admin.events()).toEqual(log);
    }
  });

  test('a stored revision with a dead entry loads and rolls back under ruleset 2, but cannot be published anew', async () => {
    const { author, key, publish } = await withFleets(service);
    const source = 'approvals: { deny: ["make:*", "helm *"] }';
    await publish(source, { fleet: 'web' });
    await publish('ruleset: 2');
    await service.restart();
    const agent = await key({ role: 'agent', fleet: 'web' });
    expect((await agent.decide('helm list')).verdict).toBe('deny');

    await publish('{}', { fleet: 'web' });
    expect((await author.request('PUT', '/v1/fleets/web/policy', { source })).status).toBe(422);
    expect(await author.ok('POST', '/v1/policy/rollbacks', { revision: 1 })).toMatchObject({
      restores: 1,
      warnings: [{ message: expect.stringContaining('make *') }],
    });
    expect((await agent.decide('helm list')).verdict).toBe('deny');
  });

  test('diff --exit-code tells drift from no drift and from a failure, with an auditor’s key', async () => {
    const { auditor, publish } = await service.tenant();
    await publish(sharing, { files: { 'sites.txt': 'a.example\n' } });
    const cwd = folderWith({
      'p.yaml': onWindows(sharing),
      'sites.txt': onWindows('a.example\n'),
      'bad.yaml': 'aprovals: {}',
    });
    const diff = (...words: string[]) => gatehouse(['policy', 'diff', '--exit-code', ...words], { as: auditor, cwd });
    expect(await diff('p.yaml')).toMatchObject({ code: 0, stdout: 'No differences.\n' });
    folderWith(
      { 'sites.txt': '# only a comment is new\na.example\n', 'b/p.yaml': sharing, 'b/sites.txt': 'a.example\n' },
      cwd,
    );
    for (const words of [['p.yaml'], ['b/p.yaml', 'p.yaml']])
      expect(await diff(...words)).toMatchObject({ code: 1, stdout: expect.stringContaining('sites.txt differs') });
    for (const word of ['bad.yaml', 'missing.yaml', '--flet']) expect((await diff(word)).code, word).toBe(2);
    expect((await gatehouse(['policy', 'diff', 'p.yaml'], { as: auditor, cwd })).code).toBe(0);
    expect((await gatehouse(['policy', 'audit', '--json'], { as: auditor })).json().not_checked).toEqual(['keys']);
  });

  test('a folder is compared and applied, and a layer that it lacks is kept until it is pruned', async () => {
    const { author, publish, revisions } = await withFleets(service);
    await publish(denying('make'), { fleet: 'data' });
    const cwd = folderWith({
      'p/org.yaml': delegating,
      'p/fleets/web.yml': relaxed + sharing,
      'p/fleets/sites.txt': 'a.example',
      'p/README.md': '',
    });
    const run = (words: string) => gatehouse(['policy', ...words.split(' ')], { as: author, cwd });
    expect(await run('validate p')).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('no file for the fleet data'),
    });
    expect(await run('diff p --exit-code')).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/loosens +approvals.mode/),
    });
    expect((await run('apply p')).stdout).toMatch(
      /fleet data, whose revision 1 stays in force[^]*2 layers as one change/,
    );
    expect((await run('diff p --exit-code')).code).toBe(1);
    expect((await run('diff p --exit-code --partial')).code).toBe(0);
    expect((await run('apply p --prune')).stdout).toContain('Revision 4 empties the layer of the fleet data');
    expect((await run('diff p --exit-code')).code).toBe(0);
    expect((await run('apply p --prune --json')).json()).toMatchObject({ unchanged: true, kept: [] });
    expect(await revisions()).toHaveLength(4);
  });

  test('each error in a folder names its file, and nothing is published', async () => {
    const { author, revisions } = await withFleets(service);
    const cwd = folderWith({
      'org.yaml': 'aprovals: {}',
      'fleets/web/policy.yaml': sharing,
      'fleets/web/sites.txt': 'a.example\nnot a site',
    });
    const named = /^(?=[^]*^org.yaml:1: unknown key)(?=[^]*^fleets\/web\/sites.txt:2: )/m;
    expect((await gatehouse(['policy', 'apply', '.'], { as: author, cwd })).stderr).toMatch(named);
    expect((await gatehouse(['policy', 'validate', '.'], { cwd })).stdout).toMatch(named);
    folderWith({ 'fleets/wbe.yaml': '{}' }, cwd);
    expect((await gatehouse(['policy', 'apply', '.'], { as: author, cwd })).stderr).toContain(
      'fleets/wbe.yaml:1: there is no fleet "wbe"',
    );
    expect(await revisions()).toEqual([]);
  });
});

test.each([
  [{ 'policy.yml': delegating, 'web.yaml': relaxed }, 0, 'the fleet web'],
  [{ 'org/policy.yaml': delegating, 'fleets/web/policy.yaml': relaxed, '.github/ci.yml': 'on: push' }, 0, 'is valid'],
  [
    { 'org.yaml': 'security: { tirith_policy_dir: scan }', 'scan/a.yaml': 'rules: [{ id: a, pattern: telnet }]' },
    0,
    'is valid',
  ],
  [{ 'org.yaml': '{}', 'fleets/web.yaml': relaxed }, 1, 'fleets/web.yaml:2: '],
  [{ 'org.yaml': '{}', 'policy.yaml': '{}' }, 1, 'org.yaml and policy.yaml are both the layer org'],
  [{ 'org.yaml': '{}', 'fleets/web.yaml': '{}', 'fleet/data.yaml': '{}' }, 1, 'no layer names them: fleet/data.yaml'],
  [{ 'README.md': '' }, 1, 'holds no layer'],
])('offline, the folder %j exits %i', async (files, code, text) => {
  const run = await gatehouse(['policy', 'validate', '.'], { cwd: folderWith(files) });
  expect([run.code, run.stdout + run.stderr]).toEqual([code, expect.stringContaining(text)]);
});
