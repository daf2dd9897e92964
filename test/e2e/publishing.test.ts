import { expect, it } from 'vitest';
import { chainFaults } from '../support/chain.js';
import { describeEachStore } from '../support/service.js';

const denying = (glob: string) => `approvals:\n  deny: ["${glob}"]\n`;
const sharing = 'security: { website_blocklist: { domains: [admin.example.com], shared_files: [sites.txt] } }';
const url = (host: string) => ({ kind: 'url', url: `https://${host}/` });

describeEachStore('publishing', (service) => {
  async function withFleet() {
    const tenant = await service.tenant();
    await tenant.admin.ok('POST', '/v1/fleets', { name: 'web' });
    return { ...tenant, webAdmin: await tenant.key({ role: 'admin', name: 'wanda', fleet: 'web' }) };
  }

  it('starts at revision 0, and keeps the text, files, author, comment and evidence of a publication', async () => {
    const { admin, agent } = await service.tenant();
    expect(await admin.ok('GET', '/v1/policy')).toEqual({ revision: 0, fleet: null, source: '', files: {} });

    const files = { 'sites.txt': '\uFEFF# ads\r\nads.example\r\n' };
    const source = `${sharing}\ntests: [{ url: "https://x.ads.example", expect: deny }]`;
    const published = await admin.ok('PUT', '/v1/policy', { source, files, comment: 'Block ads' });
    expect(published).toMatchObject({ revision: 1, comment: 'Block ads', author: { type: 'person' }, warnings: [] });
    expect(published.evidence).toMatchObject({
      sources: [
        { source: 'org', rules: 1, probe: { verdict: 'deny' } },
        { source: 'sites.txt', rules: 1, probe: { action: url('ads.example'), rule: { source: 'sites.txt:2' } } },
      ],
      tests: [{ fleet: 'default', passed: 1 }],
    });

    const read = await admin.request('GET', '/v1/policy');
    expect(read.body).toMatchObject({ revision: 1, source, files });
    expect(read.headers.get('etag')).toBe('"1"');
    expect(await admin.events('policy.published')).toMatchObject([{ data: { source, evidence: published.evidence } }]);
    expect(await agent.decide(url('ads.example'))).toMatchObject({ verdict: 'deny', policy_revision: 1 });
  });

  it.each([
    ['a mistyped key', 'security:\n  website_blocklist:\n    shared_file: a', 3, /did you mean "shared_files"/],
    ['a path on the server', 'security: { website_blocklist: { shared_files: [/etc/hosts] } }', 1, /is missing/],
    [
      'a failing test',
      'tests:\n  - { command: helm list, expect: allow }\n  - { command: ls, expect: deny }',
      3,
      /expects deny/,
    ],
    ['smart mode without a model', '\napprovals: { mode: smart }', 2, /GATEHOUSE_MODEL_URL/],
    ['nesting without end', '['.repeat(100_000), 1, /levels deep/],
  ])('refuses %s, and changes nothing', async (_, source, line, message) => {
    const { admin, agent, publish } = await service.tenant();
    await publish(denying('helm *'));
    const before = await admin.events();
    const errors = [{ line, path: expect.any(String), message: expect.stringMatching(message) }];

    expect(await admin.request('PUT', '/v1/policy', { source, files: { x: 'x.example' } })).toMatchObject({
      status: 422,
      body: { errors },
    });
    expect(await admin.ok('POST', '/v1/policy/validations', { source })).toMatchObject({ valid: false, errors });
    expect(await admin.events()).toEqual(before);
    expect(await agent.evaluate('helm list')).toMatchObject({ verdict: 'deny', policy_revision: 1 });
  });

  it("masks a comment by the tenant's own patterns, in either layer", async () => {
    const { admin } = await service.tenant();
    const source = 'security: { custom_redaction_patterns: [{ pattern: "ACME-[0-9]+", replacement: "ACME-****" }] }';
    const comment = 'after ACME-4711 leaked';
    const masked = { comment: 'after ACME-**** leaked' };
    expect(await admin.ok('PUT', '/v1/policy', { source, comment })).toMatchObject(masked);
    expect(await admin.ok('PUT', '/v1/fleets/default/policy', { source: '', comment })).toMatchObject(masked);
  });

  it('lets one of several admins who read the same revision publish', async () => {
    const { admin } = await service.tenant();
    const put = (glob: string) => admin.request('PUT', '/v1/policy', { source: denying(glob) }, { 'if-match': '"0"' });
    const answers = await Promise.all(['a*', 'b*', 'c*', 'd*'].map(put));
    expect(answers.map(({ status }) => status).sort((a, b) => a - b)).toEqual([200, 412, 412, 412]);
    expect(answers.find(({ status }) => status === 412)?.body.revision).toBe(1);
  });

  it("counts revisions across layers, and does not let another layer's change spoil an ETag", async () => {
    const { admin, publish } = await withFleet();
    const revisions = await Promise.all([
      publish(denying('a*')),
      publish(denying('b*'), { fleet: 'web' }),
      publish('', { fleet: 'default' }),
    ]);
    expect(revisions.map(({ revision }) => revision).sort((a, b) => a - b)).toEqual([1, 2, 3]);
    await publish(denying('c*'), { fleet: 'web' });

    const put = async (tag: string) =>
      (await admin.request('PUT', '/v1/policy', { source: '' }, { 'if-match': tag })).status;
    expect([await put('"9"'), await put('nonsense'), await put(`"${revisions[0].revision}"`)]).toEqual([412, 412, 200]);
  });

  it('holds a fleet to the floor, also when the floor rises later', async () => {
    const { admin, webAdmin, publish } = await withFleet();
    const loosen = () => webAdmin.request('PUT', '/v1/fleets/web/policy', { source: 'approvals: { mode: off }' });
    expect((await loosen()).body.errors).toMatchObject([{ path: 'approvals.mode' }]);

    await publish('delegate: [approvals.mode]');
    expect((await loosen()).status).toBe(200);
    const verdicts = async () => [
      (await webAdmin.evaluate('rm -r old')).verdict,
      (await admin.evaluate('rm -r old')).verdict,
    ];
    expect(await verdicts()).toEqual(['allow', 'ask']);

    expect((await publish(denying('helm *'))).warnings).toMatchObject([
      { message: expect.stringContaining('overruled') },
    ]);
    expect(await verdicts()).toEqual(['ask', 'ask']);
    expect(await webAdmin.ok('GET', '/v1/fleets/web/effective-policy')).toMatchObject({
      policy_revision: 3,
      rules: [{ key: 'approvals.deny', value: 'helm *', source: 'org', line: 2 }],
      overruled: [{ path: 'approvals.mode' }],
    });

    const asOf = (revision: number | string) =>
      webAdmin.request('GET', `/v1/fleets/web/effective-policy?revision=${revision}`);
    expect((await asOf(2)).body).toMatchObject({ policy_revision: 2, overruled: [] });
    expect((await asOf(0)).body).toMatchObject({ policy_revision: 0, rules: [] });
    expect([(await asOf(4)).status, (await asOf('last')).status]).toEqual([404, 400]);
  });

  it('never publishes two layers that were each validated without the other', async () => {
    const { admin } = await withFleet();
    const answers = await Promise.all([
      admin.request('PUT', '/v1/policy', { source: denying('helm *') }),
      admin.request('PUT', '/v1/fleets/web/policy', { source: 'tests: [{ command: helm list, expect: allow }]' }),
    ]);
    expect(answers.map(({ status }) => status).sort((a, b) => a - b)).toEqual([200, 422]);
  });

  it("confines a fleet's admin to its layer, and other roles to none", async () => {
    const { webAdmin, admin, agent, auditor, publish } = await withFleet();
    await publish(denying('a*'));
    await publish(denying('b*'), { fleet: 'web' });
    const status = async (method: string, path: string, body?: object) =>
      (await webAdmin.request(method, path, body)).status;

    expect(await status('GET', '/v1/policy')).toBe(403);
    expect(await status('PUT', '/v1/policy', { source: '' })).toBe(403);
    expect(await status('PUT', '/v1/fleets/default/policy', { source: '' })).toBe(403);
    expect(await status('GET', '/v1/fleets/default/effective-policy')).toBe(403);
    expect(await status('POST', '/v1/policy/backtests', { source: '', fleet: 'default' })).toBe(403);
    expect(await status('GET', '/v1/policy/revisions/1')).toBe(404);
    expect(await status('POST', '/v1/policy/rollbacks', { revision: 1 })).toBe(404);
    expect(await status('POST', '/v1/policy/diffs', { from: 1, fleet: 'web' })).toBe(404);
    expect((await webAdmin.ok('GET', '/v1/policy/revisions')).items).toMatchObject([{ revision: 2 }]);
    for (const other of [agent, auditor])
      expect((await other.request('PUT', '/v1/policy', { source: '' })).status).toBe(403);
    expect((await admin.request('PUT', '/v1/fleets/nowhere/policy', { source: '' })).status).toBe(404);
    expect((await (await service.tenant()).admin.request('GET', '/v1/policy/revisions/1')).status).toBe(404);
  });

  it('rolls back by publishing the earlier text and files again, and shows the history and the diff', async () => {
    const { admin, agent, publish } = await withFleet();
    await publish(sharing, { files: { 'sites.txt': 'ads.example' } });
    expect((await admin.request('POST', '/v1/policy/rollbacks', {})).status).toBe(409);
    await publish(denying('b*'), { fleet: 'web' });
    await publish(sharing, { files: { 'sites.txt': '' } });

    expect(await admin.ok('POST', '/v1/policy/diffs', {})).toMatchObject({
      from: 1,
      to: 3,
      changes: [{ effect: 'loosens', before: 'ads.example', file: 'sites.txt' }],
    });
    expect(await admin.ok('POST', '/v1/policy/rollbacks', {})).toMatchObject({ revision: 4, restores: 1, fleet: null });
    expect((await agent.decide(url('ads.example'))).verdict).toBe('deny');
    expect(await admin.ok('POST', '/v1/policy/rollbacks', { revision: 2 })).toMatchObject({
      revision: 5,
      fleet: 'web',
    });
    expect((await admin.request('POST', '/v1/policy/rollbacks', { revision: 1, fleet: 'web' })).status).toBe(400);

    const first = await admin.ok('GET', '/v1/policy/revisions?limit=3');
    const rest = await admin.ok('GET', `/v1/policy/revisions?after=${first.next}`);
    expect([...first.items, ...rest.items].map(({ revision }) => revision)).toEqual([5, 4, 3, 2, 1]);
    expect((await admin.ok('GET', '/v1/policy/revisions/3')).files).toEqual({ 'sites.txt': '' });
  });

  it('stores a large file once, in parts, and has it back after a rebuild', async () => {
    const { admin, agent, publish } = await service.tenant();
    const sites = Array.from({ length: 25_000 }, (_, i) => `site-${i}.example # 🚫🚫🚫`).join('\n');
    await publish(sharing, { files: { 'sites.txt': sites } });
    const parts = (await admin.events('policy.file_part_stored')).length;
    expect(parts).toBeGreaterThan(1);
    await publish(`${sharing}\n# again`, { files: { 'sites.txt': sites } });
    expect(await admin.events('policy.file_part_stored')).toHaveLength(parts);

    await service.restart({ rebuild: true });
    expect((await agent.decide(url('site-24999.example'))).rule.source).toBe('sites.txt:25000');
    expect((await admin.ok('GET', '/v1/policy')).files['sites.txt'] === sites).toBe(true);
    expect(chainFaults(await admin.events())).toEqual([]);
  });

  it("denies a frozen fleet's pending approvals, and no other fleet's", async () => {
    const { admin, agent, key } = await withFleet();
    const asked = [
      await (await key({ role: 'agent', fleet: 'web' })).decide('rm -r old'),
      await agent.decide('rm -r old'),
    ];
    await admin.ok('PUT', '/v1/fleets/web/freeze', {});
    const approvals = await Promise.all(asked.map(({ approval }) => admin.ok('GET', `/v1/approvals/${approval.id}`)));
    expect(approvals.map(({ status }) => status)).toEqual(['denied', 'pending']);
  });

  it('documents If-Match as optional', async () => {
    const { paths } = await service.operator.ok('GET', '/openapi.json');
    expect(paths['/v1/policy'].put.parameters).toContainEqual(
      expect.objectContaining({ name: 'if-match', required: false }),
    );
  });

  it('serves the JSON Schema to anyone', async () => {
    const schema = await (await fetch(`${service.url}/policy.schema.json`)).json();
    expect(schema).toMatchObject({ additionalProperties: false, properties: { approvals: {} } });
  });
});
