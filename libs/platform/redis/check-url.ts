/** Asks the servers in `GATEHOUSE_REDIS_URL` whether they are what it says. ioredis would only keep retrying. */
import { Redis } from 'ioredis';
import { redisUrlForms, type RedisUrl } from '#settings';
import { discoveryTimeout } from './clients.js';

const kinds = { standalone: 'a standalone Redis', sentinel: 'a Sentinel', cluster: 'a node of a Redis Cluster' };

/**
 * Throws if some server answers and none that answers is right. One that does not answer may be right later.
 * Returns those, each with its reason.
 */
export async function checkUrl(url: RedisUrl): Promise<Record<string, string>> {
  const faults: (string | undefined)[] = [];
  const silent: Record<string, string> = {};
  async function ask(server: Redis) {
    // The event has the cause, such as a bad certificate. The command fails only with "Connection is closed".
    let cause: Error | undefined;
    server.on('error', (error) => (cause ??= error));
    await findFault(server, url).then(
      (fault) => faults.push(fault),
      (error: unknown) => (silent[addressOf(server)] = String(cause ?? error)),
    );
    if (server.status !== 'end') server.disconnect();
  }
  await Promise.all(connectToEach(url).map(ask));
  if (faults.length > 0 && faults.every(Boolean)) throw new Error(`GATEHOUSE_REDIS_URL: ${faults[0]}`);
  return silent;
}

const addressOf = ({ options: { host = '', port } }: Redis) => `${host.includes(':') ? `[${host}]` : host}:${port}`;

function connectToEach(url: RedisUrl): Redis[] {
  const once = { retryStrategy: null, enableReadyCheck: false, commandTimeout: discoveryTimeout };
  if (url.mode === 'standalone') return [new Redis(url.href, once)];
  const credentials = url.mode === 'sentinel' ? url.sentinelCredentials : url.credentials;
  return url.addresses.map(
    (address) => new Redis({ ...once, ...address, ...credentials, tls: url.tls ? {} : undefined }),
  );
}

async function findFault(server: Redis, url: RedisUrl): Promise<string | undefined> {
  const address = addressOf(server);
  const info = await server.info('server');
  const mode = (['sentinel', 'cluster'] as const).find((each) => info.includes(`_mode:${each}`)) ?? 'standalone';
  if (mode !== url.mode)
    return `${address} is ${kinds[mode]}, so no job would run. Write the URL as ${redisUrlForms[mode]}.`;
  if (url.mode !== 'sentinel' || (await server.call('sentinel', 'get-master-addr-by-name', url.name))) return undefined;

  const known = (await server.info('sentinel')).match(/(?<=^master\d+:name=)[^,]+/gm) ?? ['none'];
  return `the Sentinel at ${address} knows no master named "${url.name}". It knows: ${known.join(', ')}.`;
}
