/** `gatehouse approvals suggest`, with Hermes' flags, defaults and exit codes. */
import { Option, type Command } from 'commander';
import { numberWhere } from '../../options.js';
import type { SuggestOptions } from './suggestions/source.js';

const integer = (least: number) =>
  numberWhere(
    (value, text) => /^[+-]?\d{1,9}$/.test(text.trim()) && value >= least,
    `a whole number${Number.isFinite(least) ? `, ${least} or more` : ''}`,
  );

export function register(command: Command): void {
  command
    .option('--days <n>', 'how far back to count approvals; 0 for all history', integer(-Infinity), 90)
    .option('--min-count <n>', 'the fewest approvals that make a suggestion', integer(0), 2)
    .option('--limit <n>', 'the most suggestions to show', integer(1), 20)
    .option('--fleet <name>', "only those for this fleet's layer")
    .option('--db [file]', 'mine a Hermes session database, with no server (default: state.db of the active profile)')
    .option('--policy <file>', 'with --db: the policy to judge by, which --apply adds to')
    .option('--apply <numbers>', 'add these to the allowlist, by their numbers in the list last shown, as in 1,3')
    .addOption(new Option('--dismiss <numbers>', 'never suggest these again').conflicts('apply'))
    .action(async (options: SuggestOptions) => {
      const { suggest } = await import('./suggestions/index.js');
      await suggest(command, options);
    });
}
