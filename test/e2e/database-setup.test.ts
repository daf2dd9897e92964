import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { TLSSocket } from 'node:tls';
import pg from 'pg';
import { afterEach, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { Installation } from '../support/installation.js';
import { hasProduction } from '../support/modes.js';
import { listen } from '../support/ports.js';
import { eventually, findProgram, scratchFolder } from '../support/programs.js';
import { query } from '../support/servers.js';

const openssl = findProgram('openssl');

describe.skipIf(!hasProduction)('migrating a database', () => {
  let installation: Installation;
  beforeEach(async () => void (installation = await Installation.postgres()));
  afterEach(() => installation?.destroy());

  const urlWith = (parts: Partial<URL>) => ({
    GATEHOUSE_DATABASE_URL: Object.assign(new URL(installation.env.GATEHOUSE_DATABASE_URL!), parts).href,
  });
  const failsWith = async (text: string, env = {}) =>
    expect(await installation.run(['migrate'], env)).toMatchObject({ code: 1, stderr: expect.stringContaining(text) });

  test("tells another application's migrations from a newer version's", async () => {
    await installation.sql(`create table kysely_migration (name varchar(255) primary key, timestamp varchar(255) not null);
      insert into kysely_migration values ('2024-01-01-users', '2024-01-01T00:00:00.000Z')`);
    await failsWith('not Gatehouse\'s, such as "2024-01-01-users"');
    await installation.sql('delete from kysely_migration');
    expect(await installation.run(['migrate'])).toMatchObject({ code: 0 });
    await installation.sql(`insert into kysely_migration values ('0999-later', '2999-01-01T00:00:00.000Z')`);
    await failsWith('migrated by a newer Gatehouse');
  });

  test('names the grant that a user who does not own the database needs, and that grant is enough', async () => {
    const user = `user_${randomBytes(4).toString('hex')}`;
    await installation.sql(`create role ${user} login createrole password '${user}'`);
    onTestFinished(() => void query(process.env.GATEHOUSE_TEST_DATABASE_URL!, `drop role ${user}`).catch(() => {}));
    const env = urlWith({ username: user, password: user });
    const grant = `GRANT USAGE, CREATE ON SCHEMA public TO ${user};`;
    await failsWith(grant, env);
    await installation.sql(grant);
    expect(await installation.run(['migrate'], env)).toMatchObject({ code: 0 });
  });

  test("names what a service's role lacks, takes its name as text, and grants it enough even with NOINHERIT", async () => {
    const role = `Odd"; ${randomBytes(4).toString('hex')}`;
    const quoted = pg.escapeIdentifier(role);
    const advice = async () => (await installation.run(['migrate', '--service-role', role])).stderr;
    expect(await advice()).toContain(`run: CREATE ROLE ${quoted} LOGIN`);
    await installation.sql(`create role ${quoted} login noinherit password 'service'`);
    onTestFinished(() => void query(process.env.GATEHOUSE_TEST_DATABASE_URL!, `drop role ${quoted}`).catch(() => {}));
    expect(await advice()).toContain(`run: GRANT gatehouse_app TO ${quoted};`);

    await installation.sql(`grant gatehouse_app to ${quoted}`);
    expect(await installation.run(['migrate', '--service-role', role])).toMatchObject({ code: 0 });
    const server = await installation.serve({ env: urlWith({ username: role, password: 'service' }) });
    const { id, agent } = await server.tenant();
    expect((await agent.decide('ls')).verdict).toBe('allow');
    await server.operator.ok('DELETE', `/v1/tenants/${id}`);
    await eventually(async () => (await server.operator.request('GET', `/v1/tenants/${id}`)).status === 404);
  });

  test.skipIf(!openssl)('names the settings for a certificate of a private authority', async () => {
    const file = join(scratchFolder(), 'server.pem');
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost'.split(' ');
    execFileSync(openssl!, [...request, '-keyout', file, '-out', file], { stdio: 'pipe' });
    const pem = readFileSync(file);
    // Only the handshake is needed: Postgres answers a request for TLS with "S".
    const server = createServer((socket) =>
      socket.once('data', () =>
        socket.write('S', () => new TLSSocket(socket, { isServer: true, key: pem, cert: pem }).on('error', () => {})),
      ),
    );
    onTestFinished(() => void server.close());
    const host = `127.0.0.1:${await listen(server)}`;
    await failsWith('sslrootcert=FILE', urlWith({ host, search: '?sslmode=require' }));
  });

  test('gives way to other work that holds its tables, and goes on afterwards', async () => {
    await installation.sql(
      'create table kysely_migration (name varchar(255) primary key, timestamp varchar(255) not null)',
    );
    const holder = new pg.Client(installation.env.GATEHOUSE_DATABASE_URL);
    await holder.connect();
    await holder.query('begin; lock table kysely_migration in share mode');
    const migrated = installation.run(['migrate']);
    const attempts = new Set();
    await eventually(async () => {
      const waiting = await installation.sql(`select xact_start::text from pg_stat_activity
        where datname = current_database() and wait_event_type = 'Lock'`);
      for (const { xact_start } of waiting) attempts.add(xact_start);
      return attempts.size > 1;
    }).finally(() => holder.end());
    expect(await migrated).toMatchObject({ code: 0 });
  });
});
