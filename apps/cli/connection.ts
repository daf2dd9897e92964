/** A client for the configured server. */
import { createClient, type Client, type ClientOptions } from '#client/node';
import { configuredServer } from './profile.js';

export function connect(as: 'person' | 'agent' = 'person', options: Partial<ClientOptions> = {}): Client {
  const server = configuredServer(as);
  if (!server)
    throw new Error('No server is configured. Run "gatehouse login", or set GATEHOUSE_URL and GATEHOUSE_KEY.');
  if (!server.key) throw new Error(`There is no key for ${server.url}. Run "gatehouse login", or set GATEHOUSE_KEY.`);
  return createClient({ ...server, ...options });
}
