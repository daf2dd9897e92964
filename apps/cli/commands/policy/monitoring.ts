/** `gatehouse policy monitored` and `enforce`. */
import { Option, type Command } from 'commander';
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

interface EnforceOptions extends Pick<NewEnforcement, 'fleet' | 'comment'> {
  layer?: true;
  ruleset?: '2';
}

export function registerEnforce(policy: Command): void {
  policy
    .command('enforce')
    .description('publish the policy again, with a monitored rule or a ruleset enforced')
    .argument('[rule]', "the rule's id")
    .option('--layer', 'in place of one rule, end "enforcement: monitor"')
    .addOption(new Option('--ruleset <number>', 'in place of one rule, switch to this ruleset').choices(['2']))
    .addOption(fleetOption())
    .option('-m, --comment <text>', 'why, for the history')
    .action(async (rule: string | undefined, { layer, ruleset, fleet, comment }: EnforceOptions, command: Command) => {
      if ([rule, layer, ruleset].filter((each) => each !== undefined).length !== 1)
        throw new Error("Give one of a rule's id, --layer and --ruleset.");
      const name = 'the enforced policy';
      const outcome = ruleset
        ? `The layer is on ruleset ${ruleset}.`
        : `${rule === undefined ? 'The layer' : `The rule ${rule}`} is set to enforce.`;
      present(
        command,
        await connect()
          .policy.enforce({ rule, ruleset: ruleset && 2, fleet, comment })
          .catch(refusedAs(name)),
        (published) => `${publicationText(name)(published)}\n${outcome}`,
      );
    });
}
