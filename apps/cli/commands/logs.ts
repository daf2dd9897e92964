/** `gatehouse logs`: searching and following the log, and what can be said of it as a whole. */
import { Option, type Command } from 'commander';
import { DecisionQuery, SearchedOutcome, Verdict, Would, type DecisionFilter } from '#contract';
import { followOption, limitOption, list, withScope } from '../audit/listing.js';
import { decisionLine, eventLine, storyText } from '../audit/log-lines.js';
import { agentsText, chainText, countText, summaryText, unusedText } from '../audit/reports.js';
import { connect } from '../connection.js';
import { waitFor } from '../jobs.js';
import { someOf } from '../options.js';
import { present, presentList } from '../output.js';

interface LogsOptions extends Omit<DecisionQuery, 'after' | 'order' | 'agent_contains' | 'would_rule' | 'offline'> {
  offline?: true;
  wouldRule?: string;
  agentContains?: string;
  events?: boolean;
  type?: string;
  follow?: boolean;
}

const outcomes = someOf(SearchedOutcome.options, ', ');

const ofDecisions = (flags: string, description: string) =>
  new Option(flags, description).conflicts(['events', 'type']);

const scopeOptions = ['from', 'to', 'fleet'];
const filterOptions = [
  ...scopeOptions,
  'agent',
  'agentContains',
  'session',
  'key',
  'approver',
  'verdict',
  'outcome',
  'rule',
  'would',
  'wouldRule',
  'kind',
  'offline',
  'text',
];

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
  const filter = (): DecisionFilter => {
    const options = logs.opts<LogsOptions>();
    const { agent, session, key, approver, verdict, outcome, rule, would, kind, text } = options;
    const renamed = {
      agent_contains: options.agentContains,
      would_rule: options.wouldRule,
      offline: options.offline && ('true' as const),
    };
    return { ...scope(), ...renamed, agent, session, key, approver, verdict, outcome, rule, would, kind, text };
  };
  withScope(logs)
    .addOption(ofDecisions('--agent <name>', 'of one agent'))
    .addOption(ofDecisions('--agent-contains <text>', "whose agent's or key's name holds this text"))
    .addOption(ofDecisions('--session <name>', 'of one session'))
    .addOption(ofDecisions('--key <name>', 'asked with this key, by its name or id'))
    .addOption(ofDecisions('--approver <name>', 'that this person approved or denied'))
    .addOption(ofDecisions('--verdict <verdict>', 'with this verdict').choices(Verdict.options))
    .addOption(
      ofDecisions(
        '--outcome <outcomes>',
        'that ended so, such as ran or failed; "blocked,denied,expired" is all that was refused',
      ).argParser(outcomes),
    )
    .addOption(ofDecisions('--rule <id>', 'decided by this rule, or by a family such as "git.*"'))
    .addOption(
      ofDecisions('--would <verdict>', 'that monitored rules would have given this verdict').choices(
        Would.shape.verdict.options,
      ),
    )
    .addOption(ofDecisions('--would-rule <id>', 'that this monitored rule would have stopped, such as rule.prod'))
    .addOption(
      ofDecisions('--kind <kind>', 'of this kind of action').choices(DecisionQuery.shape.kind.unwrap().options),
    )
    .addOption(ofDecisions('--offline', 'that agents made by themselves, during an outage'))
    .addOption(ofDecisions('--grep, --text <text>', 'whose action holds this text, in any letter case'))
    .option('--events', 'show every event, not only decisions')
    .option('--type <type>', 'show the events of a type or a family, such as key.issued or policy')
    .addOption(limitOption())
    .addOption(followOption())
    .action(() => {
      const client = connect();
      const { events, type } = logs.opts<LogsOptions>();
      if (events || type)
        return list(logs, client, (paging) => client.events.list({ ...scope(), type, ...paging }), eventLine);
      return list(logs, client, (paging) => client.decisions.search({ ...filter(), ...paging }), decisionLine);
    });

  subcommand('show <decision-id>')
    .description("tell a decision's whole story")
    .action(async (id: string) => {
      present(logs, await connect().decisions.get(id), storyText);
    });
  subcommand('count', filterOptions)
    .description('count the decisions that the filters find, up to 10,000')
    .action(async () => {
      present(logs, await connect().decisions.count(filter()), countText);
    });
  subcommand('agents', scopeOptions)
    .description('list the agents that asked last; takes --from, --to and --fleet')
    .action(async () => {
      present(logs, await connect().decisions.agents(scope()), agentsText);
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
    .option('--all', 'also those from before each rotation of the root key, with their dates')
    .action(async ({ all }: { all?: boolean }) => {
      const { chain } = connect();
      if (!all) return present(logs, await chain.signingKey(), ({ public_key }) => public_key);
      const { items } = await chain.signingKeys();
      presentList(logs, items, { KEY: 'public_key', STARTED: 'started_at', RETIRED: 'retired_at' }, '');
    });
}
