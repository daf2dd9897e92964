/** With GATEHOUSE_TEST_CITUS_URL, each test's database is a clone of a distributed one, on the coordinator and on every worker. */
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { hasServerPrograms, postgresProgram, query } from './servers.js';

export const citusUrl = process.env.GATEHOUSE_TEST_CITUS_URL;

const sharedFolder = () => execFileSync(postgresProgram('pg_config'), ['--sharedir'], { encoding: 'utf8' }).trim();

/** Whether a test can also start a cluster of its own. */
export const hasCitusPrograms =
  Boolean(citusUrl) && hasServerPrograms && existsSync(join(sharedFolder(), 'extension/citus.control'));

const inDatabase = (url: string, name: string) => Object.assign(new URL(url), { pathname: name }).href;

/** The coordinator comes first. The workers are those that the database in the URL has, and take the same login. */
async function nodes(): Promise<string[]> {
  const workers = await query(
    citusUrl!,
    "select nodename, nodeport from pg_dist_node where groupid <> 0 and noderole = 'primary'",
  );
  return [
    citusUrl!,
    ...workers.map(
      ({ nodename, nodeport }) => Object.assign(new URL(citusUrl!), { host: `${nodename}:${nodeport}` }).href,
    ),
  ];
}

/** Runs SQL on each node: in the database `name`, or else in the one of the URL. */
export async function onEachNode(text: string, name?: string) {
  await Promise.all((await nodes()).map((node) => query(name ? inDatabase(node, name) : node, text)));
}

/** Makes the databases of this name one cluster. Few shards keep a clone small. */
export async function joinNodes(name: string) {
  await onEachNode('create extension citus', name);
  const [coordinator, ...workers] = (await nodes()).map((node) => new URL(node));
  const url = inDatabase(citusUrl!, name);
  await query(url, 'select citus_set_coordinator_host($1, $2)', [coordinator.hostname, coordinator.port || 5432]);
  for (const { hostname, port } of workers) await query(url, 'select citus_add_node($1, $2)', [hostname, port]);
  await query(url, `alter database ${name} set citus.shard_count = ${2 * workers.length}`);
}

/** Citus keeps a process connected to each database that it has served, and Postgres clones none that is in use. */
export async function closeToConnections(name: string) {
  await onEachNode(`alter database ${name} allow_connections false`);
  await onEachNode(`select pg_terminate_backend(pid, 10000) from pg_stat_activity where datname = '${name}'`);
}
