/** Builds the program, starts the servers that the whole run shares, and says what has to be left out. */
import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gatehouse } from './cli.js';
import { createTemplate } from './database-clock.js';
import { findProgram, root, scratchFolder } from './programs.js';
import { isInHistory } from './releases/build.js';
import { releases } from './releases/releases.js';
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

async function provideServers() {
  // Each test makes and drops a database of its own, so a developer's own servers are safe to borrow.
  const database = env.GATEHOUSE_TEST_DATABASE_URL ?? env.GATEHOUSE_DATABASE_URL;
  const cache = env.GATEHOUSE_TEST_REDIS_URL ?? env.GATEHOUSE_REDIS_URL;
  if (Boolean(database) !== Boolean(cache))
    throw new Error('Set both GATEHOUSE_TEST_DATABASE_URL and GATEHOUSE_TEST_REDIS_URL, or neither.');
  if (!database && !hasServerPrograms) return async () => {};
  const [postgres, redis] = database ? [] : await Promise.all([Postgres.create(), RedisServer.create()]);
  const postgresUrl = (env.GATEHOUSE_TEST_DATABASE_URL = postgres?.url ?? database!);
  const redisUrl = (env.GATEHOUSE_TEST_REDIS_URL = redis?.url ?? cache!);
  const stop = () => Promise.all([postgres?.destroy(), redis?.stop()]);
  const template = await createTemplate(postgresUrl, redisUrl).catch(async (error) => {
    await stop();
    throw error;
  });
  env.GATEHOUSE_TEST_TEMPLATE_DATABASE = template;
  return () => query(postgresUrl, `drop database ${template}`).finally(stop);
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

export default async function setUp() {
  execFileSync(process.execPath, ['infra/scripts/build.mjs', '--if-stale'], { stdio: 'inherit' });
  const scratch = (env.GATEHOUSE_TEST_SCRATCH = scratchFolder('test'));
  env.GATEHOUSE_TEST_TEMPLATE_FOLDER = await emptyStore();
  const stopServers = await provideServers();
  const browser = env.GATEHOUSE_TEST_BROWSER ?? findProgram('chromium', 'chromium-browser', 'google-chrome');
  if (browser) env.GATEHOUSE_TEST_BROWSER = browser;

  const missing = lackingPrograms();
  const notes = [...missing, ...lackingHistory()].map((note) => `LEFT OUT: ${note}.`);
  const tearDown = async () => {
    await stopServers();
    rmSync(scratch, { recursive: true, force: true });
    if (notes.length > 0) console.warn(`\n${notes.join('\n')}\n`);
  };
  if (missing.length > 0 && env.GATEHOUSE_TEST_EVERYTHING) {
    await tearDown();
    throw new Error('GATEHOUSE_TEST_EVERYTHING is set, so nothing may be left out.');
  }
  return tearDown;
}
