/** One store, and the real Gatehouse processes that run on it. */
import { randomBytes } from 'node:crypto';
import { cpSync } from 'node:fs';
import { citusUrl, onEachNode } from './citus.js';
import { gatehouse, startGatehouse } from './cli.js';
import { findClockFirst } from './database-clock.js';
import { startLoadBalancer } from './load-balancer.js';
import { eventually, scratchFolder, type Program } from './programs.js';
import { query } from './servers.js';
import { Api, createTenant } from './tenant.js';

export type Env = Record<string, string | undefined>;

interface ServeOptions {
  env?: Env;
  worker?: boolean;
  processes?: string;
  /** Another version's program. */
  bin?: string;
}

/** One for the whole run, since test files share the console's replicas. */
const operatorKey = (process.env.GATEHOUSE_TEST_OPERATOR_KEY ??= randomBytes(24).toString('hex'));

type Servers = { postgresUrl?: string; redisUrl?: string; template?: string };

const databaseName = () => `gatehouse_test_${randomBytes(6).toString('hex')}`;

const settingsFor = (database: string, postgresUrl: string, redisUrl = process.env.GATEHOUSE_TEST_REDIS_URL) => ({
  GATEHOUSE_DATABASE_URL: Object.assign(new URL(postgresUrl), { pathname: database }).href,
  GATEHOUSE_REDIS_URL: redisUrl,
  GATEHOUSE_SECRET_KEY: randomBytes(32).toString('hex'),
});

/** An address of the API: one server's, or a load balancer's. */
export class Endpoint {
  readonly operator: Api;

  constructor(readonly url: string) {
    this.operator = new Api(url, operatorKey);
  }

  tenant(name?: string) {
    return createTenant(this.operator, name);
  }
}

export class Server extends Endpoint {
  constructor(
    readonly program: Program,
    url: string,
    readonly installation: Installation,
  ) {
    super(url);
  }

  /** Ends the process and starts another on the same port. */
  async restart(signal: NodeJS.Signals = 'SIGTERM', whileDown?: () => Promise<unknown>) {
    await this.program.stop(signal);
    await whileDown?.();
    return this.installation.serve({ env: { GATEHOUSE_PORT: new URL(this.url).port } });
  }
}

export class Installation {
  readonly env: Env;
  private readonly programs: Program[] = [];
  private stopLoadBalancer?: () => void;

  private constructor(
    env: Env,
    private readonly drop?: () => Promise<unknown>,
  ) {
    this.env = { GATEHOUSE_PORT: '0', GATEHOUSE_OPERATOR_KEY: operatorKey, ...env };
  }

  /** Starts from a copy of the run's empty store when there is one, which saves seconds. */
  static embedded(env: Env = {}) {
    const folder = scratchFolder('data');
    if (process.env.GATEHOUSE_TEST_TEMPLATE_FOLDER)
      cpSync(process.env.GATEHOUSE_TEST_TEMPLATE_FOLDER, folder, { recursive: true });
    return new Installation({ GATEHOUSE_DATA_DIR: folder, ...env });
  }

  /** On Citus if the run has one, and otherwise as `postgres`. */
  static async production(env: Env = {}, servers: Servers = {}) {
    if (!citusUrl || servers.postgresUrl) return Installation.postgres(env, servers);
    const name = databaseName();
    await onEachNode(`create database ${name} template ${process.env.GATEHOUSE_TEST_CITUS_TEMPLATE}`);
    await onEachNode(findClockFirst(name));
    return new Installation({ ...settingsFor(name, citusUrl, servers.redisUrl), ...env }, () =>
      onEachNode(`drop database ${name} with (force)`),
    );
  }

  /** A new database, empty or cloned from a template, on the run's servers unless others are given. */
  static async postgres(
    env: Env = {},
    { postgresUrl = process.env.GATEHOUSE_TEST_DATABASE_URL!, redisUrl, template = '' }: Servers = {},
  ) {
    const name = databaseName();
    await query(postgresUrl, `create database ${name} ${template && `template ${template}`}`);
    if (template) await query(postgresUrl, findClockFirst(name));
    return new Installation({ ...settingsFor(name, postgresUrl, redisUrl), ...env }, () =>
      query(postgresUrl, `drop database ${name} with (force)`).catch(() => {}),
    );
  }

  /** Runs SQL as the database's owner. Production only. */
  sql(text: string, values?: unknown[]) {
    return query(this.env.GATEHOUSE_DATABASE_URL!, text, values);
  }

  async serve({ env = {}, worker = true, processes, bin }: ServeOptions = {}) {
    const flags = [...(worker ? [] : ['--no-worker']), ...(processes ? ['--processes', processes] : [])];
    const program = await this.start(['serve', '--json', ...flags], env, bin);
    return new Server(program, JSON.parse(program.stdout).url, this);
  }

  worker(env: Env = {}) {
    return this.start(['worker', '--json'], env);
  }

  /** Two replicas that run no jobs, behind a load balancer, and a worker. Production only. */
  async serveReplicas() {
    const replica = () => this.serve({ worker: false });
    const [one, other] = await Promise.all([replica(), replica(), this.worker()]);
    const { url, stop } = await startLoadBalancer([one.url, other.url]);
    this.stopLoadBalancer = stop;
    return new Endpoint(url);
  }

  /** A command such as `migrate --rebuild`, with this installation's settings. */
  run(args: string[], env: Env = {}) {
    return gatehouse(args, { env: { ...this.env, ...env } });
  }

  async destroy() {
    this.stopLoadBalancer?.();
    await Promise.all(this.programs.map((program) => program.stop('SIGKILL')));
    await this.drop?.();
  }

  private async start(args: string[], env: Env, bin?: string) {
    const program = startGatehouse(args, { env: { ...this.env, ...env }, bin });
    this.programs.push(program);
    await eventually(() => program.stdout.includes('\n') || !program.running, 110);
    if (!program.running || 'error' in JSON.parse(program.stdout))
      throw new Error(`gatehouse ${args[0]} failed: ${program.stdout}${program.stderr}`);
    return program;
  }
}
