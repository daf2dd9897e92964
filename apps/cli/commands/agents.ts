/** `gatehouse agents`: the inventory. */
import type { Command } from 'commander';
import { allOf, type Client } from '#client';
import { labelWords, rolesOf, type InventoryEntry } from '#contract';
import { connect } from '../connection.js';
import { listCell, present, presentList, type Columns } from '../output.js';

interface Options {
  fleet?: string;
  mine?: true;
  silent?: true;
  silentAfter?: string;
}

const columns: Columns<InventoryEntry> = {
  ID: 'id',
  NAME: ({ name, kind, live_keys }) => (kind === 'workload' ? `${name} (workload, ${live_keys} live)` : name),
  FLEET: 'fleet',
  OWNER: 'owner',
  HOST: 'host',
  VERSION: 'version',
  AGE: ({ created_at }) => `${Math.max(0, Math.floor((Date.now() - Date.parse(created_at)) / 86_400_000))}d`,
  'LAST REQUEST': ({ last_seen, silent }) => `${last_seen ?? 'none'}${silent ? ' (silent)' : ''}`,
  LABELS: ({ labels }) => listCell(labelWords(labels)),
};

/** Somebody who has signed in and may not read the inventory has their own agents. */
async function hasOnlyOwn(client: Client): Promise<boolean> {
  const { key, person } = await client.me();
  return person !== undefined && !rolesOf(key).some((role) => role === 'admin' || role === 'auditor');
}

export function register(agents: Command): void {
  agents
    .command('list', { isDefault: true })
    .description('list the agents, with who owns each and when it last asked')
    .option('--fleet <name>', 'of one fleet')
    .option('--mine', 'only those whose keys you got for yourself')
    .option('--silent', 'only those that have gone silent')
    .option('--silent-after <span>', 'how long without a request that takes (default: 7d)')
    .action(async ({ fleet, mine, silent, silentAfter }: Options) => {
      const client = connect();
      const list = mine || (await hasOnlyOwn(client)) ? client.agents.listOwn : client.agents.list;
      const query = { fleet, silent: silent && ('true' as const), silent_after: silentAfter, limit: 1000 };
      const items = await allOf((after) => list({ ...query, after }));
      presentList(agents, items, columns, silent ? 'No agent has gone silent.' : 'There are no agents.');
    });
  agents
    .command('revoke <id>')
    .description('revoke the key of one of your own agents; an admin uses "keys revoke"')
    .action(async (id: string) => {
      await connect().agents.revokeOwn(id);
      present(agents, { id, revoked: true }, () => `Revoked ${id}.`);
    });
}
