/** The connections to Redis. It holds no truth, so a command fails fast instead of waiting for it. */
import { once } from 'node:events';
import { Redis, type RedisOptions } from 'ioredis';
import type { Logger } from '#telemetry';

export class RedisLink {
  readonly client: Redis;
  private readonly connections: Redis[] = [];
  private patientClient: Redis | undefined;

  /** `prefix` comes from the database, so installations can share a Redis. */
  constructor(
    private readonly url: string,
    readonly prefix: string,
    logger: Logger,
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

  get isUp(): boolean {
    return this.client.status === 'ready';
  }

  /** Waits for the first attempt to connect, however it ends. */
  async settled(): Promise<void> {
    await once(this.client, 'ready', { signal: AbortSignal.timeout(2000) }).catch(() => {});
  }

  /** For BullMQ's workers, which must outwait an outage. */
  patient(): Redis {
    return (this.patientClient ??= this.connect({ maxRetriesPerRequest: null }));
  }

  connect(options: RedisOptions): Redis {
    const connection = new Redis(this.url, { retryStrategy: (attempt) => Math.min(attempt * 100, 1000), ...options });
    connection.on('error', () => {});
    this.connections.push(connection);
    return connection;
  }

  close(): void {
    for (const connection of this.connections) connection.disconnect();
  }
}
