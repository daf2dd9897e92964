/** How offline decisions reach the log, and what the server makes of them. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { exported } from '../../support/audit.js';
import { gatehouse } from '../../support/cli.js';
import { eventually, readJson } from '../../support/programs.js';
import { describeEachStore, useService } from '../../support/service.js';
import { command, cutOffAgent } from './gateway.js';

const rewrite = (file, change) => {
  const entry = readJson(file);
  writeFileSync(file, JSON.stringify({ ...entry, decision: { ...entry.decision, ...change } }));
};

describeEachStore('the spool', (service) => {
  it('reaches the log once, masked, in order and with its reports, although replies are lost', async () => {
    const { client, auditor, gateway, spooled, goOffline, comeBack, offlineDecisions, discrepancies } =
      await cutOffAgent(service);
    await client.decide(command('pwd'));
    await goOffline();
    const secret = command('mysql --password=Zq7xK2mW9pL4 -e "select 1"', { call_id: 'c1', session: 's' });
    const { id } = await client.decide(secret, { idempotencyKey: 'first' });
    expect((await client.decide(secret, { idempotencyKey: 'first' })).id).toBe(id);
    await client.outcomes.send({ call_id: 'c1', session: 's', status: 'failed', action: secret.action });
    await client.guard(command('rm -r /srv/old')).catch(() => undefined);
    expect(
      spooled()
        .map((file) => readFileSync(file, 'utf8'))
        .join(),
    ).not.toContain('Zq7xK2mW9pL4');

    gateway.state = 'lose replies';
    await expect(client.offline.sync()).rejects.toThrow('Cannot reach');
    await comeBack();
    expect(spooled()).toEqual([]);
    expect(await offlineDecisions()).toMatchObject([
      { id, offline: true, verdict: 'allow', key_name: 'agent', execution: { status: 'failed' } },
      { offline: true, verdict: 'deny', rule: { id: 'delete.recursive' }, decided_at: expect.any(String) },
    ]);
    const events = await auditor.events('decision.made');
    expect(events.map(({ data }) => data.offline)).toEqual([undefined, true, true]);
    expect((await auditor.ok('GET', '/v1/decisions?offline=false')).items).toHaveLength(1);
    expect(await discrepancies()).toEqual([]);
  });
});

describe('an upload', () => {
  const service = useService();

  it('denies when the spool is full, until it has been uploaded', async () => {
    const { client, gateway, goOffline, comeBack } = await cutOffAgent(
      service,
      'offline: { max_age: 1h, max_decisions: 2 }',
    );
    await goOffline();
    for (const text of ['ls a', 'ls b']) await client.guard(command(text));
    await expect(client.guard(command('ls c'))).rejects.toThrow('The spool is full: 2 decisions');
    await comeBack();
    gateway.state = 'reset';
    await client.guard(command('ls c'));
  });

  it('refuses offline what could never be uploaded', async () => {
    const { client, goOffline } = await cutOffAgent(service);
    await goOffline();
    const nested = JSON.parse('['.repeat(62) + ']'.repeat(62));
    await expect(client.guard({ action: { kind: 'tool', server: 'a', name: 'b', arguments: nested } })).rejects.toThrow(
      'nested',
    );
  });

  it("leaves one key's reports for that key, when another uploads its decisions", async () => {
    const { clientOf, key, goOffline, comeBack, discrepancies } = await cutOffAgent(service);
    const quiet = clientOf(await key({ role: 'agent', name: 'quiet' }), { syncElsewhere: () => undefined });
    await quiet.offline.sync();
    await goOffline();
    const { id } = await quiet.decide(command('rm -rf /'));
    await quiet.outcomes.send({ decision_id: id, status: 'ran' });
    await comeBack();
    expect((await quiet.offline.status()).waiting).toEqual({ decisions: 0, reports: 1 });
    await quiet.offline.sync();
    expect(await discrepancies()).toMatchObject([{ kind: 'ran_denied', decision_id: id }]);
  });

  it('sets a damaged or refused entry aside, and uploads the rest', async () => {
    const { client, spooled, goOffline, comeBack, offlineDecisions } = await cutOffAgent(service);
    await goOffline();
    for (const text of ['ls a', 'ls b', 'ls c', 'ls d']) await client.decide(command(text));
    const [torn, unknown, forged, long] = spooled();
    writeFileSync(torn, '{"bundle":');
    rewrite(long, { request: command('ls d', { agent: 'a'.repeat(300) }) });
    rewrite(unknown, { verdict: 'perhaps' });
    writeFileSync(forged, readFileSync(forged, 'utf8').replace('max_decisions\\":5000', 'max_decisions\\":5001'));
    await comeBack();
    expect(await offlineDecisions()).toMatchObject([{ action: { command: 'ls d' } }]);
    expect(await client.offline.status()).toMatchObject({ rejected: 3, waiting: { decisions: 0 } });
  });

  it('finds a discrepancy in an altered record, and masks what the agent has not', async () => {
    const { client, auditor, spooled, goOffline, comeBack, discrepancies } = await cutOffAgent(service);
    await goOffline();
    const { id } = await client.decide(command('rm -rf /'));
    await client.decide(command('ls'));
    const leak = 'export API_TOKEN=Zq7xK2mW9pL4';
    rewrite(spooled()[0], { verdict: 'allow', rule: null, findings: [], lossy: true });
    rewrite(spooled()[1], { request: command(leak), reason: leak });
    await comeBack();
    expect(await discrepancies()).toMatchObject([
      { kind: 'offline_differs', decision_id: id, offline_verdict: 'allow', if_asked: { verdict: 'deny' } },
    ]);
    expect(JSON.stringify(await auditor.events())).not.toContain('Zq7xK2mW9pL4');
  });

  it('judges each decision by the policy and the freeze of its own moment, and an export replays them', async () => {
    const { client, admin, auditor, home, publish, goOffline, comeBack, discrepancies } = await cutOffAgent(service);
    await goOffline();
    const decide = async (text) => (await client.decide(command(text, { session: 's' }))).id;
    await decide('helm list');
    await publish('approvals: { deny: ["helm *"] }');
    const late = await decide('helm list');
    await decide('mkdir out');
    await admin.ok('PUT', '/v1/fleets/default/freeze', {});
    const frozen = await decide('ls');
    await decide('rm -r /srv/old');
    await comeBack();
    expect((await discrepancies()).reverse()).toMatchObject([
      { decision_id: late, if_asked: { rule: { id: 'policy.deny' } }, action: { command: 'helm list' } },
      { decision_id: frozen, if_asked: { verdict: 'deny' } },
    ]);

    writeFileSync(join(home, 'log.jsonl'), (await exported(auditor, { format: 'jsonl' })).text);
    const { code, stdout } = await gatehouse(['verify', join(home, 'log.jsonl'), '--replay', '--json']);
    expect([code, JSON.parse(stdout).replay]).toMatchObject([0, { decisions: 5, matched: 5 }]);
    expect((await exported(auditor, { format: 'ocsf' })).text).toContain('Decided otherwise offline.');
    expect((await gatehouse(['logs', '--offline'], { as: auditor })).stdout).toContain('[offline, OFFLINE_DIFFERS]');
    expect((await gatehouse(['discrepancies'], { as: auditor })).stdout).toContain('allow offline, OFFLINE_DIFFERS');
  });

  it("is uploaded by the machine's next key of the fleet, if its own has been revoked", async () => {
    const {
      client,
      clientOf,
      admin,
      agent,
      auditor,
      key,
      gateway,
      spooled,
      goOffline,
      offlineDecisions,
      discrepancies,
    } = await cutOffAgent(service);
    await goOffline();
    await client.decide(command('ls before'));
    await admin.ok('DELETE', `/v1/keys/${agent.id}`);
    const { id } = await client.decide(command('ls after'));
    const { bundle, decision } = readJson(spooled()[0]);
    gateway.state = 'up';

    await admin.ok('POST', '/v1/fleets', { name: 'lab' });
    const upload = (api) => api.request('POST', '/v1/offline-decisions', { bundle, decisions: [decision] });
    expect((await upload(agent)).status).toBe(401);
    expect((await upload(await key({ role: 'agent', name: 'lab-bot', fleet: 'lab' }))).status).toBe(403);
    expect((await upload((await service.tenant()).agent)).status).toBe(422);

    await clientOf(await key({ role: 'agent', name: 'successor' })).decide(command('pwd'));
    await eventually(async () => (await offlineDecisions()).length === 2);
    expect(await auditor.ok('GET', `/v1/decisions/${id}`)).toMatchObject({
      key_name: 'agent',
      uploaded_by: 'successor',
    });
    expect(await discrepancies()).toMatchObject([{ decision_id: id, if_asked: { verdict: 'deny', rule: null } }]);
  });
});
