/** `gatehouse verify`: checks `jsonl` exports offline, and says what that proves. */
import type { Command } from 'commander';
import { loadReplay, verifyExport, verifySeries, type EventReader } from '#compliance/verifier';
import { wholeNumber } from '../options.js';
import { present } from '../output.js';
import { reportOnExport, reportOnSeries, type ChainReport } from './verify/chain-report.js';
import { exportAt, exportsAt, keysFrom, namesFolder } from './verify/inputs.js';
import { replayText } from './verify/replay-report.js';

interface Options {
  readonly key?: string[];
  readonly replay?: boolean;
  readonly examples?: number;
}

const usualExamples = 5;

async function verify(paths: string[], trusted: string[] | undefined, read?: EventReader): Promise<ChainReport> {
  const [only] = paths;
  return only !== undefined && paths.length === 1 && !namesFolder(only)
    ? reportOnExport(await verifyExport(exportAt(only).lines(), trusted, read), trusted)
    : reportOnSeries(await verifySeries(exportsAt(paths), trusted, read), trusted);
}

export function register(command: Command): void {
  command
    .argument('<file...>', 'a jsonl export, several consecutive ones, a folder of them, or - for standard input')
    .option(
      '--key <public-key>',
      'the key that must have signed it or an earlier one, or a file of keys; can be repeated',
      (key, keys?: string[]) => [...(keys ?? []), key],
    )
    .option('--replay', 'also decide every decision again, and exit 1 if one differs')
    .option(
      '--examples <count>',
      `with --replay: how many to list of those that differ, and for each reason (default: ${usualExamples})`,
      wholeNumber,
    )
    .action(async (paths: string[], { key, replay: replays, examples }: Options) => {
      if (examples !== undefined && !replays)
        throw new Error('--examples lists replayed decisions, so it needs --replay.');
      const trusted = key && (await Promise.all(key.map(keysFrom))).flat();
      const replay = replays ? new (await loadReplay()).Replay(examples ?? usualExamples) : undefined;
      const { json, text } = await verify(paths, trusted, replay && ((event) => replay.read(event)));
      const replayed = replay?.finish();
      // What a broken chain holds proves nothing, so its replay is not shown.
      if (json.valid && replayed)
        present(command, { ...json, replay: replayed }, () => `${text}\n${replayText(replayed)}`);
      else present(command, json, () => text);
      if (!json.valid || replayed?.differing) process.exitCode = 1;
    });
}
