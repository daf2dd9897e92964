/** Opens what a process stands on: Postgres and Redis, or their embedded stand-ins. */
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Settings } from '#settings';
import type { Logger } from '#telemetry';
import type { Connector } from './database/connector.js';
import { Database } from './database/database.js';
import type { Failover } from './database/postgres.js';
import { distribute } from './database/migrations/distribute.js';
import type { JobQueue } from './jobs/job.js';
import { LocalQueue } from './jobs/local-queue.js';
import { migrate } from './database/migrations/migrate.js';
import { SharedCache } from './redis/shared-cache.js';
import type { RedisConnections } from './redis/connections.js';
import { PubSub } from './redis/pub-sub.js';
import { KeyRotation } from './secrets/key-rotation.js';

export class Store {
  readonly pubSub: PubSub;
  readonly cache: SharedCache;

  private constructor(
    readonly database: Database,
    /** The migrations that opening it applied. */
    readonly migrated: readonly string[],
    readonly rotation: KeyRotation,
    readonly queue: JobQueue,
    readonly redis?: RedisConnections,
    readonly failover?: Failover,
  ) {
    this.pubSub = new PubSub(redis);
    this.cache = new SharedCache(rotation.vault, redis);
  }

  static async open(settings: Settings, logger: Logger): Promise<Store> {
    const connector = await connect(settings, logger);
    const database = new Database(connector);
    try {
      const migrated = await migrate(database);
      await database.detectCitus();
      const rotation = await KeyRotation.open(database, logger, ...(await secretsOf(settings)));
      if (!settings.servers) return new Store(database, migrated, rotation, new LocalQueue(settings.dataDir));

      if (!settings.secretKey)
        logger.warn(
          'GATEHOUSE_SECRET_KEY is not set, so a copy of the database holds the key to its own encrypted tokens',
        );
      const [{ RedisConnections }, { BullQueue }] = await Promise.all([
        import('./redis/connections.js'),
        import('./jobs/bull-queue.js'),
      ]);
      const redis = new RedisConnections(
        settings.servers.redisUrl,
        `gatehouse:${rotation.vault.stableHash('redis', '', '').slice(0, 12)}`,
        logger,
      );
      await redis.open();
      rotation.follow();
      return new Store(database, migrated, rotation, new BullQueue(redis), redis, connector.failover);
    } catch (error) {
      await database.close();
      throw error;
    }
  }

  async close(): Promise<void> {
    await this.queue.close();
    this.rotation.close();
    this.redis?.close();
    await this.database.close();
  }
}

/** `gatehouse migrate --distribute`. It uses one connection, so that any other is another process's. */
export async function distributeStore(settings: Settings, logger: Logger) {
  const { servers } = settings;
  if (!servers) throw new Error('--distribute needs Citus: set GATEHOUSE_DATABASE_URL to its coordinator.');
  const database = new Database(await connect(settings, logger));
  try {
    const applied = await migrate(database);
    await database.detectCitus();
    return { applied, distributed: await distribute(database) };
  } finally {
    await database.close();
  }
}

/** Each mode loads only its own driver. */
export async function connect(
  { servers, dataDir }: Settings,
  logger: Logger,
): Promise<Connector & { failover?: Failover }> {
  if (!servers) return (await import('./database/embedded.js')).openEmbedded(dataDir);
  return (await import('./database/postgres.js')).connectPostgres(servers.databaseUrl, servers.poolSize, logger);
}

/** The current secret and the one before. The embedded store keeps one of its own in a file, until the operator sets one. */
async function secretsOf({
  servers,
  dataDir,
  secretKey,
  previousSecretKey,
}: Settings): Promise<[string | undefined, string | undefined]> {
  if (servers) return [secretKey, previousSecretKey];
  const file = join(dataDir, 'secret.key');
  if (!existsSync(file)) {
    await writeFile(`${file}.new`, randomBytes(32).toString('hex'), { mode: 0o600 });
    await rename(`${file}.new`, file);
  }
  const own = (await readFile(file, 'utf8')).trim();
  return [secretKey ?? own, previousSecretKey ?? own];
}
