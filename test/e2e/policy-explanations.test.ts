/** What the server says about a policy is what its engine does. */
import { expect, it } from 'vitest';
import { gatehouse } from '../support/cli.js';
import { describeEachStore } from '../support/service.js';

const sharing = 'security: { website_blocklist: { shared_files: [sites.txt] } }\n';

describeEachStore('a policy explained', (service) => {
  it('makes one revision of a publication or a rollback, however often it is sent', async () => {
    const { admin, publish } = await service.tenant();
    const send = (method, path, body, headers) => admin.request(method, path, body, headers).then(({ body }) => body);
    await publish('approvals: { timeout: 60 }');
    const second = () =>
      send(
        'PUT',
        '/v1/policy',
        { source: 'approvals: { timeout: 70 }' },
        { 'if-match': '"1"', 'idempotency-key': 'a' },
      );
    expect(await Promise.all([second(), second()])).toMatchObject([{ revision: 2 }, { revision: 2 }]);
    expect(await publish('approvals: { timeout: 70 }')).toMatchObject({ revision: 2, unchanged: true });

    const rollBack = () => send('POST', '/v1/policy/rollbacks', {}, { 'idempotency-key': 'b' });
    for (const answer of [await rollBack(), await rollBack()])
      expect(answer).toMatchObject({ revision: 3, restores: 1 });
    expect(await second()).toMatchObject({ revision: 2 });
    expect(await admin.ok('POST', '/v1/policy/rollbacks', { revision: 1 })).toMatchObject({
      revision: 3,
      unchanged: true,
    });

    const backtest = () => send('POST', '/v1/policy/backtests', { source: '' }, { 'idempotency-key': 'c' });
    await Promise.all([backtest(), backtest()]);
    expect(await admin.events('backtest.requested')).toHaveLength(1);
    expect((await admin.ok('GET', '/v1/policy/revisions')).items).toMatchObject([
      { revision: 3, previous: 2, in_force: true },
      { revision: 2, previous: 1, in_force: false },
      { revision: 1, previous: 0, in_force: false },
    ]);
  });

  it("says that a fleet's entry cannot clear the organisation's ask rule, and what a delegation loosens", async () => {
    const { admin, publish } = await service.tenant();
    await publish('approvals: { default: ask, ask: ["kubectl apply *"] }\ndelegate: [approvals.default]');
    const source = 'approvals: { default: allow }\ncommand_allowlist: ["kubectl apply -f *", "systemctl restart web"]';
    const idle = expect.stringContaining(`"kubectl apply *" in the organisation's approvals.ask`);

    expect((await admin.ok('POST', '/v1/policy/diffs', { source, fleet: 'default' })).changes).toMatchObject([
      { key: 'approvals.default', effect: 'loosens' },
      { after: 'systemctl restart web', effect: 'loosens' },
      { after: 'kubectl apply -f *', effect: 'neutral', no_effect: idle },
    ]);
    expect((await publish(source, { fleet: 'default' })).warnings).toMatchObject([{ line: 2, message: idle }]);
    const { rules } = await admin.ok('GET', '/v1/fleets/default/effective-policy');
    expect(rules.filter((rule) => rule.no_effect)).toMatchObject([{ value: 'kubectl apply -f *' }]);
    expect((await admin.evaluate('kubectl apply -f web.yaml')).verdict).toBe('ask');
    expect((await admin.ok('GET', '/v1/policy/effective')).rules.map(({ source }) => source)).toEqual(['org', 'org']);
  });

  it('finds the idle entries of a long allowlist too, and afresh once the floor has changed', async () => {
    const { admin, publish } = await service.tenant();
    const floor = 'approvals: { ask: ["kubectl apply *"], deny: ["helm *"] }';
    await publish(floor);
    const many = Array.from({ length: 300 }, (_, at) => `make target${at}`);
    const source = `command_allowlist: ${JSON.stringify([...many, 'kubectl apply -f web.yaml', 'helm list'])}`;
    const { warnings } = await publish(source, { fleet: 'default' });
    expect(warnings.filter(({ message }) => message.includes('helm list'))).toHaveLength(1);
    const idle = async () =>
      (await admin.ok('GET', '/v1/fleets/default/effective-policy')).rules.flatMap(({ value, no_effect }) =>
        no_effect ? value : [],
      );
    expect(await idle()).toEqual(['kubectl apply -f web.yaml', 'helm list']);
    await publish(`${floor}\ncommand_allowlist: ["kubectl apply -f *"]`);
    expect(await idle()).toEqual(['helm list']);
  });

  it('leads from a decision, or a site, to its line in the layer and revision of the time', async () => {
    const { admin, agent, key, publish } = await service.tenant();
    await admin.ok('POST', '/v1/fleets', { name: 'web' });
    await publish(`${sharing}approvals:\n  deny: ["helm *"]`, { files: { 'sites.txt': 'ads.example' } });
    await publish(`${sharing}command_allowlist:\n  - systemctl restart web\napprovals:\n  ask: ["make *"]`, {
      fleet: 'default',
      files: { 'sites.txt': 'paste.example\ndrop.example' },
    });
    await publish('approvals: { deny: [ls] }', { fleet: 'web' });
    const actions = ['helm list', 'make all', 'systemctl restart web', { kind: 'url', url: 'https://paste.example/' }];
    const decisions = [];
    for (const action of [...actions, 'rm -r out']) decisions.push(await agent.decide(action));
    const show = (...options) => gatehouse(['policy', 'show', ...options], { as: admin });
    expect((await show('--site', 'eu.drop.example')).stdout).toContain('(fleet:default, sites.txt, line 2)');
    await publish('{}');

    expect(await Promise.all(decisions.map(({ id }) => admin.ok('GET', `/v1/decisions/${id}/rule`)))).toMatchObject([
      { rule: { source: 'org', revision: 1, line: 3, value: 'helm *' } },
      { rule: { source: 'fleet:default', revision: 2, line: 5 } },
      { rule: { source: 'fleet:default', revision: 2, line: 3, key: 'command_allowlist' } },
      { rule: { source: 'fleet:default', revision: 2, file: 'sites.txt', line: 1 } },
      { rule: null },
    ]);
    expect((await show('--decision', decisions[0].id)).stdout).toContain('(org, line 3), in revision 1');
    const webAdmin = await key({ role: 'admin', fleet: 'web' });
    expect((await webAdmin.request('GET', `/v1/decisions/${decisions[0].id}/rule`)).status).toBe(404);
    expect((await webAdmin.request('GET', '/v1/policy/effective')).status).toBe(403);
  });
});
