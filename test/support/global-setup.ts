/** Builds the program, starts the servers that the whole run shares, and says what has to be left out. */
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { gatehouse } from './cli.js';
import { findProgram, scratchFolder } from './programs.js';
import { hasServerPrograms, Postgres, RedisServer } from './servers.js';

const { env } = process;

function leftOut() {
  const notes = [];
  if (!env.GATEHOUSE_TEST_DATABASE_URL) {
    notes.push('every test on Postgres and Redis: install them, or set GATEHOUSE_TEST_DATABASE_URL and GATEHOUSE_TEST_REDIS_URL');
  } else if (!hasServerPrograms) {
    notes.push('the tests that stop and start Postgres and Redis: they need the programs initdb and redis-server');
  }
  if (!env.GATEHOUSE_TEST_BROWSER) notes.push('the browser tests: install Chromium, or set GATEHOUSE_TEST_BROWSER to its path');
  return notes.map((note) => `LEFT OUT: ${note}.`).join('\n');
}

async function provideServers() {
  // Each test makes and drops a database of its own, so a developer's own servers are safe to borrow.
  const database = env.GATEHOUSE_TEST_DATABASE_URL ?? env.GATEHOUSE_DATABASE_URL;
  const cache = env.GATEHOUSE_TEST_REDIS_URL ?? env.GATEHOUSE_REDIS_URL;
  if (Boolean(database) !== Boolean(cache)) throw new Error('Set both GATEHOUSE_TEST_DATABASE_URL and GATEHOUSE_TEST_REDIS_URL, or neither.');
  if (!database && !hasServerPrograms) return () => {};
  const [postgres, redis] = database ? [] : await Promise.all([Postgres.create(), RedisServer.create()]);
  Object.assign(env, { GATEHOUSE_TEST_DATABASE_URL: postgres?.url ?? database, GATEHOUSE_TEST_REDIS_URL: redis?.url ?? cache });
  return () => Promise.all([postgres?.destroy(), redis?.stop()]);
}

export default async function setUp() {
  execFileSync(process.execPath, ['infra/scripts/build.mjs', '--if-stale'], { stdio: 'inherit' });
  const scratch = (env.GATEHOUSE_TEST_SCRATCH = scratchFolder('test'));
  const template = (env.GATEHOUSE_TEST_TEMPLATE = scratchFolder('template'));
  const [stopServers, migrated] = await Promise.all([provideServers(), gatehouse(['migrate'], { env: { GATEHOUSE_DATA_DIR: template } })]);
  const browser = env.GATEHOUSE_TEST_BROWSER ?? findProgram('chromium', 'chromium-browser', 'google-chrome');
  if (browser) env.GATEHOUSE_TEST_BROWSER = browser;

  const missing = leftOut();
  const tearDown = async () => {
    await stopServers();
    rmSync(scratch, { recursive: true, force: true });
    if (missing) console.warn(`\n${missing}\n`);
  };
  if (migrated.code !== 0 || (missing && env.GATEHOUSE_TEST_EVERYTHING)) {
    await tearDown();
    throw new Error(migrated.code === 0 ? 'GATEHOUSE_TEST_EVERYTHING is set, so nothing may be left out.' : migrated.stderr);
  }
  return tearDown;
}
