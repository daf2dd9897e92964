/** A client for the configured server. */
import { createClient, type Client, type ClientOptions } from '#client/node';
import { configuredServer } from './profile.js';

export function connect(as: 'person' | 'agent' = 'person', options: Partial<ClientOptions> = {}): Client {
  const server = configuredServer(as);
  // An agent may read this, and is not told how to choose its own server.
  const remedy = (variables: string) =>
    as === 'agent' ? 'A person must run "gatehouse login".' : `Run "gatehouse login", or set ${variables}.`;
  if (!server) throw new Error(`No server is configured. ${remedy('GATEHOUSE_URL and GATEHOUSE_KEY')}`);
  if (!server.key) throw new Error(`There is no key for ${server.url}. ${remedy('GATEHOUSE_KEY')}`);
  return createClient({ ...server, ...options });
}
