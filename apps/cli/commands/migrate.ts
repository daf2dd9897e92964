/** `gatehouse migrate`: what every start does, on its own; the rebuilding of projections; and the moves to Postgres and to Citus. */
import { Option, type Command } from 'commander';
import { grantServiceRole } from '#platform';
import { Settings } from '#settings';
import { rebuildProjections } from '#worker';
import { present } from '../output.js';
import { withService } from '../server-process.js';
import { exitOnSignal } from '../stop-signal.js';
import { describeDistribution, distributeTables } from './migrate/distribute.js';
import { moveEmbedded } from './migrate/from-embedded.js';

interface Options {
  readonly rebuild?: boolean;
  readonly tenant?: string[];
  readonly fromEmbedded?: string;
  readonly distribute?: boolean;
  readonly serviceRole?: string;
}

export function register(command: Command): void {
  command
    .option('--rebuild', 'also make every projection again from the log')
    .option('--tenant <id...>', 'with --rebuild: only these tenants')
    .option('--service-role <role>', 'also let this role, which does not own the schema, run the API and the workers')
    .option('--distribute', 'also shard the tables by tenant over the workers of a Citus cluster')
    .addOption(
      new Option(
        '--from-embedded <folder>',
        'copy a stopped embedded store, with its keys and logs, into an empty Postgres database',
      ).conflicts(['rebuild', 'tenant', 'serviceRole', 'distribute']),
    )
    .action(async ({ rebuild, tenant, fromEmbedded, serviceRole, distribute }: Options) => {
      exitOnSignal();
      if (fromEmbedded !== undefined) return moveEmbedded(command, fromEmbedded);
      if (tenant && !rebuild) throw new Error('--tenant goes with --rebuild; the schema is one for all tenants.');
      const only = tenant?.map((id) => id.trim().toLowerCase());
      const settings = new Settings(process.env);
      const sharded = distribute ? await distributeTables(settings) : undefined;
      const result = await withService('gatehouse-migrate', settings, async (service) => {
        const { database, migrated } = service.store;
        if (serviceRole !== undefined) await grantServiceRole(database, serviceRole);
        return {
          applied: migrated,
          ...sharded,
          rebuilt: rebuild ? await rebuildProjections(service, only) : undefined,
        };
      });
      present(command, result, ({ applied, distributed, rebuilt }) =>
        [
          applied.length > 0 ? `Applied ${applied.join(', ')}.` : 'The schema is up to date.',
          distributed && describeDistribution(distributed),
          rebuilt &&
            `Rebuilt the projections of ${rebuilt.tenants} tenant(s) from ${rebuilt.events} event(s). No tenant waited more than ${rebuilt.longest_lock_ms} ms.`,
        ]
          .filter(Boolean)
          .join('\n'),
      );
    });
}
