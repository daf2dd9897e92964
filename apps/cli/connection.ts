/** A client for the configured server. */
import { createClient, type Client } from '#client';
import { configuredServer } from './profile.js';

export function connect(as: 'person' | 'agent' = 'person'): Client {
  const server = configuredServer(as);
  if (!server) throw new Error('No server is configured. Run "gatehouse login", or set GATEHOUSE_URL and GATEHOUSE_KEY.');
  if (!server.key) throw new Error(`There is no key for ${server.url}. Run "gatehouse login", or set GATEHOUSE_KEY.`);
  return createClient(server);
}
