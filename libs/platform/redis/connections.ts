/** The connections to Redis. Nothing is stored only there, so a command fails fast instead of waiting for it. */
import { once } from 'node:events';
import { Redis, type RedisOptions } from 'ioredis';
import type { Logger } from '#telemetry';

/** Milliseconds. Redis counts as refusing for a few probes after a refusal, and is reported again after a quiet minute. */
const probeEvery = 1000;
const refusingFor = 3 * probeEvery;
const quietFor = 60_000;

export class RedisConnections {
  readonly client: Redis;
  private readonly connections: Redis[] = [];
  private refusedAt = -Infinity;
  /** A Redis that is full or read-only still answers a ping, so only a write shows it. */
  private readonly probe = setInterval(() => {
    this.client.set(`${this.prefix}:probe`, '1', 'EX', 60).catch((error: unknown) => this.report(error));
  }, probeEvery).unref();

  /** `prefix` comes from the database, so installations can share a Redis. */
  constructor(
    private readonly url: string,
    readonly prefix: string,
    private readonly logger: Logger,
  ) {
    this.client = this.connect({
      enableOfflineQueue: false,
      commandTimeout: 500,
      socketTimeout: 5000,
      maxRetriesPerRequest: 0,
    });
    let reported = false;
    this.client.on('error', (error) => {
      if (!reported)
        logger.warn({ reason: error.message }, 'Redis cannot be reached; verdicts go on, and jobs wait for it');
      reported = true;
    });
    this.client.on('ready', () => {
      if (reported) logger.info('Redis is back');
      reported = false;
    });
  }

  get isConnected(): boolean {
    return this.client.status === 'ready';
  }

  /** It is connected, and has not lately refused a command. */
  get isUp(): boolean {
    return this.isConnected && performance.now() - this.refusedAt > refusingFor;
  }

  /** Waits for the first attempt to connect. Redis may come up later, but one that could never run a job is refused. */
  async open(): Promise<void> {
    await once(this.client, 'ready', { signal: AbortSignal.timeout(2000) }).catch(() => {});
    const info = await this.client.info('server').catch(() => '');
    const mode = /^(?:redis|server)_mode:(cluster|sentinel)/m.exec(info)?.[1];
    if (!mode) return;
    this.close();
    throw new Error(
      `GATEHOUSE_REDIS_URL names a Redis in ${mode} mode, which is not supported: no job would run. Give the address of a standalone Redis.`,
    );
  }

  /** Takes the error of any failed command. A run of refusals gives one warning; a lost connection has its own. */
  report(error: unknown): void {
    if (!(error instanceof Error && error.name === 'ReplyError'))
      return this.logger.debug({ err: error }, 'a command to Redis failed');
    if (performance.now() - this.refusedAt > quietFor)
      this.logger.warn({ err: error }, 'Redis refuses commands; verdicts go on, and jobs wait for it');
    this.refusedAt = performance.now();
  }

  connect(options: RedisOptions): Redis {
    const connection = new Redis(this.url, { retryStrategy: (attempt) => Math.min(attempt * 100, 1000), ...options });
    connection.on('error', () => {});
    this.connections.push(connection);
    return connection;
  }

  close(): void {
    clearInterval(this.probe);
    for (const connection of this.connections) connection.disconnect();
  }
}
