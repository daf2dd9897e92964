/** `gatehouse policy monitored` and `enforce`. */
import type { Command } from 'commander';
import type { MonitoringQuery, NewEnforcement } from '#contract';
import { monitoringText } from '../../audit/monitoring.js';
import { connect } from '../../connection.js';
import { pastTime } from '../../options.js';
import { present } from '../../output.js';
import { fleetOption, refusedAs } from './arguments.js';
import { publicationText } from './publish.js';

export function registerMonitored(policy: Command): void {
  policy
    .command('monitored')
    .description('show what each monitored rule would have stopped, for whom and how often')
    .option('--since, --from <time>', 'a time, a date, or a span back from now such as 12h (default: 7d)', pastTime)
    .option('--until, --to <time>', 'the first moment to leave out', pastTime)
    .option('--fleet <name>', 'of one fleet')
    .action(async ({ from, to, fleet }: MonitoringQuery, command: Command) => {
      present(command, await connect().summary.monitored({ from, to, fleet }), monitoringText);
    });
}

export function registerEnforce(policy: Command): void {
  policy
    .command('enforce')
    .description('publish the policy again, with a monitored rule enforced')
    .argument('[rule]', "the rule's id")
    .option('--layer', 'in place of one rule, end "enforcement: monitor"')
    .addOption(fleetOption())
    .option('-m, --comment <text>', 'why, for the history')
    .action(
      async (
        rule: string | undefined,
        { layer, fleet, comment }: NewEnforcement & { layer?: true },
        command: Command,
      ) => {
        if ((rule === undefined) === (layer === undefined)) throw new Error("Give either a rule's id or --layer.");
        const name = 'the enforced policy';
        present(
          command,
          await connect().policy.enforce({ rule, fleet, comment }).catch(refusedAs(name)),
          (published) =>
            `${publicationText(name)(published)}\n${rule === undefined ? 'The layer' : `The rule ${rule}`} is set to enforce.`,
        );
      },
    );
}
