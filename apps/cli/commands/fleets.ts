/** `gatehouse fleets`. */
import type { Command } from 'commander';
import { labelWords, readLabels, type Fleet } from '#contract';
import { confirmByName } from '../confirmation.js';
import { connect } from '../connection.js';
import { repeated } from '../options.js';
import { listCell, present, presentList, type Columns } from '../output.js';

const columns: Columns<Fleet> = {
  NAME: 'name',
  STATE: ({ frozen, closed_at }) => (closed_at ? 'closed' : frozen ? 'frozen' : 'active'),
  CREATED: 'created_at',
  'FROZEN BY': ({ freeze }) => freeze?.frozen_by,
  REASON: ({ freeze }) => freeze?.reason,
  LABELS: ({ labels }) => listCell(labelWords(labels)),
};

async function relabel(name: string, words: string[], removed: string[]): Promise<Fleet> {
  if (words.length + removed.length === 0) throw new Error('Give a label as NAME=VALUE, or --remove NAME.');
  const added = readLabels(words);
  const client = connect();
  const labels = (await client.fleets.list()).items.find((fleet) => fleet.name === name)?.labels;
  const unknown = labels && removed.find((label) => !Object.hasOwn(labels, label));
  if (unknown) throw new Error(`The fleet ${name} has no label "${unknown}".`);
  const kept = Object.entries(labels ?? {}).filter(([label]) => !removed.includes(label));
  return client.fleets.label(name, { ...Object.fromEntries(kept), ...added });
}

export function register(fleets: Command): void {
  fleets
    .command('list', { isDefault: true })
    .description('list the fleets')
    .option('--all', 'also the closed ones')
    .action(async ({ all }: { all?: boolean }) => {
      const { items } = await connect().fleets[all ? 'listAll' : 'list']();
      presentList(fleets, items, columns, 'There are no fleets.');
    });
  fleets
    .command('create <name>')
    .description('create a fleet')
    .action(async (name: string) => {
      present(fleets, await connect().fleets.create(name), () => `Created the fleet ${name}.`);
    });
  fleets
    .command('label <name> [labels...]')
    .description("set labels, each as NAME=VALUE, and keep the others; they win over its keys' labels")
    .option('--remove <label>', 'take this label off; repeat it for more', repeated)
    .action(async (name: string, words: string[], { remove = [] }: { remove?: string[] }) => {
      present(fleets, await relabel(name, words, remove), ({ labels }) => {
        const all = labelWords(labels).join(', ');
        return all ? `The labels of ${name} are now ${all}.` : `${name} has no labels.`;
      });
    });
  fleets
    .command('freeze <name>')
    .description('deny everything that it asks, and its pending approvals')
    .option('--reason <text>', 'for the log and the approvers')
    .action(async (name: string, { reason }: { reason?: string }) => {
      present(
        fleets,
        await connect().fleets.freeze(name, reason),
        () => `${name} is frozen: every request of its agents is denied.`,
      );
    });
  fleets
    .command('unfreeze <name>')
    .description('lift a freeze')
    .action(async (name: string) => {
      present(fleets, await connect().fleets.unfreeze(name), () => `${name} is active.`);
    });
  fleets
    .command('close <name>')
    .description('end its keys, approvals, grants and channels for good, and keep its history')
    .option('--yes', 'without asking for its name')
    .action(async (name: string, { yes }: { yes?: boolean }) => {
      const client = connect();
      if (!yes) await confirmByName(name, `This ends every key of the fleet ${name}, and cannot be undone.`);
      await client.fleets.close(name);
      present(fleets, { name, closed: true }, () => `${name} is closed. Its history stays in the log.`);
    });
}
