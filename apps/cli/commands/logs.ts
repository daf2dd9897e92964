/** `gatehouse logs`: searching and following the log, and what can be said of it as a whole. */
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Client } from '#client';
import { DecisionQuery, Verdict } from '#contract';
import { decisionLine, eventLine, storyText } from '../audit/log-lines.js';
import { chainText, summaryText, unusedText } from '../audit/reports.js';
import { follow, newest, type Reader } from '../audit/tail.js';
import { waitFor } from '../audit/waiting.js';
import { connect } from '../connection.js';
import { present } from '../output.js';
import { pastTime } from '../times.js';

interface LogsOptions extends Omit<DecisionQuery, 'after' | 'order'> {
  events?: boolean;
  type?: string;
  follow?: boolean;
}

function count(text: string): number {
  if (!/^\d{1,6}$/.test(text))
    throw new InvalidArgumentError('Expected a whole number below a million; for more, use "gatehouse export".');
  return Number(text);
}

const ofDecisions = (flags: string, description: string) =>
  new Option(flags, description).conflicts(['events', 'type']);

async function list<Item extends { seq: number }>(
  logs: Command,
  client: Client,
  read: Reader<Item>,
  line: (item: Item) => string,
): Promise<void> {
  const options = logs.opts<LogsOptions>();
  if (options.follow) return follow(client, read, options.limit, (item) => present(logs, item, line));
  present(
    logs,
    await newest(read, options.limit),
    ({ items }) => items.map(line).join('\n') || 'Nothing in the log matches.',
  );
}

const scopeOptions = ['from', 'to', 'fleet'];

/** A subcommand's options are read by `logs`, which would otherwise accept a filter and ignore it. */
const accepting = (logs: Command, names: readonly string[]) => (subcommand: Command) => {
  const given = logs.options.filter((option) => logs.getOptionValueSource(option.attributeName()) === 'cli');
  const stray = given.find((option) => ![...names, 'json'].includes(option.attributeName()));
  if (stray) throw new Error(`"logs ${subcommand.name()}" does not take ${stray.long}.`);
};

export function register(logs: Command): void {
  const subcommand = (name: string, options: readonly string[] = []) =>
    logs.command(name).hook('preAction', accepting(logs, options));
  const scope = () => {
    const { from, to, fleet } = logs.opts<LogsOptions>();
    return { from, to, fleet };
  };
  logs
    .option('--since, --from <time>', 'a time, a date, or a span back from now such as 12h', pastTime)
    .option('--until, --to <time>', 'the first moment to leave out', pastTime)
    .option('--fleet <name>', 'of one fleet')
    .addOption(ofDecisions('--agent <name>', 'of one agent'))
    .addOption(ofDecisions('--verdict <verdict>', 'with this verdict').choices(Verdict.options))
    .addOption(ofDecisions('--rule <id>', 'decided by this rule, or by a family such as "git.*"'))
    .addOption(
      ofDecisions('--kind <kind>', 'of this kind of action').choices(DecisionQuery.shape.kind.unwrap().options),
    )
    .addOption(ofDecisions('--grep, --text <text>', 'whose action holds this text, in any letter case'))
    .option('--events', 'show every event, not only decisions')
    .option('--type <type>', 'show the events of a type or a family, such as key.issued or policy')
    .option('-n, --limit <count>', 'how many of the newest to show', count, 50)
    .addOption(new Option('-f, --follow', 'go on showing new ones; with --json, one a line').conflicts('to'))
    .action(() => {
      const client = connect();
      const { events, type, agent, verdict, rule, kind, text } = logs.opts<LogsOptions>();
      if (events || type)
        return list(logs, client, (paging) => client.events.list({ ...scope(), type, ...paging }), eventLine);
      return list(
        logs,
        client,
        (paging) => client.decisions.search({ ...scope(), agent, verdict, rule, kind, text, ...paging }),
        decisionLine,
      );
    });

  subcommand('show <decision-id>')
    .description("tell a decision's whole story")
    .action(async (id: string) => {
      present(logs, await connect().decisions.get(id), storyText);
    });
  subcommand('summary', scopeOptions)
    .description('count verdicts, rules and answers; takes --from (7d), --to and --fleet')
    .action(async () => {
      present(logs, await connect().summary.get(scope()), summaryText);
    });
  subcommand('unused', scopeOptions)
    .description('list unused policy entries and grants; takes --from (90d), --to and --fleet')
    .action(async () => {
      present(logs, await connect().summary.unused(scope()), unusedText);
    });
  subcommand('chain')
    .description("show the hash chain's state; exits 1 if it is broken")
    .option('--check', 'check the whole log now')
    .action(async ({ check }: { check?: boolean }) => {
      const { chain } = connect();
      if (check) await chain.check();
      const state = check
        ? await waitFor('Checking', chain.state, ({ checking }) => checking?.progress)
        : await chain.state();
      present(logs, state, chainText);
      if (state.status === 'broken') process.exitCode = 1;
    });
  subcommand('key')
    .description('print the public key that signs exports and checkpoints')
    .action(async () => {
      present(logs, await connect().chain.signingKey(), ({ public_key }) => public_key);
    });
}
