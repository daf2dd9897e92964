/** Throwaway Postgres and Redis servers on loopback, which a test may stop and start again. */
import { execFileSync } from 'node:child_process';
import { chownSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Redis } from 'ioredis';
import pg from 'pg';
import { freePort } from './ports.js';
import { eventually, findProgram, Program } from './programs.js';

const initdb = findProgram('initdb');
export const redisServer = findProgram('redis-server', 'valkey-server');

export const hasServerPrograms = initdb !== undefined && redisServer !== undefined;

/** One of Postgres' own programs, of the server's version. */
export const postgresProgram = (name: string) => join(dirname(realpathSync(initdb!)), name);

export async function query(url: string, text: string, values?: unknown[]) {
  const client = new pg.Client({ connectionString: url }).on('error', () => {});
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

export async function redisCommand(url: string, command: string, ...args: (string | number)[]): Promise<any> {
  const redis = new Redis(url, { retryStrategy: () => null, commandTimeout: 5000 }).on('error', () => {});
  return redis.call(command, ...args).finally(() => redis.disconnect());
}

/** Postgres refuses to run as root. */
export const unprivileged = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;

/** Signals every process of the server in a data folder, as if it had happened to the machine. Linux only. */
export function signalPostgres(folder: string, signal: NodeJS.Signals) {
  const read = (path: string) => {
    try {
      return readFileSync(path, 'utf8');
    } catch {
      return '';
    }
  };
  const [pid] = read(join(folder, 'postmaster.pid')).split('\n');
  // The file outlives a killed server, whose number another process may have by now.
  if (!pid || !read(`/proc/${pid}/cmdline`).includes(folder)) return;
  // Stopped first, so that it neither starts a process nor frees the number of one.
  process.kill(Number(pid), 'SIGSTOP');
  for (const each of [...(read(`/proc/${pid}/task/${pid}/children`).match(/\d+/g) ?? []), pid])
    process.kill(Number(each), signal);
}

export class Postgres {
  readonly url: string;
  program!: Program;

  private constructor(
    private readonly folder: string,
    private readonly port: number,
    private readonly durable: boolean,
  ) {
    this.url = `postgres://postgres@127.0.0.1:${port}/postgres`;
  }

  /** Only a benchmark needs `durable`: without fsync a commit still survives the death of any process. */
  static async create({ durable = false } = {}) {
    const folder = mkdtempSync(join(tmpdir(), 'gatehouse-postgres-'));
    if (unprivileged) chownSync(folder, unprivileged.uid, unprivileged.gid);
    const args = ['-D', folder, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--locale=C', '--no-sync'];
    execFileSync(initdb!, args, { ...unprivileged, cwd: folder, stdio: 'pipe' });
    return new Postgres(folder, await freePort(), durable).start();
  }

  async start() {
    const settings = [
      'listen_addresses=127.0.0.1',
      'unix_socket_directories=',
      'max_connections=400',
      `fsync=${this.durable}`,
    ];
    const args = ['-D', this.folder, '-p', String(this.port), ...settings.flatMap((setting) => ['-c', setting])];
    this.program = new Program(postgresProgram('postgres'), args, { ...unprivileged, cwd: this.folder });
    await eventually(() => query(this.url, 'select 1'));
    return this;
  }

  /** A standby that has everything up to now, and will receive nothing more. */
  async detachedStandby() {
    const folder = mkdtempSync(join(tmpdir(), 'gatehouse-postgres-'));
    if (unprivileged) chownSync(folder, unprivileged.uid, unprivileged.gid);
    const args = ['--dbname', this.url, '--pgdata', folder, '--checkpoint=fast', '--no-sync', '--no-manifest'];
    const backup = new Program(postgresProgram('pg_basebackup'), args, { ...unprivileged, cwd: folder });
    if ((await backup.exited) !== 0) throw new Error(backup.stderr);
    writeFileSync(join(folder, 'standby.signal'), '');
    return new Postgres(folder, await freePort(), this.durable).start();
  }

  promote() {
    return query(this.url, 'select pg_promote()');
  }

  signal(signal: 'SIGSTOP' | 'SIGCONT') {
    signalPostgres(this.folder, signal);
  }

  /** `immediate` skips the checkpoint, so the next start recovers as from a crash. */
  stop(mode: 'fast' | 'immediate' = 'fast') {
    return this.program.stop(mode === 'fast' ? 'SIGINT' : 'SIGQUIT');
  }

  async destroy() {
    await this.stop('immediate');
    rmSync(this.folder, { recursive: true, force: true });
  }
}

export class RedisServer {
  readonly url: string;
  program!: Program;

  private constructor(private readonly port: number) {
    this.url = `redis://127.0.0.1:${port}`;
  }

  static async create() {
    return new RedisServer(await freePort()).start();
  }

  async start() {
    this.program = new Program(redisServer!, ['--bind', '127.0.0.1', '--port', String(this.port), '--save', ''], {
      cwd: tmpdir(),
    });
    await eventually(() => redisCommand(this.url, 'ping'));
    return this;
  }

  stop() {
    return this.program.stop('SIGKILL');
  }
}

export const pgbouncer = findProgram('pgbouncer');

/** PgBouncer in transaction mode, with fewer connections to the database than Gatehouse opens to it. */
export async function startPooler(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const server = `host=${url.hostname} port=${url.port} user=${url.username}`;
  url.port = String(await freePort());
  const folder = mkdtempSync(join(tmpdir(), 'gatehouse-pooler-'));
  if (unprivileged) chownSync(folder, unprivileged.uid, unprivileged.gid);
  writeFileSync(
    join(folder, 'pgbouncer.ini'),
    `[databases]\n* = ${server}${url.password && ` password=${url.password}`}
[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ${url.port}\nunix_socket_dir =\nauth_type = any
pool_mode = transaction\ndefault_pool_size = 4\n`,
  );
  const program = new Program(pgbouncer!, ['pgbouncer.ini'], { ...unprivileged, cwd: folder });
  await eventually(() => query(url.href, 'select 1')).finally(() => rmSync(folder, { recursive: true }));
  return {
    url: url.href,
    async stop() {
      await program.stop('SIGKILL');
    },
  };
}
