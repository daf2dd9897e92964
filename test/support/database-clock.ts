/** Gives a test database a clock that can be moved, with no change to the migrations or the queries. */
import { randomBytes } from 'node:crypto';
import { citusUrl, closeToConnections, joinNodes, onEachNode } from './citus.js';
import { gatehouse } from './cli.js';
import { query } from './servers.js';

const schema = `
  create schema test_clock;
  create table test_clock.shift as select interval '0' as amount;
  create function test_clock.now() returns timestamptz stable parallel safe language plpgsql
    as 'begin return pg_catalog.now() + (select amount from test_clock.shift); end';
  create function test_clock.clock_timestamp() returns timestamptz parallel safe language plpgsql
    as 'begin return pg_catalog.clock_timestamp() + (select amount from test_clock.shift); end';
  grant usage on schema test_clock to public;
  grant select on test_clock.shift to public`;

/** Postgres searches `pg_catalog` first only if the path leaves it out. A clone does not inherit this setting. */
export const findClockFirst = (database: string) =>
  `alter database ${database} set search_path = public, test_clock, pg_catalog`;

export const shiftClock = (milliseconds: number) =>
  `update test_clock.shift set amount = interval '${milliseconds} milliseconds'`;

/** A migrated database to clone. The clock goes in before the migrations, since a view binds its functions for good. */
export async function createTemplate(postgresUrl: string, redisUrl: string) {
  const name = `gatehouse_template_${randomBytes(6).toString('hex')}`;
  const url = Object.assign(new URL(postgresUrl), { pathname: name }).href;
  await query(postgresUrl, `create database ${name}`);
  await query(url, `${schema}; ${findClockFirst(name)}`);
  const env = { GATEHOUSE_DATABASE_URL: url, GATEHOUSE_REDIS_URL: redisUrl };
  const { code, stderr } = await gatehouse(['migrate'], { env });
  if (code !== 0) throw new Error(stderr);
  // Each clone must make its own root key, which also names its part of Redis.
  await query(url, 'delete from root_key');
  return name;
}

/** The same on Citus, and distributed. Each node has a clock of its own. */
export async function createCitusTemplate(redisUrl: string) {
  const name = `gatehouse_template_${randomBytes(6).toString('hex')}`;
  const url = Object.assign(new URL(citusUrl!), { pathname: name }).href;
  await onEachNode(`create database ${name}`);
  await onEachNode(`${schema}; ${findClockFirst(name)}`, name);
  await joinNodes(name);
  const env = { GATEHOUSE_DATABASE_URL: url, GATEHOUSE_REDIS_URL: redisUrl };
  const { code, stderr } = await gatehouse(['migrate', '--distribute'], { env });
  if (code !== 0) throw new Error(stderr);
  await query(url, 'delete from root_key');
  await closeToConnections(name);
  return name;
}
