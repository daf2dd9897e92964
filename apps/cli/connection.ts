/** A client for the configured server. */
import { join } from 'node:path';
import { createClient, type NodeClient, type ClientOptions } from '#client/node';
import { syncDetached } from './detached-sync.js';
import { configFolder, configuredServer, defaultUrl } from './profile.js';
import { version } from './version.js';
import { workloadKeyFile } from './workload-key-file.js';

/** The inventory reads the host and the version from it. */
export const userAgentFor = (host: string): string => `gatehouse/${version} (${host})`;

export function connect(as: 'person' | 'agent' = 'person', options: Partial<ClientOptions> = {}): NodeClient {
  const server = configuredServer(as);
  // An agent may read this, and is not told how to choose its own server.
  const remedy = (variables: string) =>
    as === 'agent' ? 'A person must run "gatehouse login".' : `Run "gatehouse login", or set ${variables}.`;
  if (!server) throw new Error(`No server is configured. ${remedy('GATEHOUSE_URL and GATEHOUSE_KEY')}`);
  const { url, key, tenant, pinned } = server;
  if (!key && !tenant && (process.env.GATEHOUSE_TOKEN || process.env.GATEHOUSE_TOKEN_FILE))
    throw new Error("A workload's token is set, but not GATEHOUSE_TENANT. Set that to the tenant's id.");
  if (!key && !tenant) throw new Error(`There is no key for ${url}. ${remedy('GATEHOUSE_KEY')}`);
  const workload = tenant === undefined ? undefined : { tenant, store: workloadKeyFile(url, tenant) };
  // Its user can write the folder, so a pinned hook must not learn the signer from there.
  const offline = as === 'agent' &&
    (!pinned || pinned.signingKey !== undefined) && {
      folder: join(configFolder(), 'offline'),
      signingKey: pinned?.signingKey,
      syncElsewhere: syncDetached,
    };
  return createClient({ url, key, workload, offline, userAgent: userAgentFor('cli'), ...options });
}

export function asOperator(): NodeClient {
  const key = process.env.GATEHOUSE_OPERATOR_KEY?.trim();
  return key ? createClient({ url: configuredServer()?.url ?? defaultUrl, key }) : connect();
}
