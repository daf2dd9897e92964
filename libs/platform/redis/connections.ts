/** The connections to Redis. Nothing is stored only there, so a command fails fast instead of waiting for it. */
import { once } from 'node:events';
import { Cluster } from 'ioredis';
import type { RedisUrl } from '#settings';
import type { Logger } from '#telemetry';
import { repeat } from '../concurrency/repeat.js';
import { checkUrl } from './check-url.js';
import { createClient, type RedisClient, type WhileAway } from './clients.js';

/** Milliseconds. Redis counts as refusing for a few probes after a refusal, and is reported again after a quiet minute. */
const probeEvery = 1000;
const refusingFor = 3 * probeEvery;
const quietFor = 60_000;
const refreshSlotsEvery = 5000;

/** One probe may time out only because this process was busy. */
const failedProbesAllowed = 2;

export class RedisConnections {
  readonly client: RedisClient;
  private readonly connections: RedisClient[] = [];
  private readonly timers: NodeJS.Timeout[] = [];
  private refusedAt = -Infinity;
  private failedProbes = 0;
  private isReportedAway = false;

  /** `prefix` comes from the database, so installations can share a Redis. */
  constructor(
    private readonly url: RedisUrl,
    readonly prefix: string,
    private readonly logger: Logger,
  ) {
    this.client = this.connect('fail');
    this.client.on('error', (error: Error) => this.noteAway(error));
    this.client.on('ready', () => this.noteBack());
    this.repeat(probeEvery, () => this.probe());
  }

  get isConnected(): boolean {
    return this.client.status === 'ready';
  }

  /** It is connected, answers, and has not lately refused a command. */
  get isUp(): boolean {
    const answers = this.isConnected && this.failedProbes <= failedProbesAllowed;
    return answers && performance.now() - this.refusedAt > refusingFor;
  }

  /** Waits for the first attempt to connect. Redis may come up later, but one that could never run a job is refused. */
  async open(): Promise<void> {
    const firstAttempt = once(this.client, 'ready', { signal: AbortSignal.timeout(2000) }).catch(() => {});
    const [, silent] = await Promise.all([firstAttempt, checkUrl(this.url)]).catch((error: unknown) => {
      this.close();
      throw error;
    });
    if (this.url.mode !== 'standalone' && Object.keys(silent).length > 0)
      this.logger.warn({ reasons: silent }, 'some servers in GATEHOUSE_REDIS_URL do not answer');
  }

  /** A script's keys must share a slot on a Cluster. Each queue has its own hash tag, so queues spread over the masters. */
  queuePrefix(name: string): string {
    return this.url.mode === 'cluster' ? `${this.prefix}:{${name}}` : this.prefix;
  }

  /** A Cluster has to be scanned one master at a time. */
  async keysMatching(pattern: string): Promise<string[]> {
    const keys: string[] = [];
    for (const node of this.client instanceof Cluster ? this.client.nodes('master') : [this.client])
      for await (const found of node.scanStream({ match: `${this.prefix}:${pattern}`, count: 1000 }))
        keys.push(...found);
    return keys;
  }

  /** Takes the error of any failed command. A run of refusals gives one warning; a lost connection has its own. */
  report(error: unknown): void {
    if (!isRefusal(error)) return this.logger.debug({ err: error }, 'a command to Redis failed');
    if (performance.now() - this.refusedAt > quietFor)
      this.logger.warn({ err: error }, 'Redis refuses commands; verdicts go on, and jobs wait for it');
    this.refusedAt = performance.now();
  }

  connect(whileAway: WhileAway): RedisClient {
    const connection = createClient(this.url, whileAway);
    connection.on('error', () => {});
    this.connections.push(connection);
    if (connection instanceof Cluster) this.repeat(refreshSlotsEvery, () => refreshSlots(connection));
    return connection;
  }

  /** Runs `task` at each interval until the close. */
  repeat(interval: number, task: () => Promise<unknown>): void {
    this.timers.push(repeat(interval, task, (error) => this.report(error)));
  }

  close(): void {
    for (const timer of this.timers) clearInterval(timer);
    for (const connection of this.connections) connection.disconnect();
  }

  /** A Redis that is full or read-only still answers a ping, and a Cluster that lacks a master stays connected. */
  private async probe(): Promise<void> {
    try {
      await this.client.set(`${this.prefix}:probe`, '1', 'EX', 60);
      this.noteBack();
    } catch (error) {
      if (isRefusal(error)) throw error;
      if (++this.failedProbes > failedProbesAllowed && error instanceof Error) this.noteAway(error);
    }
  }

  private noteAway({ message, lastNodeError }: Error & { lastNodeError?: Error | null }): void {
    const reason = lastNodeError?.message ?? message;
    if (!this.isReportedAway)
      this.logger.warn({ reason }, 'Redis cannot be reached; verdicts go on, and jobs wait for it');
    this.isReportedAway = true;
  }

  private noteBack(): void {
    if (this.isReportedAway) this.logger.info('Redis is back');
    this.isReportedAway = false;
    this.failedProbes = 0;
  }
}

const isRefusal = (error: unknown) => error instanceof Error && error.name === 'ReplyError';

/** If no known node answers, as when all have new addresses, it starts again from the URL's. ioredis alone would not. */
async function refreshSlots(cluster: Cluster): Promise<void> {
  if (cluster.status !== 'ready') return;
  const error = await new Promise((resolve) => cluster.refreshSlotsCache(resolve));
  if (error && cluster.status === 'ready') cluster.disconnect(true);
}
