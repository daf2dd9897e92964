/** A rotation of the root key, between two replicas of which one has only the documented least privileges. */
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startApi } from '#api';
import { createClient } from '#client/node';
import { verifyExport, verifySeries } from '#compliance/verifier';
import { Store, Vault } from '#platform';
import { Service } from '#service';
import { Settings } from '#settings';
import { exported, jsonLines } from '../support/audit.js';
import { signedExport } from '../support/chain.js';
import { gatehouse } from '../support/cli.js';
import type { Env } from '../support/installation.js';
import { loopback } from '../support/mocks/mock-server.js';
import { startWebhook } from '../support/mocks/receivers.js';
import { hasProduction } from '../support/modes.js';
import { eventually, scratchFolder } from '../support/programs.js';
import { useProvider } from '../support/provider.js';
import { useService } from '../support/service.js';
import { withSignIn } from '../support/single-sign-on.js';
import { Api, requestFor } from '../support/tenant.js';
import { command, cutOffAgent } from './outages/gateway.js';

const provider = useProvider();
const service = useService({ env: loopback });

const rotate = (operator = service.operator) => operator.client.rootKeys.rotate();

async function startReplica(env: Env = {}) {
  const settings = new Settings({ ...service.installation.env, GATEHOUSE_LOG_LEVEL: 'silent', ...env });
  const opened = await Service.open('gatehouse-api', settings);
  const { url, stop } = await startApi(opened);
  let stopping: Promise<void> | undefined;
  const close = () => (stopping ??= stop().then(() => opened.close()));
  onTestFinished(close);
  return { url, store: opened.store, close };
}

/** With the grants of "Database roles" in the manual. */
async function startConfinedReplica() {
  if (!hasProduction) return { url: service.url, store: service.get(Store) };
  const role = `service_${randomBytes(4).toString('hex')}`;
  await service.sql(`create role ${role} login password '${role}' in role gatehouse_app;
    grant select on kysely_migration, kysely_migration_lock to ${role};
    grant select, insert, update on root_key to ${role}`);
  onTestFinished(async () => {
    await service.sql(`drop owned by ${role}; drop role ${role}`);
  });
  const url = new URL(service.installation.env.GATEHOUSE_DATABASE_URL!);
  return startReplica({ GATEHOUSE_DATABASE_URL: Object.assign(url, { username: role, password: role }).href });
}

test('what the old key made goes on at every replica, and what is new uses the new one', async () => {
  const other = await startConfinedReplica();
  const cutOff = await cutOffAgent(service, 'approvals: { timeout: 3600 }');
  const tenant = await withSignIn(cutOff, provider);
  const { id, admin, agent, approver, auditor } = tenant;
  const [chat, siem] = [await startWebhook(), await startWebhook()];
  chat.fault = () => ({ status: 204 });
  await admin.ok('POST', '/v1/channels', { kind: 'webhook', name: 'chat', url: chat.url });
  await admin.client.sinks.create({ kind: 'webhook', url: siem.url });

  const session = { session: 's' };
  await approver.answer(await agent.decide('rm -r always'), 'always');
  await approver.answer(await agent.decide('rm -r session', session), 'session');
  const waiting = await agent.decide('rm -r waiting');
  const written = await agent.decide({ kind: 'file', operation: 'write', path: '~/.bashrc', content: 'alias a=b' });
  const secretCall = [
    `curl -H "Authorization: Bearer ghp_${'a1B2'.repeat(9)}" localhost`,
    { call_id: 'action:1' },
  ] as const;
  const decideOnce = (api: Api) =>
    api.request('POST', '/v1/decisions', requestFor(...secretCall), { 'idempotency-key': 'once' });
  const called = (await decideOnce(agent)).body;
  const { code } = await admin.ok('POST', '/v1/pairing-codes', {});
  const cookie = (await admin.request('POST', '/v1/sign-in')).headers.get('set-cookie')!.split(';')[0];
  const browser = new Api(other.url);
  const csrf = {
    cookie,
    'x-csrf-token': (await browser.request('GET', '/v1/me', undefined, { cookie })).body.csrf_token,
  };
  await cutOff.goOffline();
  const offline = await cutOff.client.decide(command('ls'));
  await auditor.ok('POST', '/v1/chain/checks');
  await service.runJobs();
  const before = await exported(auditor, { format: 'jsonl' });
  const oldKey = (await auditor.client.chain.signingKey()).public_key;
  const prefix = other.store.redis?.prefix;

  // A grant that is given at one replica must count at the other at every moment of the rotation.
  let isRotating = true;
  async function grantAcross() {
    for (let n = 0; isRotating; n++) {
      const [here, there] = n % 2 ? [service, other] : [other, service];
      await approver.answer(await agent.at(here).decide(`rm -r during${n}`), 'always');
      expect((await agent.at(there).decide(`rm -r during${n}`)).verdict).toBe('allow');
      await new Promise((resolve) => setTimeout(resolve, 250));
    }
  }
  const [rotated] = await Promise.all([
    rotate(service.operator.at(other)).finally(() => (isRotating = false)),
    grantAcross(),
  ]);
  expect(rotated).toEqual({ number: 2, tenants: 1, pending_tenants: [] });

  for (const replica of [service, other]) {
    const asker = agent.at(replica);
    expect((await asker.decide('rm -r always')).verdict).toBe('allow');
    expect((await asker.decide('rm -r session', session)).verdict).toBe('allow');
    expect((await decideOnce(asker)).body.id).toBe(called.id);
    const { change } = await approver.at(replica).ok('GET', `/v1/approvals/${written.approval.id}`);
    expect(change).toContain('alias a=b');
  }
  await approver.answer(waiting, 'always');
  expect((await agent.decide('rm -r waiting')).verdict).toBe('allow');
  await agent.ok('DELETE', '/v1/sessions/s');
  expect((await agent.decide('rm -r session', session)).verdict).toBe('ask');
  expect(await agent.report({}, 'ran', requestFor(...secretCall))).toMatchObject({
    outcomes: [{ decision_id: called.id }],
    discrepancies: [],
  });
  await agent.ok('POST', '/v1/pairings', { code, platform: 'slack', user_id: 'U1' });
  expect((await browser.request('POST', '/v1/pairing-codes', {}, csrf)).status).toBe(201);
  await tenant.person('ann', ['sre']);
  const asked = await agent.decide('rm -r told');
  await eventually(() => chat.seen.some(({ body }) => body.includes(asked.approval.id)));
  await eventually(() => siem.records.some(({ id }) => id === asked.id));

  // The old key alone opens no stored token, and matches no new grant.
  const [first, second] = service.get(Vault).keys;
  for (const [table, purpose] of Object.entries({
    channel_secrets: 'channel',
    sink_secrets: 'sink',
    client_secrets: 'client-secret',
  })) {
    const [{ sealed }] = await service.sql(`select sealed from ${table}`);
    expect([first.unseal(purpose, id, sealed), second.unseal(purpose, id, sealed)]).toEqual([
      undefined,
      expect.any(String),
    ]);
  }
  const covers = (await auditor.events('approval.opened')).filter(
    ({ data }) => data.questions[0].text === 'rm -r session',
  );
  expect(new Set(covers.map(({ data }) => data.questions[0].covers.exact)).size).toBe(2);

  const { items: keys } = await auditor.client.chain.signingKeys();
  const newKey = (await auditor.at(other).client.chain.signingKey()).public_key;
  expect(keys).toMatchObject([
    { public_key: oldKey, retired_at: keys[1].started_at, succession: null },
    { public_key: newKey, retired_at: null, succession: { previous_key: oldKey } },
  ]);
  expect(await auditor.events('root_key.rotated')).toMatchObject([
    { actor: { type: 'operator' }, data: { number: 2, previous_key: oldKey, public_key: newKey } },
  ]);
  await auditor.ok('POST', '/v1/chain/checks');
  await service.runJobs();
  expect((await auditor.ok('GET', '/v1/chain')).status).toBe('intact');

  const after = await exported(auditor, { format: 'jsonl' });
  const files = [before, after].map(({ text }, index) => ({
    name: `${index}.jsonl`,
    text,
    lines: () => text.split('\n'),
  }));
  const holds = async (trusted?: string | string[]) => (await verifySeries(files, trusted)).valid;
  expect([await holds(), await holds(oldKey), await holds([oldKey, newKey]), await holds(newKey)]).toEqual([
    true,
    true,
    true,
    false,
  ]);
  const [{ manifest }, ...events] = jsonLines(after.text);
  const own = jsonLines(signedExport(events))[0].manifest.public_key;
  for (const succession of [manifest.succession, [{ ...manifest.succession[0], public_key: own }]])
    expect(await verifyExport(signedExport(events, { succession }).split('\n'), oldKey)).toMatchObject({
      fault: { kind: 'signature' },
    });

  const folder = scratchFolder('archive');
  for (const { name, text } of files) writeFileSync(join(folder, name), text);
  writeFileSync(join(folder, 'keys.txt'), (await gatehouse(['logs', 'key', '--all'], { as: auditor })).stdout);
  const replayed = await gatehouse(['verify', folder, '--replay', '--key', join(folder, 'keys.txt')]);
  expect(replayed).toMatchObject({ code: 0, stdout: expect.stringContaining(`the key that you gave, ${newKey}`) });
  const { stdout } = await gatehouse(['verify', join(folder, '1.jsonl'), '--key', oldKey, '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ valid: true, followed_succession: true });

  const pinned = (signingKey: string) =>
    createClient({
      url: service.url,
      key: agent.key,
      offline: { folder: scratchFolder('offline'), signingKey },
    }).offline.sync();
  expect((await agent.ok('GET', '/v1/bundle')).public_key).toBe(newKey);
  await pinned(oldKey);
  await expect(pinned(own)).rejects.toThrow("was not signed with this tenant's key");
  await cutOff.comeBack();
  expect(await cutOff.offlineDecisions()).toMatchObject([{ id: offline.id }]);

  const later = await service.tenant();
  expect((await later.auditor.client.chain.signingKeys()).items).toMatchObject([{ number: 2, succession: null }]);
  await service.restart({ rebuild: true });
  expect(service.get(Store).redis?.prefix).toBe(prefix);
  expect((await agent.decide('rm -r always')).verdict).toBe('allow');
  await service.clock.advance('13h');
  expect(await later.auditor.events('root_key.rotated')).toEqual([]);
  expect(await auditor.events('root_key.rotated')).toHaveLength(1);
});

describe.skipIf(!hasProduction)('with a new GATEHOUSE_SECRET_KEY', () => {
  test('every key is wrapped again, and a process with the old secret goes on until it lacks a key', async () => {
    const { id, agent, approver, auditor } = await service.tenant();
    await approver.answer(await agent.decide('rm -r x'), 'always');
    const { env } = service.installation;
    const changed = { GATEHOUSE_SECRET_KEY: randomBytes(32).toString('hex') };
    await (await startReplica({ ...changed, GATEHOUSE_PREVIOUS_SECRET_KEY: env.GATEHOUSE_SECRET_KEY })).close();
    await expect(startReplica()).rejects.toThrow('another GATEHOUSE_SECRET_KEY');
    const renewed = await startReplica(changed);
    await service.clock.jump('5s');
    expect((await agent.decide('rm -r x')).verdict).toBe('allow');
    await service.sql('update heads set format = 1 where tenant_id = $1', [id]);
    await expect(rotate()).rejects.toThrow('Restart every process with the new one');
    expect(await service.sql('select format from heads where tenant_id = $1', [id])).toEqual([{ format: 1 }]);

    // It is cut short before it gets to the tenants, as by a crash.
    const number = await renewed.store.rotation.rotate();
    expect(await agent.request('POST', '/v1/decisions', requestFor('ls'))).toMatchObject({
      status: 503,
      body: { detail: expect.stringContaining('Restart it with the current secret') },
    });
    expect((await agent.request('GET', '/readyz')).status).toBe(503);
    expect((await agent.at(renewed).decide('rm -r x')).verdict).toBe('allow');

    Object.assign(env, changed);
    await service.restart();
    await service.clock.advance('1h');
    expect(await auditor.events('root_key.rotated')).toMatchObject([{ data: { number } }]);
    expect((await agent.decide('gatehouse root-key rotate')).verdict).toBe('ask');
    const { stdout } = await gatehouse(['root-key'], { as: service.operator });
    expect(stdout).toMatch(new RegExp(`^${number} +current `, 'm'));

    await startReplica({ GATEHOUSE_SECRET_KEY: undefined, GATEHOUSE_PREVIOUS_SECRET_KEY: env.GATEHOUSE_SECRET_KEY });
    expect(await service.sql('select wrapped from root_key')).toEqual([{ wrapped: false }]);
  });
});
