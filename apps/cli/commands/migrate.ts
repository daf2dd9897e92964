/** `gatehouse migrate`: what every start does, on its own; and the rebuilding of projections. */
import type { Command } from 'commander';
import { Settings } from '#settings';
import { rebuildProjections } from '#worker';
import { withService } from '../lifetime.js';
import { present } from '../output.js';

export function register(command: Command): void {
  command
    .option('--rebuild', 'also make every projection again from the log')
    .action(async ({ rebuild }: { rebuild?: boolean }) => {
      const result = await withService('gatehouse-migrate', new Settings(process.env), async (service) => ({
        applied: service.store.migrated,
        rebuilt: rebuild ? await rebuildProjections(service) : undefined,
      }));
      present(command, result, ({ applied, rebuilt }) => {
        const schema = applied.length > 0 ? `Applied ${applied.join(', ')}.` : 'The schema is up to date.';
        return rebuilt
          ? `${schema}\nRebuilt the projections of ${rebuilt.tenants} tenant(s) from ${rebuilt.events} event(s).`
          : schema;
      });
    });
}
