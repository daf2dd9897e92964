/** `gatehouse fleets`. */
import type { Command } from 'commander';
import type { Fleet } from '#contract';
import { connect } from '../connection.js';
import { present, presentList, type Columns } from '../output.js';

const columns: Columns<Fleet> = {
  NAME: 'name',
  STATE: ({ frozen }) => (frozen ? 'frozen' : 'active'),
  CREATED: 'created_at',
  'FROZEN BY': ({ freeze }) => freeze?.frozen_by,
  REASON: ({ freeze }) => freeze?.reason,
};

export function register(fleets: Command): void {
  fleets
    .command('list', { isDefault: true })
    .description('list the fleets')
    .action(async () => {
      presentList(fleets, (await connect().fleets.list()).items, columns, 'There are no fleets.');
    });
  fleets
    .command('create <name>')
    .description('create a fleet')
    .action(async (name: string) => {
      present(fleets, await connect().fleets.create(name), () => `Created the fleet ${name}.`);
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
}
