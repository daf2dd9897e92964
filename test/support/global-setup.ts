/** Starts the servers that the whole run shares, and says what has to be left out. */
import { hash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { citusUrl, hasCitusPrograms, onEachNode } from './citus.js';
import { gatehouse } from './cli.js';
import { createCitusTemplate, createTemplate } from './database-clock.js';
import { Installation } from './installation.js';
import { hasKubernetes } from './kubernetes.js';
import { hasPatroni } from './patroni.js';
import { findProgram, root, scratchFolder } from './programs.js';
import { hasPrometheus } from './prometheus.js';
import { python } from './python.js';
import { isInHistory } from './releases/build.js';
import { releases } from './releases/releases.js';
import { weed } from './s3-server.js';
import { hasServerPrograms, pgbouncer, Postgres, query, RedisServer } from './servers.js';

const { env } = process;

function lackingPrograms() {
  const notes = [];
  if (!env.GATEHOUSE_TEST_DATABASE_URL) {
    notes.push(
      'every test on Postgres and Redis: install them, or set GATEHOUSE_TEST_DATABASE_URL and GATEHOUSE_TEST_REDIS_URL',
    );
  } else if (!hasServerPrograms) {
    notes.push('the tests that stop and start Postgres and Redis: they need the programs initdb and redis-server');
  }
  if (!pgbouncer) notes.push('the test behind a connection pooler: install PgBouncer');
  if (!hasPatroni) notes.push('the test of a failover under Patroni: install patroni, python3-etcd and etcd');
  if (!weed) notes.push('the tests of S3 sinks: install SeaweedFS, whose program is weed');
  if (!hasKubernetes) notes.push('the tests of the Helm chart: install helm, etcd and kube-apiserver');
  if (!hasPrometheus) notes.push('the tests of the alerts and of a Helm release: install prometheus and promtool');
  if (!python) notes.push('the tests of the Python client: install Python 3.10 or later with pip, git and openssl');
  if (!env.GATEHOUSE_TEST_BROWSER)
    notes.push('the browser tests: install Chromium, or set GATEHOUSE_TEST_BROWSER to its path');
  return notes;
}

/** No installation can supply these, so they may be left out even where everything else must run. */
const lackingHistory = () =>
  releases
    .filter(({ commit }) => !isInHistory(commit))
    .map(
      ({ version, commit }) => `the rolling upgrade from ${version}: it needs a git clone that has commit ${commit}`,
    );

/** No package registry has it, so the same goes for Citus. */
function lackingCitus() {
  if (!citusUrl) return ['the tests on Citus: set GATEHOUSE_TEST_CITUS_URL to the coordinator of a cluster'];
  return hasCitusPrograms ? [] : ["the tests that stop and add Citus' workers: they need Citus on this machine"];
}

/** Undone at the end, last first. */
const started: (() => unknown)[] = [];

async function provideServers() {
  // Each test makes and drops a database of its own, so a developer's own servers are safe to borrow.
  let postgresUrl = env.GATEHOUSE_TEST_DATABASE_URL ?? env.GATEHOUSE_DATABASE_URL;
  let redisUrl = env.GATEHOUSE_TEST_REDIS_URL ?? env.GATEHOUSE_REDIS_URL;
  if (Boolean(postgresUrl) !== Boolean(redisUrl))
    throw new Error('Set both GATEHOUSE_TEST_DATABASE_URL and GATEHOUSE_TEST_REDIS_URL, or neither.');
  if (!postgresUrl || !redisUrl) {
    if (!hasServerPrograms) return;
    const [postgres, redis] = await Promise.all([Postgres.create(), RedisServer.create()]);
    started.push(() => Promise.all([postgres.destroy(), redis.stop()]));
    [postgresUrl, redisUrl] = [postgres.url, redis.url];
  }
  const template = await createTemplate(postgresUrl, redisUrl);
  started.push(() => query(postgresUrl, `drop database ${template}`));
  Object.assign(env, {
    GATEHOUSE_TEST_DATABASE_URL: postgresUrl,
    GATEHOUSE_TEST_REDIS_URL: redisUrl,
    GATEHOUSE_TEST_TEMPLATE_DATABASE: template,
  });
  if (!citusUrl) return;
  const distributed = (env.GATEHOUSE_TEST_CITUS_TEMPLATE = await createCitusTemplate(redisUrl));
  started.push(() => onEachNode(`drop database ${distributed}`));
}

/** Three processes, which every file of browser tests would otherwise start again. */
async function provideReplicas() {
  const installation = await Installation.production({ GATEHOUSE_WEBHOOK_ALLOWED_RANGES: '127.0.0.1/32' });
  started.push(() => installation.destroy());
  env.GATEHOUSE_TEST_REPLICAS_URL = (await installation.serveReplicas()).url;
}

/** A migrated embedded store for tests to copy. Making one takes seconds, so it is kept until a migration changes. */
async function emptyStore() {
  const migrations = join(root, 'libs/platform/database/migrations');
  const sources = [
    join(root, 'node_modules/@electric-sql/pglite/package.json'),
    ...readdirSync(migrations).map((name) => join(migrations, name)),
  ];
  const folder = join(
    root,
    '.cache/stores',
    hash('sha256', sources.map((path) => readFileSync(path, 'utf8')).join()).slice(0, 16),
  );
  if (existsSync(folder)) return folder;
  rmSync(dirname(folder), { recursive: true, force: true });
  const { code, stderr } = await gatehouse(['migrate'], { env: { GATEHOUSE_DATA_DIR: `${folder}.new` } });
  if (code !== 0) throw new Error(stderr);
  renameSync(`${folder}.new`, folder);
  return folder;
}

async function provideAll(files: string[]) {
  const scratch = (env.GATEHOUSE_TEST_SCRATCH = scratchFolder('test'));
  started.push(() => rmSync(scratch, { recursive: true, force: true }));
  env.GATEHOUSE_TEST_TEMPLATE_FOLDER = await emptyStore();
  await provideServers();
  // The headless shell opens no window for each test, and so takes half the work.
  const browser =
    env.GATEHOUSE_TEST_BROWSER ??
    findProgram('chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome');
  if (browser) env.GATEHOUSE_TEST_BROWSER = browser;
  if (env.GATEHOUSE_TEST_EVERYTHING && lackingPrograms().length > 0)
    throw new Error('GATEHOUSE_TEST_EVERYTHING is set, so nothing may be left out.');
  if (browser && env.GATEHOUSE_TEST_DATABASE_URL && files.some((file) => file.includes('/test/browser/')))
    await provideReplicas();
}

async function tearDown() {
  for (const stop of started.splice(0).reverse()) await stop();
  const notes = [...lackingPrograms(), ...lackingHistory(), ...lackingCitus()].map((note) => `LEFT OUT: ${note}.`);
  if (notes.length > 0) console.warn(`\n${notes.join('\n')}\n`);
}

export default async function setUp({ vitest }: TestProject) {
  await provideAll(vitest.state.getPaths()).catch(async (error) => {
    await tearDown();
    throw error;
  });
  return tearDown;
}
