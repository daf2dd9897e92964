/** `gatehouse policy backtest`. */
import { Option, type Command } from 'commander';
import { allOf, type Client } from '#client';
import { actionText, visibleLine, type Backtest, type BacktestReport, type Baseline, type Flip } from '#contract';
import { plural } from '#policy';
import { connect } from '../../connection.js';
import { pollUntil } from '../../jobs.js';
import { days, someOf, wholeNumber } from '../../options.js';
import { note, present } from '../../output.js';
import { readPolicyFile } from '../../policy-file.js';
import { fleetOption, refusedAs } from './arguments.js';

const failures = ['loosened', 'tightened', 'indeterminate'] as const;

interface Options {
  fleet?: string;
  days: number;
  against: Baseline;
  failOn?: (typeof failures)[number][];
  allowEmpty?: boolean;
  all?: boolean;
  timeout: number;
}

const longestExample = 160;

async function finished(client: Client, id: string, seconds: number): Promise<Backtest> {
  const { isTTY } = process.stderr;
  let shown = '';
  const backtest = await pollUntil(
    () => client.backtests.get(id),
    ({ status, progress }, waited) => {
      if (status !== 'queued' && status !== 'running') return true;
      if (waited > seconds * 1000)
        throw new Error(
          `The backtest is still ${status} after ${seconds} s. Check that a worker is running, or raise --timeout.`,
        );
      // A CI log gets a line for each tenth, and a terminal one line that changes.
      const percent = isTTY ? Math.floor(progress * 100) : Math.floor(progress * 10) * 10;
      const state = status === 'queued' ? 'Waiting for a worker' : `Replaying: ${percent}%`;
      if (state !== shown) process.stderr.write(isTTY ? `\r\x1b[K${state}` : `${state}\n`);
      shown = state;
      return false;
    },
  );
  if (isTTY) process.stderr.write('\r\x1b[K');
  return backtest;
}

/** Puts every decision that can be listed in the place of each flip's examples. */
async function listAll(client: Client, id: string, { flips }: BacktestReport): Promise<void> {
  for (const [index, flip] of flips.entries())
    flip.examples = await allOf((after = '0') => client.backtests.flipped(id, index, { after, limit: 1000 }));
}

const reportText = ({ flips, omitted, causes, summary }: BacktestReport, { all }: Options): string =>
  [
    ...flips.flatMap((flip) => flipLines(flip, all)),
    ...(omitted > 0 ? [`${plural(omitted, 'more decision')} would change, under other rules.`] : []),
    ...causes.map(({ count, explanation }) => `indeterminate: ${plural(count, 'decision')}. ${explanation}`),
    summary,
  ].join('\n');

function flipLines({ effect, before, after, rule, count, examples }: Flip, all?: boolean): string[] {
  const by = rule ? `${rule.id}${rule.pattern ? ` "${visibleLine(rule.pattern)}"` : ''} (${rule.source})` : 'no rule';
  return [
    `${effect}: ${before} → ${after}, ${plural(count, 'decision')}, ${by}`,
    ...examples.map(
      ({ at, fleet, action }) => `  ${at}  ${fleet}  ${visibleLine(actionText(action).slice(0, longestExample))}`,
    ),
    ...(count > examples.length ? [`  and ${count - examples.length} more${all ? '' : '; --all lists them'}`] : []),
  ];
}

/** A gate that looked at nothing has not been passed. */
function failureOf(report: BacktestReport, { failOn = [], allowEmpty }: Options): string | undefined {
  const kind = failOn.find((each) => report[each] > 0);
  if (kind) return `Failed: ${plural(report[kind], 'decision')} ${kind}.`;
  const checkedNothing = failOn.length > 0 && report.decisions === report.indeterminate && !allowEmpty;
  return checkedNothing ? 'Failed: nothing was checked. Raise --days, or pass --allow-empty.' : undefined;
}

export function registerBacktest(policy: Command): void {
  policy
    .command('backtest <file>')
    .description('replay recorded decisions against a draft, and report what would flip')
    .addOption(fleetOption())
    .option('--days <days>', 'how far back to look', days, 30)
    .addOption(
      new Option('--against <baseline>', "the verdicts that were given, or the published policy's now")
        .choices(['recorded', 'current'])
        .default('recorded'),
    )
    .option(
      '--fail-on <kinds>',
      `exit 1 if any decision is of these kinds (${failures.join(',')}), or if nothing was checked`,
      someOf(failures),
    )
    .option('--allow-empty', 'let --fail-on pass when nothing was checked')
    .option('--all', 'list every decision that changes, and not three examples of each rule')
    .option('--timeout <seconds>', 'how long to wait for the report', wholeNumber, 900)
    .action(async (path: string, options: Options, command: Command) => {
      const { fleet, against } = options;
      const draft = { ...readPolicyFile(path), fleet, days: options.days, against };
      const client = connect();
      const { id } = await client.backtests.start(draft).catch(refusedAs(path));
      const backtest = await finished(client, id, options.timeout);
      const { report } = backtest;
      if (!report) throw new Error(backtest.error ?? `The backtest ended as ${backtest.status}.`);

      if (options.all) await listAll(client, id, report);
      present(command, backtest, () => reportText(report, options));
      const failure = failureOf(report, options);
      if (failure === undefined) return;
      note(failure);
      process.exitCode = 1;
    });
}
