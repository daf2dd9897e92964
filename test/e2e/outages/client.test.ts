/** The client during an outage: what it decides, and which bundles it refuses. */
import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createClient, fetchTransport } from '#client/node';
import { loopback } from '../../support/mocks/mock-server.js';
import { useWorkloadIssuer } from '../../support/mocks/workload-issuer.js';
import { eventually, readJson } from '../../support/programs.js';
import { useService } from '../../support/service.js';
import { command, cutOffAgent } from './gateway.js';

const service = useService({ env: loopback });
const issuer = useWorkloadIssuer();

describe('an outage', () => {
  it('is decided from a bundle that a decision has fetched in the background', async () => {
    const { client, gateway, ready } = await cutOffAgent(service, 'approvals: { deny: ["helm *"] }');
    expect(await client.decide(command('ls'))).not.toHaveProperty('offline');
    await ready();
    gateway.state = 'reset';

    expect(await client.decide(command('make'))).toMatchObject({ verdict: 'allow', offline: true, policy_revision: 1 });
    expect(await client.decide(command('helm list'))).toMatchObject({ verdict: 'deny', rule: { id: 'policy.deny' } });
    await expect(client.guard(command('rm -r /srv/old'))).rejects.toMatchObject({
      kind: 'denied',
      message: expect.stringContaining('cannot be reached and nobody can approve it'),
    });
    expect(await client.evaluate(command('rm -r /srv/old'))).toMatchObject({ verdict: 'ask', offline: true });
    expect(await client.redact({ password: 'hunter2' })).toEqual({ value: { password: '****' } });
    expect((await client.sandbox()).backend).toBe('local');
    expect((await client.offline.status()).waiting).toEqual({ decisions: 3, reports: 0 });
  });

  it('denies, and leaves nothing on disk, unless the policy sets max_age', async () => {
    const { client, gateway, agent, store } = await cutOffAgent(service, 'offline: { max_age: off }');
    await client.decide(command('ls'));
    gateway.state = 'reset';
    await expect(client.guard(command('ls'))).rejects.toMatchObject({ kind: 'failed' });
    expect(existsSync(store)).toBe(false);
    expect((await agent.request('GET', '/v1/bundle')).body).toMatchObject({ status: 404, detail: /offline.max_age/ });
  });

  it('hands an ask to the host only where the policy allows that', async () => {
    const { client, goOffline } = await cutOffAgent(
      service,
      `approvals: { host_ask: true }
rules: [{ id: prod, match: { command: "kubectl *" }, verdict: ask, approval: { host_ask: false } }]`,
    );
    await goOffline();
    const verdictOn = (text, host_can_ask) => client.decide(command(text, { host_can_ask }));
    expect(await verdictOn('rm -r /srv/old', true)).toMatchObject({ verdict: 'ask', handed_to_host: true });
    expect(await verdictOn('rm -r /srv/old', false)).toMatchObject({ verdict: 'deny' });
    expect(await verdictOn('kubectl get pods', true)).toMatchObject({ verdict: 'deny' });
  });

  it("goes by the key's terms, its fleet's labels and what the session did before it", async () => {
    const { admin, key, clientOf, gateway } = await cutOffAgent(
      service,
      `rules:
  - { id: interns, match: { command: "make *" }, when: 'agent.labels.tier == "intern"', verdict: deny }
  - { id: leak, match: { command: "git push*" }, when: session.fetched, verdict: deny }`,
    );
    await admin.ok('PATCH', '/v1/fleets/default', { labels: { tier: 'intern' } });
    const client = clientOf(await key({ role: 'agent', name: 'other', labels: { tier: 'senior' } }));
    await client.offline.sync();
    await client.decide(command('curl https://example.com/a', { session: 'before' }));
    gateway.state = 'reset';
    await client.decide(command('curl https://example.com/a', { session: 'during' }));

    const verdictOn = async (text, more) => (await client.decide(command(text, more))).verdict;
    expect(await verdictOn('make all', {})).toBe('deny');
    expect(await verdictOn('rm -r /srv/old', { env_type: 'docker' })).toBe('deny');
    for (const session of ['before', 'during']) expect(await verdictOn('git push', { session })).toBe('deny');
    expect(await verdictOn('git push', { session: 'clean' })).toBe('allow');

    gateway.state = 'refuse uploads';
    expect(await client.decide(command('git push', { session: 'during' }))).toMatchObject({
      verdict: 'deny',
      offline: true,
    });
    gateway.state = 'up';
    expect(await client.decide(command('git push', { session: 'during' }))).toMatchObject({
      verdict: 'deny',
      seq: expect.any(Number),
    });
  });

  it("outlasts a workload's key, whose successor uploads before it asks", async () => {
    const rule = 'rules: [{ id: leak, match: { command: "git push*" }, when: session.fetched, verdict: deny }]';
    const { id: tenant, admin, gateway, store, offlineDecisions } = await cutOffAgent(service, rule);
    await admin.ok('PUT', '/v1/identity', { workloads: [issuer.rule()] });
    const token = await issuer.token();
    const offline = { folder: join(store, '..'), syncElsewhere: () => undefined };
    const withNewKey = () => createClient({ url: gateway.url, workload: { tenant, token: () => token }, offline });
    const first = withNewKey();
    await first.offline.sync();
    gateway.state = 'reset';
    await first.guard(command('curl https://example.com/a', { session: 's' }));
    gateway.state = 'up';
    expect(await withNewKey().decide(command('git push', { session: 's' }))).toMatchObject({
      verdict: 'deny',
      seq: expect.any(Number),
    });
    expect(await offlineDecisions()).toMatchObject([{ key_name: 'ci' }]);
  });

  it("counts a person's refusal against the session", async () => {
    const { client, approver, goOffline } = await cutOffAgent(
      service,
      'rules: [{ id: stop, when: session.denied > 0, verdict: deny }]',
    );
    await client.offline.sync();
    const asked = await client.decide(command('rm -r /srv/old', { session: 's' }));
    await approver.answer(asked, 'deny');
    await expect(client.enforce(asked)).rejects.toMatchObject({ kind: 'rejected' });
    await goOffline();
    expect((await client.decide(command('ls', { session: 's' }))).rule?.id).toBe('rule.stop');
  });

  it.each([
    ['a what-if', command('ls', { labels: { tier: 'senior' } }), 'Unrecognized key'],
    ['a wrong type', command('ls', { unattended: 'true' }), 'unattended'],
    [
      'too large a body',
      { action: { kind: 'file', operation: 'write', path: 'a', content: 'a'.repeat(3 << 20) } },
      'over 2 MB',
    ],
  ])('refuses %s, as the server would', async (_, request, why) => {
    const { client, goOffline } = await cutOffAgent(service);
    await goOffline();
    await expect(client.decide(request)).rejects.toThrow(why);
  });

  it.each([
    [502, true],
    [503, true],
    [504, true],
    [500, false],
    [429, false],
    [400, false],
  ])('is what a %i means: %s', async (status, isOutage) => {
    const { client, gateway, goOffline } = await cutOffAgent(service);
    await goOffline();
    gateway.state = status;
    expect(
      await client.guard(command('ls')).then(
        () => true,
        () => false,
      ),
    ).toBe(isOutage);
  });

  it('costs one time-out, and ends by itself when the server answers again', async () => {
    const { agent, store, gateway, goOffline, offlineDecisions } = await cutOffAgent(service);
    await goOffline();
    gateway.state = 'hang';
    const client = createClient({
      url: gateway.url,
      key: agent.key,
      timeout: 300,
      offline: { folder: join(store, '..') },
    });
    for (const text of ['ls a', 'ls b', 'ls c']) expect((await client.decide(command(text))).offline).toBe(true);
    expect(gateway.seen.filter(({ path }) => path === '/v1/decisions')).toHaveLength(1);

    gateway.state = 'up';
    await eventually(async () => (await offlineDecisions()).length === 3);
    await eventually(async () => !(await client.decide(command('ls'))).offline);
  });

  it('keeps a request that was held up from being logged beside its offline decision', async () => {
    const { agent, auditor, client, gateway, store, goOffline, comeBack } = await cutOffAgent(service);
    await goOffline();
    await client.decide(command('ls'));
    const { headers, body } = gateway.seen.find(({ path }) => path === '/v1/decisions')!;
    await service.clock.advance('5s');
    const late = await agent.request('POST', '/v1/decisions', body, {
      'gatehouse-deadline': String(headers['gatehouse-deadline']),
    });
    expect([late.status, await auditor.events('decision')]).toEqual([408, []]);

    await comeBack();
    const held = readJson(store, 'held.json');
    writeFileSync(join(store, 'held.json'), JSON.stringify({ ...held, asked_at: held.asked_at + 60_000 }));
    expect(await client.decide(command('with a clock that was set back'))).toHaveProperty('seq');
  });

  it("is not what a caller's own abort means", async () => {
    const { client, gateway, goOffline } = await cutOffAgent(service);
    await goOffline();
    gateway.state = 'hang';
    await expect(client.decide(command('ls'), { signal: AbortSignal.timeout(50) })).rejects.toThrow('Cannot reach');
    expect((await client.offline.status()).waiting.decisions).toBe(0);
  });
});

describe('a bundle', () => {
  const refusal = (client) =>
    client.guard(command('ls')).then(
      () => 'allowed',
      ({ message }) => message,
    );

  it.each([
    ['a revoked key', ({ admin, agent }) => admin.ok('DELETE', `/v1/keys/${agent.id}`)],
    ['a freeze', ({ admin }) => admin.ok('PUT', '/v1/fleets/default/freeze', {})],
    ['a policy without max_age', ({ publish }) => publish('offline: { max_age: off }')],
  ])('is dropped on %s, and putting it back does not help', async (_, change) => {
    const rig = await cutOffAgent(service);
    const { client, gateway, store } = rig;
    await client.offline.sync();
    const saved = readFileSync(join(store, 'bundle.json'));
    await change(rig);
    await refusal(client);
    expect(existsSync(join(store, 'bundle.json'))).toBe(false);
    gateway.state = 'reset';
    writeFileSync(join(store, 'bundle.json'), saved);
    expect(await refusal(client)).toMatch(/^Cannot reach/);
  });

  it('follows a publication, and refuses the one before it from then on', async () => {
    const { client, gateway, store, publish, ready } = await cutOffAgent(service);
    await client.offline.sync();
    const older = readFileSync(join(store, 'bundle.json'));
    await publish('approvals: { deny: ["ls*"] }');
    await client.decide(command('pwd'));
    await ready();
    gateway.state = 'reset';
    expect(await client.decide(command('ls'))).toMatchObject({ verdict: 'deny', policy_revision: 2 });
    writeFileSync(join(store, 'bundle.json'), older);
    expect(await refusal(client)).toContain('is older than');
  });

  it('does not count if a publication overtakes it on its way', async () => {
    const { agent, clientOf, publish, gateway } = await cutOffAgent(service);
    let overtake = async () => {
      overtake = async () => undefined;
      await publish('approvals: { deny: ["ls*"] }');
      await client.decide(command('pwd'));
    };
    const client = clientOf(agent, { syncElsewhere: () => undefined }, async (url, request) => {
      const reply = await fetchTransport(url, request);
      if (url.includes('/v1/bundle')) await overtake();
      return reply;
    });
    await client.offline.sync();
    gateway.state = 'reset';
    expect(await client.decide(command('ls'))).toMatchObject({ verdict: 'deny', policy_revision: 2 });
  });

  it("ends by the server's clock, where this machine's is behind", async () => {
    const { client, store, goOffline } = await cutOffAgent(service, 'offline: { max_age: 1m }');
    await goOffline();
    const held = readJson(store, 'held.json');
    writeFileSync(join(store, 'held.json'), JSON.stringify({ ...held, asked_at: held.asked_at - 240_000 }));
    expect(await refusal(client)).toContain('expired at');
  });

  it('is not downloaded again while its policy stays the same', async () => {
    const { agent } = await cutOffAgent(service);
    const { statement, policy } = await agent.ok('GET', '/v1/bundle');
    expect(JSON.parse(policy).settings.offline).toEqual({ maxAge: 3600, maxDecisions: 5000 });
    expect(await agent.ok('GET', `/v1/bundle?have=${JSON.parse(statement).policy_digest}`)).not.toHaveProperty(
      'policy',
    );
  });

  it.each([
    ['policy', (bundle) => JSON.stringify({ ...bundle, policy: bundle.policy.replace('helm', 'mleh') }), 'altered'],
    [
      'statement',
      (bundle) => JSON.stringify({ ...bundle, statement: bundle.statement.replace('5000', '9000') }),
      'altered',
    ],
    ['end', (bundle) => JSON.stringify(bundle).slice(0, -9), 'missing or damaged'],
  ])('is refused once its %s has been changed', async (_, alter, why) => {
    const { client, store, goOffline } = await cutOffAgent(service, 'approvals: { deny: ["helm *"] }');
    await goOffline();
    expect(await refusal(client)).toBe('allowed');
    writeFileSync(join(store, 'bundle.json'), alter(readJson(store, 'bundle.json')));
    expect(await refusal(client)).toContain(why);
  });

  it("is refused if it is another fleet's", async () => {
    const { admin, key, client, clientOf, store, goOffline, gateway } = await cutOffAgent(service);
    await goOffline();
    gateway.state = 'up';
    await admin.ok('POST', '/v1/fleets', { name: 'lab' });
    const other = clientOf(await key({ role: 'agent', name: 'lab-bot', fleet: 'lab' }));
    await other.offline.sync();
    gateway.state = 'reset';
    copyFileSync(join((await other.offline.status()).folder, 'bundle.json'), join(store, 'bundle.json'));
    expect(await refusal(client)).toContain('"lab-bot" of the fleet "lab"');
  });

  it('must be signed by the pinned key, where there is one', async () => {
    const { agent, clientOf } = await cutOffAgent(service);
    const keyOf = async (api) => (await api.ok('GET', '/v1/bundle/key')).public_key;
    const stranger = await keyOf((await service.tenant()).agent);
    await expect(clientOf(agent, { signingKey: stranger }).offline.sync()).rejects.toThrow("this tenant's key");
    const pinned = clientOf(agent, { signingKey: await keyOf(agent) });
    await pinned.offline.sync();
    expect((await pinned.offline.status()).ready_until).not.toBeNull();
  });

  it("lasts for the shorter of the organisation's and the fleet's max_age, and no longer than its key", async () => {
    const { publish, key, agent } = await cutOffAgent(service);
    const minutesOf = async (api) => {
      const { issued_at, expires_at } = JSON.parse((await api.ok('GET', '/v1/bundle')).statement);
      return Math.round((Date.parse(expires_at) - Date.parse(issued_at)) / 60_000);
    };
    await publish('offline: { max_age: 30m }', { fleet: 'default' });
    expect(await minutesOf(agent)).toBe(30);
    expect(await minutesOf(await key({ role: 'agent', name: 'brief', expires_at: service.clock.in('5m') }))).toBe(5);
    await expect(publish('offline: { max_age: 2h }', { fleet: 'default' })).rejects.toThrow('offline.max_age');
  });

  it('stays fresh while nothing is asked, and denies once it is too old', async () => {
    const { client, gateway, ready } = await cutOffAgent(service, 'offline: { max_age: 2s }');
    await client.offline.sync();
    const first = await ready();
    await eventually(async () => (await ready()) > first);
    gateway.state = 'reset';
    await eventually(async () => (await client.offline.status()).problem);
    expect(await refusal(client)).toContain('expired at');
  });
});
