/** The client of an adapter that was given none. */
import { createClient, type Client } from '#client/node';

const variable = (name: string): string | undefined => process.env[name]?.trim() || undefined;

/** An adapter may be made for each request, and a workload should not exchange its token each time. */
const clients = new Map<string, Client>();

export function clientFromEnvironment(sdk: string): Client {
  const [url, key, tenant] = ['GATEHOUSE_URL', 'GATEHOUSE_KEY', 'GATEHOUSE_TENANT'].map(variable);
  if (!url) throw new Error('Gatehouse has no server. Set GATEHOUSE_URL, or pass the option "client".');
  if (!key && !tenant)
    throw new Error(`There is no key for ${url}. Set GATEHOUSE_KEY, or for a workload GATEHOUSE_TENANT.`);
  const settings = { url, key, workload: tenant ? { tenant } : undefined, userAgent: `gatehouse (${sdk})` };
  const id = JSON.stringify(settings);
  const client = clients.get(id) ?? createClient(settings);
  clients.set(id, client);
  return client;
}
