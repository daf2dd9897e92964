/** `gatehouse fleets`. */
import type { Command } from 'commander';
import { connect } from '../connection.js';
import { present, table } from '../output.js';

export function register(fleets: Command): void {
  fleets
    .command('list', { isDefault: true })
    .description('list the fleets')
    .action(async () => {
      present(fleets, await connect().fleets.list(), ({ items }) =>
        table(
          items,
          {
            NAME: ({ name }) => name,
            STATE: ({ frozen }) => (frozen ? 'frozen' : 'active'),
            CREATED: ({ created_at }) => created_at,
            'FROZEN BY': ({ freeze }) => freeze?.frozen_by ?? null,
            REASON: ({ freeze }) => freeze?.reason ?? null,
          },
          'There are no fleets.',
        ),
      );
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
