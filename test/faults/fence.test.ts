import pg from 'pg';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { Installation, type Server } from '../support/installation.js';
import { hasProduction } from '../support/modes.js';
import { eventually } from '../support/programs.js';
import { query } from '../support/servers.js';
import { requestFor, type Api } from '../support/tenant.js';
import { startDatabaseProxy } from './database-proxy.js';

const cluster = process.env.GATEHOUSE_TEST_DATABASE_URL!;
const ask = (agent: Api, command: string) => agent.request('POST', '/v1/decisions', requestFor(command));
const count = (sent: string[], text: string) => sent.filter((statement) => statement.includes(text)).length;

describe.skipIf(!hasProduction)('the fence', () => {
  let proxy: Awaited<ReturnType<typeof startDatabaseProxy>>;
  let installation: Installation;
  let server: Server;
  let other: Server;

  beforeAll(async () => {
    proxy = await startDatabaseProxy(cluster);
    installation = await Installation.postgres();
    const proxied = Object.assign(new URL(installation.env.GATEHOUSE_DATABASE_URL!), { host: new URL(proxy.url).host });
    [server, other] = await Promise.all([
      installation.serve({ worker: false, env: { GATEHOUSE_DATABASE_URL: proxied.href } }),
      installation.serve({ worker: false }),
    ]);
  });
  afterAll(async () => {
    await installation?.destroy();
    proxy?.close();
  });

  /** Copies the database, and returns a way to put the copy in its place, as promoting a standby that lags does. */
  async function laggingStandby() {
    const name = new URL(installation.env.GATEHOUSE_DATABASE_URL!).pathname.slice(1);
    await query(cluster, `alter database ${name} allow_connections false`);
    await query(cluster, 'select pg_terminate_backend(pid) from pg_stat_activity where datname = $1', [name]);
    await query(cluster, `create database ${name}_standby template ${name}`);
    await query(cluster, `alter database ${name} allow_connections true`);
    return async () => {
      await query(cluster, `drop database ${name} with (force)`);
      await query(cluster, `alter database ${name}_standby rename to ${name}`);
      for (const { operator } of [server, other]) await eventually(() => operator.ok('GET', '/readyz'));
    };
  }

  test('after a failover that loses the last changes, the next ones still reach a running replica', async () => {
    const tenants = await Promise.all([1, 2, 3, 4].map(() => other.tenant()));
    const [frozen, revoked, denied, untouched] = tenants;
    const promote = await laggingStandby();
    for (const { agent, publish } of tenants) {
      await publish('approvals: { deny: ["make *"] }');
      expect((await agent.at(server).decide('make x')).verdict).toBe('deny');
    }
    const lostKey = (await untouched.key({ role: 'agent' })).at(server);
    await lostKey.decide('ls');
    await promote();
    for (const { admin } of tenants) await admin.ok('DELETE', '/v1/fleets/default/freeze');

    await frozen.admin.ok('PUT', '/v1/fleets/default/freeze', {});
    await revoked.admin.ok('DELETE', `/v1/keys/${revoked.agent.id}`);
    await denied.publish('approvals: { deny: ["ls"] }');
    expect((await frozen.agent.at(server).decide('ls')).verdict).toBe('deny');
    expect((await ask(revoked.agent.at(server), 'ls')).status).toBe(401);
    expect((await denied.agent.at(server).decide('ls')).verdict).toBe('deny');
    expect((await untouched.agent.at(server).evaluate('make x')).verdict).toBe('allow');
    expect((await untouched.agent.at(server).decide('make x')).verdict).toBe('allow');
    expect((await ask(lostKey, 'ls')).status).toBe(401);
    await eventually(() => [server, other].some(({ program }) => program.stderr.includes('the log has lost events')));
  });

  test('a publication is read once for all keys, and grants and revocations void no other decision', async () => {
    const { admin, agent, approver, key, publish } = await other.tenant();
    const agents: Api[] = [];
    while (agents.length < 20) agents.push((await key({ role: 'agent' })).at(server));
    const round = () =>
      proxy.record(async () => {
        for (const each of agents) await each.decide('ls');
      });
    await round();

    await publish('approvals: { deny: ["make *"] }');
    const afterPublication = await round();
    expect([count(afterPublication, 'find_credential'), count(afterPublication, 'append_events')]).toEqual([1, 21]);

    await approver.answer(await agent.decide('rm -r a'), 'always');
    await approver.answer(await agent.decide('rm -r b'), 'always');
    await admin.ok('DELETE', `/v1/grants/${(await admin.ok('GET', '/v1/grants')).items[0].id}`);
    await admin.ok('DELETE', `/v1/keys/${agent.id}`);
    expect(await round()).toHaveLength(20);
  });

  test('a grant that ends while a decision waits for its commit does not allow it', async () => {
    const { id, agent, approver } = await server.tenant();
    await approver.answer(await agent.decide('rm -r a'), 'always');
    const holder = new pg.Client(installation.env.GATEHOUSE_DATABASE_URL);
    await holder.connect();
    onTestFinished(() => holder.end());
    await holder.query('begin');
    await holder.query('select from heads where tenant_id = $1 for update', [id]);

    let decision: Promise<any>;
    await proxy.record(() => {
      decision = agent.decide('rm -r a');
      return eventually(() => count(proxy.sent!, 'append_events'));
    });
    await holder.query('delete from grants where tenant_id = $1', [id]);
    await holder.query('commit');
    expect((await decision!).verdict).toBe('ask');
  });

  test('commands on keys and fleets read no key events', async () => {
    const { admin, key } = await server.tenant();
    const sent = await proxy.record(async () => {
      await admin.ok('DELETE', `/v1/keys/${(await key({ role: 'admin' })).id}`);
      await admin.ok('PUT', '/v1/fleets/default/freeze', {});
    });
    const reads = sent.filter((statement) => /from "?events\b/.test(statement));
    // One loads the fleets, and one finds the freeze's author for the answer.
    expect(reads).toEqual([expect.stringContaining('fleet.frozen'), expect.stringContaining('fleet.frozen')]);
    expect(reads.join()).not.toContain('key.issued');
  });

  test('a tenant that a newer version has written to gets 503, and the others are served', async () => {
    const [newer, current] = [await server.tenant(), await server.tenant()];
    await newer.agent.decide('ls');
    await installation.sql('update heads set format = format + 100 where tenant_id = $1', [newer.id]);
    for (const answer of [
      await ask(newer.agent, 'ls'),
      await newer.admin.request('GET', '/v1/keys'),
      await server.operator.request('POST', `/v1/tenants/${newer.id}/admin-keys`),
    ])
      expect(answer).toMatchObject({ status: 503, text: expect.stringContaining('A newer Gatehouse') });
    expect((await current.agent.decide('ls')).verdict).toBe('allow');
  });
});
