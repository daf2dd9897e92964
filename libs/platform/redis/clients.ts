/** Makes the ioredis client for each form of the URL. */
import { Cluster, Redis, type ClusterOptions, type RedisOptions } from 'ioredis';
import type { RedisUrl } from '#settings';

export type RedisClient = Redis | Cluster;

/** What a command does while Redis is away. */
export type WhileAway = 'fail' | 'wait';

const profiles = {
  fail: {
    node: { enableOfflineQueue: false, commandTimeout: 500, socketTimeout: 5000, maxRetriesPerRequest: 0 },
    cluster: { enableOfflineQueue: false, maxRedirections: 5 },
  },
  wait: {
    // BullMQ's workers block for up to 10 seconds, so only a longer silence means that the server hangs.
    node: { socketTimeout: 12_000, maxRetriesPerRequest: null },
    // A worker whose first command fails never starts, so retries must outlast any failover.
    cluster: {
      maxRedirections: Infinity,
      retryDelayOnFailover: 500,
      retryDelayOnClusterDown: 500,
      retryDelayOnMoved: 50,
    },
  },
} satisfies Record<WhileAway, { node: RedisOptions; cluster: ClusterOptions }>;

/** Milliseconds before the next Sentinel, or the next node of a Cluster, is asked where the masters are. */
export const discoveryTimeout = 2000;

const retryDelay = (attempt: number) => Math.min(attempt * 100, 1000);

export function createClient(url: RedisUrl, whileAway: WhileAway): RedisClient {
  const { node, cluster } = profiles[whileAway];
  const single = {
    ...node,
    retryStrategy: retryDelay,
    // A demoted master keeps its connections. Connecting again asks Sentinel, or DNS, for the new one.
    reconnectOnError: ({ message }: Error) => message.includes('READONLY'),
  };
  if (url.mode === 'standalone') return new Redis(url.href, single);

  const tls = url.tls ? {} : undefined;
  // ioredis adds to the list, and to its items.
  const addresses = structuredClone(url.addresses);
  if (url.mode === 'cluster') {
    return new Cluster(addresses, {
      ...cluster,
      clusterRetryStrategy: retryDelay,
      slotsRefreshTimeout: discoveryTimeout,
      // Left to each socket, one name that does not resolve stops no other, and certificates are checked against names.
      dnsLookup: (host, resolved) => resolved(null, host),
      redisOptions: { ...node, ...url.credentials, tls },
    });
  }
  return new Redis({
    ...single,
    ...url.credentials,
    name: url.name,
    db: url.db,
    tls,
    enableTLSForSentinelMode: url.tls,
    sentinels: addresses,
    sentinelTLS: tls,
    sentinelUsername: url.sentinelCredentials.username,
    sentinelPassword: url.sentinelCredentials.password,
    sentinelCommandTimeout: discoveryTimeout,
    sentinelRetryStrategy: retryDelay,
    // Leaves the old master as soon as a Sentinel announces the new one.
    failoverDetector: true,
    sentinelReconnectStrategy: () => 5000,
  });
}
