/** `migrate --from-embedded`, on a folder that a release made and this version went on with. */
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { startApi } from '#api';
import { verifyCopy } from '#compliance';
import { moveStore } from '#platform';
import { Service } from '#service';
import { Settings } from '#settings';
import { createLogger } from '#telemetry';
import { JobRunner } from '#worker';
import { exported, jsonLines, verified } from '../support/audit.js';
import { Installation, type Env } from '../support/installation.js';
import { useMockServer } from '../support/mocks/mock-server.js';
import { hasProduction } from '../support/modes.js';
import { eventually, scratchFolder } from '../support/programs.js';
import { mockServiceSettings, mockServices } from '../support/releases/mock-services.js';
import { releases } from '../support/releases/releases.js';
import { expectRecordedAnswers, loadStore, rowsOf } from '../support/releases/stores.js';
import { query } from '../support/servers.js';
import { Api } from '../support/tenant.js';

const mock = useMockServer(mockServices);
const newSecret = () => randomBytes(32).toString('hex');
const settingsOf = (env: Env) => new Settings({ GATEHOUSE_LOG_LEVEL: 'error', ...mockServiceSettings(mock), ...env });

const move = (folder: string, env: Env, verify = verifyCopy) =>
  moveStore(folder, settingsOf(env), createLogger('silent', String), verify);

async function whileServed(env: Env, work: (url: string, startWorker: () => void) => Promise<unknown>) {
  const service = await Service.open('gatehouse-api', settingsOf(env));
  const api = await startApi(service);
  let runner: JobRunner | undefined;
  try {
    await work(api.url, () => (runner = new JobRunner(api.app).start()));
  } finally {
    await Promise.all([api.stop(), runner?.stop()]);
    await service.close();
  }
}

/** An empty database whose owner is no superuser, so that row-level security binds it. */
async function emptyDatabase() {
  const target = await Installation.postgres();
  const url = new URL(target.env.GATEHOUSE_DATABASE_URL!);
  const owner = `owner_${randomBytes(4).toString('hex')}`;
  await target.sql(
    `create role ${owner} login createrole password '${owner}'; alter database ${url.pathname.slice(1)} owner to ${owner}`,
  );
  onTestFinished(async () => {
    await target.destroy();
    await query(process.env.GATEHOUSE_TEST_DATABASE_URL!, `drop role ${owner}`);
  });
  const GATEHOUSE_DATABASE_URL = Object.assign(url, { username: owner, password: owner }).href;
  return { target, env: { ...target.env, GATEHOUSE_DATABASE_URL } };
}

describe.skipIf(!hasProduction).each(releases)('moving a folder of $version into Postgres', (release) => {
  const { keys, channels } = release.json('test-only-keys.json');
  const [{ manifest }] = jsonLines(release.text('export.jsonl'));
  let pilot: Installation;
  const folder = async () => (pilot ??= await loadStore.embedded(release, {})).env.GATEHOUSE_DATA_DIR!;
  afterAll(() => pilot?.destroy());

  test('what is no store is refused, and nothing is made', async () => {
    const { target, env } = await emptyDatabase();
    const empty = scratchFolder('empty');
    await expect(move(join(empty, 'missing'), env)).rejects.toThrow('there is no such folder');
    await expect(move(empty, env)).rejects.toThrow('is not an embedded store');
    await expect(move(empty, {})).rejects.toThrow('Set GATEHOUSE_DATABASE_URL');
    expect([readdirSync(empty), existsSync(join(empty, 'missing'))]).toEqual([[], false]);
    expect(await target.sql(`select from pg_tables where schemaname = 'public'`)).toEqual([]);
  });

  test("a release's database that is in use is refused before it is migrated", async () => {
    const used = await loadStore.production(release, {});
    onTestFinished(() => used.destroy());
    const migrations = () => used.sql('select name from kysely_migration order by name');
    const before = await migrations();
    await expect(move(await folder(), used.env)).rejects.toThrow('Nothing was changed');
    expect(await migrations()).toEqual(before);
  });

  test('its keys, grants, approvals, tokens and chain go on, and the folder stays as the release left it', async () => {
    const { target, env } = await emptyDatabase();
    const { code, stdout, stderr } = await target.run(['migrate', '--from-embedded', await folder()], env);
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    expect(stdout).toMatch(/^Moved 2 tenant\(s\).*Every hash chain verifies/);
    expect(stdout).toContain(manifest.tenant_id);

    await whileServed(env, async (url, startWorker) => {
      await expectRecordedAnswers(release, url);
      startWorker();
      const { approval } = await new Api(url, keys['web agent']).decide('rm -r ./new');
      const sent = () => mock.received.filter(({ text }) => text.includes(approval.id));
      await eventually(() => sent().some(({ headers }) => headers.authorization === `Bearer ${channels.slack}`));
      const auditor = new Api(url, keys.auditor);
      const old = await auditor.request('GET', `/v1/exports/${manifest.export_id}/download`);
      expect(old.text).toBe(release.text('export.jsonl'));
      expect(await verified(auditor, (await exported(auditor, { format: 'jsonl' })).text)).toMatchObject({
        valid: true,
        manifest: { public_key: manifest.public_key },
      });
    });

    const pglite = await PGlite.create(join(await folder(), 'postgres'));
    const { rows } = await pglite.query(`select to_regclass('session_notes') as later`).finally(() => pglite.close());
    expect(rows).toEqual([{ later: null }]);
  });

  test('every row is copied once or none is, and whatever is in the way is named', async () => {
    const { target, env } = await emptyDatabase();
    const GATEHOUSE_SECRET_KEY = newSecret();
    const GATEHOUSE_OPERATOR_KEY = newSecret();
    const asOperator = (url: string) => new Api(url, GATEHOUSE_OPERATOR_KEY).client;
    await folder();
    await whileServed({ ...pilot.env, GATEHOUSE_SECRET_KEY, GATEHOUSE_OPERATOR_KEY }, async (url) => {
      await asOperator(url).rootKeys.rotate();
      const agent = new Api(url, keys['web agent']);
      const action = { kind: 'file', operation: 'write', path: '/srv/app/é "\\.sh', content: 'rm -rf /srv/data' };
      await agent.decide(action, { session: 'remembered', call_id: 'a' });
      await asOperator(url).tenants.suspend(manifest.tenant_id, 'Moving');
      await expect(move(await folder(), env)).rejects.toThrow('is in use by another Gatehouse process. Stop that one');
    });
    await expect(move(await folder(), env)).rejects.toThrow('as GATEHOUSE_PREVIOUS_SECRET_KEY');

    const withSecret = { ...env, GATEHOUSE_PREVIOUS_SECRET_KEY: GATEHOUSE_SECRET_KEY };
    await whileServed(env, async () =>
      expect(move(await folder(), withSecret)).rejects.toThrow('Other Gatehouse processes are connected'),
    );
    const started = await rowsOf(target);
    async function* damaged(events: AsyncIterable<any>) {
      for await (const event of events) yield event.seq === 3 ? { ...event, data: {} } : event;
    }
    await expect(
      move(await folder(), withSecret, (copy) => verifyCopy({ ...copy, events: damaged(copy.events) })),
    ).rejects.toThrow('does not verify, so nothing was moved. Event 3 was changed');
    expect(await rowsOf(target)).toEqual(started);

    await move(await folder(), withSecret);
    const data = (rows: string[]) => rows.filter((row) => !/^(root_key|kysely_migration)/.test(row)).sort();
    const copied = await rowsOf(target);
    expect(data(copied)).toEqual(data(await rowsOf(pilot)));
    expect(copied.filter((row) => row.startsWith('session_notes '))).not.toEqual([]);
    expect(await target.sql(`select tgname from pg_trigger where tgenabled <> 'O'`)).toEqual([]);
    await whileServed({ ...env, GATEHOUSE_OPERATOR_KEY }, async (url) => {
      expect((await asOperator(url).rootKeys.list()).items).toMatchObject([{ state: 'retired' }, { state: 'current' }]);
      expect((await new Api(url, keys.auditor).request('GET', '/v1/me')).status).toBe(403);
      await asOperator(url).tenants.resume(manifest.tenant_id);
      const { items } = await new Api(url, keys.auditor).ok('GET', '/v1/decisions?session=remembered');
      expect(items).toHaveLength(1);
    });
    await expect(move(await folder(), withSecret)).rejects.toThrow('has already been moved');
  });
});
