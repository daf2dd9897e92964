/** Throwaway Redis servers under a Sentinel or in a Cluster, which fail over within seconds. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { authority } from './certificates.js';
import { freePort } from './ports.js';
import { eventually, Program, scratchFolder } from './programs.js';
import { redisServer } from './servers.js';

/** Milliseconds of silence after which a server counts as failed. */
const failedAfter = 1500;
const slots = 16_384;

export const passwords = { default: 'test-only-default', app: 'test-only-app', sentinel: 'test-only-sentinel' };

interface NodeOptions {
  tls: boolean;
  sentinel?: boolean;
}

export class RedisNode {
  program!: Program;
  private readonly folder = scratchFolder('redis');
  private readonly password;

  private constructor(
    readonly port: number,
    private readonly options: NodeOptions,
  ) {
    this.password = options.sentinel ? passwords.sentinel : passwords.default;
  }

  static async create(settings: string[], options: NodeOptions) {
    const node = new RedisNode(await freePort(), options);
    const lines = [
      'bind 127.0.0.1',
      `requirepass ${node.password}`,
      ...(options.tls ? tlsSettings(node.port) : [`port ${node.port}`]),
      ...settings,
    ];
    writeFileSync(join(node.folder, 'redis.conf'), lines.join('\n'));
    return node.start();
  }

  get address() {
    return `127.0.0.1:${this.port}`;
  }

  async start() {
    const args = [join(this.folder, 'redis.conf'), ...(this.options.sentinel ? ['--sentinel'] : [])];
    this.program = new Program(redisServer!, args, { cwd: this.folder });
    await eventually(() => this.call('ping'));
    return this;
  }

  stop() {
    return this.program.stop('SIGKILL');
  }

  /** Its sockets stay open, and it answers nothing. */
  hang() {
    this.program.child.kill('SIGSTOP');
  }

  call(command: string, ...args: (string | number)[]): Promise<any> {
    const redis = new Redis(this.port, '127.0.0.1', {
      password: this.password,
      tls: this.options.tls ? { ca: authority().pem } : undefined,
      retryStrategy: null,
      commandTimeout: 5000,
    }).on('error', () => {});
    return redis.call(command, ...args).finally(() => redis.disconnect());
  }

  async says(section: string, text: string) {
    return (await this.call('info', section)).includes(text);
  }
}

function tlsSettings(port: number) {
  const { file, loopback } = authority();
  return [
    'port 0',
    `tls-port ${port}`,
    `tls-cert-file ${loopback.certFile}`,
    `tls-key-file ${loopback.keyFile}`,
    `tls-ca-cert-file ${file}`,
    'tls-auth-clients no',
    'tls-replication yes',
    'tls-cluster yes',
  ];
}

/** The user `app` has the rights that docs/redis.md asks for. */
const dataSettings = [
  'save ""',
  'repl-diskless-sync-delay 0',
  `masterauth ${passwords.default}`,
  `user app on >${passwords.app} ~gatehouse:* &gatehouse:* +@all -@dangerous +info`,
];

const replicating = (replica: RedisNode) => eventually(() => replica.says('replication', 'master_link_status:up'));

/** Each URL begins with an address at which nothing listens. */
async function urlOf(mode: string, tls: boolean, nodes: RedisNode[]) {
  const addresses = [`127.0.0.1:${await freePort()}`, ...nodes.map(({ address }) => address)];
  return `redis${tls ? 's' : ''}+${mode}://app:${passwords.app}@${addresses.join(',')}`;
}

export async function startSentinel({ replicas = 0, tls = false } = {}) {
  const first = await RedisNode.create(dataSettings, { tls });
  const replica = () => RedisNode.create([...dataSettings, `replicaof 127.0.0.1 ${first.port}`], { tls });
  const others = await Promise.all(Array.from({ length: replicas }, replica));
  await Promise.all(others.map(replicating));
  const settings = [
    `sentinel monitor main 127.0.0.1 ${first.port} 1`,
    `sentinel auth-pass main ${passwords.default}`,
    `sentinel down-after-milliseconds main ${failedAfter}`,
    'sentinel failover-timeout main 5000',
  ];
  const sentinel = await RedisNode.create(settings, { tls, sentinel: true });
  const nodes = [first, ...others, sentinel];
  return {
    url: `${await urlOf('sentinel', tls, [sentinel])}/main/2?sentinel_password=${passwords.sentinel}`,
    nodes,
    sentinel,
    async master() {
      const [, port] = await sentinel.call('sentinel', 'get-master-addr-by-name', 'main');
      return nodes.find((node) => node.port === Number(port))!;
    },
    stop: () => Promise.all(nodes.map((node) => node.stop())),
  };
}

export async function startCluster({ masters = 1, replicated = false, tls = false } = {}) {
  const busPorts = await Promise.all(Array.from({ length: masters * (replicated ? 2 : 1) }, freePort));
  const settings = [
    ...dataSettings,
    'cluster-enabled yes',
    `cluster-node-timeout ${failedAfter}`,
    'cluster-replica-validity-factor 0',
    // A node that is alone does not learn its own address, and CLUSTER SLOTS omits a replica that has copied nothing.
    'cluster-announce-ip 127.0.0.1',
    'repl-ping-replica-period 1',
  ];
  const nodes = await Promise.all(
    busPorts.map((port) => RedisNode.create([...settings, `cluster-port ${port}`], { tls })),
  );
  const firstSlot = (index: number) => Math.floor((index * slots) / masters);
  for (const [index, node] of nodes.entries()) {
    await node.call('cluster', 'set-config-epoch', index + 1);
    if (index < masters) await node.call('cluster', 'addslotsrange', firstSlot(index), firstSlot(index + 1) - 1);
    for (const [at, other] of nodes.slice(0, index).entries())
      await node.call('cluster', 'meet', '127.0.0.1', other.port, busPorts[at]);
  }
  for (const [index, replica] of nodes.slice(masters).entries()) {
    const id = await nodes[index].call('cluster', 'myid');
    await eventually(() => replica.call('cluster', 'replicate', id));
  }
  await Promise.all(nodes.slice(masters).map(replicating));
  for (const node of nodes) {
    await eventually(async () => (await node.call('cluster', 'info')).includes('cluster_state:ok'));
    // A master votes only for what it knows to be a replica.
    await eventually(async () => (await node.call('cluster', 'nodes')).split('slave').length > nodes.length - masters);
  }
  return {
    url: await urlOf('cluster', tls, nodes.slice(0, masters)),
    nodes,
    /** The master of a key's slot, as `asked` sees it. */
    async masterOf(key: string, asked: RedisNode) {
      const slot = await asked.call('cluster', 'keyslot', key);
      const [, , [, port]] = (await asked.call('cluster', 'slots')).find(([from, to]) => from <= slot && slot <= to);
      return nodes.find((node) => node.port === port)!;
    },
    stop: () => Promise.all(nodes.map((node) => node.stop())),
  };
}
