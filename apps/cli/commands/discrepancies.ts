/** `gatehouse discrepancies`: what ran otherwise than it was allowed to. */
import { Option, type Command } from 'commander';
import { DiscrepancyKind, type DiscrepancyQuery } from '#contract';
import { followOption, limitOption, list, withScope } from '../audit/listing.js';
import { discrepancyLine } from '../audit/log-lines.js';
import { connect } from '../connection.js';
import { present } from '../output.js';

export function register(discrepancies: Command): void {
  const listing = withScope(discrepancies.command('list', { isDefault: true }))
    .description('list the newest discrepancies')
    .addOption(new Option('--kind <kind>', 'of one kind').choices(DiscrepancyKind.options))
    .option('--session <name>', 'of one session')
    .option('--key <name>', 'reported with this key, by its name or id')
    .addOption(limitOption())
    .addOption(followOption())
    .action(({ from, to, fleet, kind, session, key }: DiscrepancyQuery) => {
      const client = connect();
      const filter = { from, to, fleet, kind, session, key };
      return list(listing, client, (paging) => client.discrepancies.list({ ...filter, ...paging }), discrepancyLine);
    });
  discrepancies
    .command('erase <id>')
    .description('erase the record of a call that ran unasked, as for a secret that masking missed')
    .action(async (id: string) => {
      await connect().discrepancies.erase(id);
      present(discrepancies, { id, erased: true }, () => 'The discrepancy is erased, with any export that held it.');
    });
}
