/** A throwaway Patroni cluster on loopback, with one etcd, whose members a test may kill or pause. */
import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { freePort } from './ports.js';
import { eventually, findProgram, Program } from './programs.js';
import { hasServerPrograms, postgresProgram, query, signalPostgres, unprivileged } from './servers.js';

const [patroni, etcd] = [findProgram('patroni'), findProgram('etcd')];

export const hasPatroni = hasServerPrograms && patroni !== undefined && etcd !== undefined;

const address = async () => `127.0.0.1:${await freePort()}`;

/** A busy machine must renew the lease in time, so it is not shorter still. */
const settings = {
  ttl: 10,
  loop_wait: 2,
  retry_timeout: 4,
  synchronous_mode: true,
  synchronous_mode_strict: true,
  postgresql: { use_pg_rewind: true, parameters: { fsync: 'off', shared_buffers: '16MB' } },
};

class Member {
  readonly url: string;
  private program!: Program;

  constructor(
    private readonly folder: string,
    readonly name: string,
    readonly host: string,
    readonly api: string,
  ) {
    this.url = `postgres://postgres@${host}/postgres`;
  }

  start() {
    const env = { PATH: process.env.PATH, HOME: this.folder };
    this.program = new Program(patroni!, [`${this.name}.yml`], { ...unprivileged, cwd: this.folder, env });
  }

  get log() {
    return this.program.stderr;
  }

  /** To Patroni and to every process of its Postgres, as if it had happened to the machine. */
  signal(signal: 'SIGKILL' | 'SIGSTOP' | 'SIGCONT') {
    this.program.child.kill(signal);
    signalPostgres(join(this.folder, this.name), signal);
  }
}

export class PatroniCluster {
  readonly members: Member[] = [];
  private readonly folder = mkdtempSync(join(tmpdir(), 'gatehouse-patroni-'));
  private etcd?: Program;

  async start(size: number) {
    if (unprivileged) chownSync(this.folder, unprivileged.uid, unprivileged.gid);
    const [clients, peers] = [await address(), await address()];
    this.etcd = new Program(etcd!, [
      `--data-dir=${join(this.folder, 'etcd')}`,
      `--listen-client-urls=http://${clients}`,
      `--advertise-client-urls=http://${clients}`,
      `--listen-peer-urls=http://${peers}`,
      `--initial-advertise-peer-urls=http://${peers}`,
      `--initial-cluster=default=http://${peers}`,
    ]);
    await eventually(async () => (await fetch(`http://${clients}/health`)).ok);
    for (let number = 1; number <= size; number++) this.members.push(await this.add(`member${number}`, clients));
    await this.synchronousPrimary();
  }

  /** The primary, once Patroni would promote its standby. */
  synchronousPrimary(): Promise<Member> {
    const hasStandby = async (member: Member) => {
      const [standby] = await query(member.url, `select from pg_stat_replication where sync_state = 'sync'`);
      const roles: { members: { role: string }[] } = await (await fetch(`http://${member.api}/cluster`)).json();
      if (!standby || !roles.members.some(({ role }) => role === 'sync_standby')) throw new Error('Not yet.');
      return member;
    };
    // A member that hangs must not end the polling.
    const probe = () => Promise.race([Promise.any(this.members.map(hasStandby)), setTimeout(5000, undefined)]);
    return eventually(probe, 150).catch((cause) => {
      throw new Error(this.members.map(({ log }) => log.slice(-3000)).join('\n\n'), { cause });
    });
  }

  async destroy() {
    for (const member of this.members) member.signal('SIGKILL');
    await this.etcd?.stop('SIGKILL');
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  private async add(name: string, etcdAddress: string) {
    const [host, api] = [await address(), await address()];
    const config = {
      scope: 'gatehouse',
      name,
      restapi: { listen: api, connect_address: api },
      etcd3: { hosts: [etcdAddress] },
      watchdog: { mode: 'off' },
      bootstrap: {
        dcs: settings,
        initdb: [{ encoding: 'UTF8' }, { locale: 'C' }, { auth: 'trust' }, 'no-sync'],
      },
      postgresql: {
        listen: host,
        connect_address: host,
        data_dir: join(this.folder, name),
        bin_dir: dirname(postgresProgram('postgres')),
        pgpass: join(this.folder, `${name}.pgpass`),
        authentication: { superuser: { username: 'postgres' }, replication: { username: 'postgres' } },
        parameters: { unix_socket_directories: this.folder },
        basebackup: [{ checkpoint: 'fast' }, 'no-sync'],
      },
    };
    writeFileSync(join(this.folder, `${name}.yml`), JSON.stringify(config));
    const member = new Member(this.folder, name, host, api);
    member.start();
    return member;
  }
}
