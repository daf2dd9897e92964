/** `gatehouse policy diff`. */
import type { Command } from 'commander';
import type { PolicyChange, PolicyDiff } from '#contract';
import { compareVersions, latestRuleset, plural } from '#policy';
import { connect } from '../../connection.js';
import { present, reportFailure, table, wantsJson } from '../../output.js';
import { compileDocument, readPolicyFile } from '../../policy-file.js';
import { isFolder, readPolicyFolder } from '../../policy-folder.js';
import { fleetOption, layerName, refusedAs } from './arguments.js';
import { absentLayers, refusedIn, type AbsentLayer } from './folder.js';

interface Options {
  fleet?: string;
  exitCode?: boolean;
  partial?: boolean;
}

/** A server of the first release does not list the files. */
type Comparison = Pick<PolicyDiff, 'changes' | 'patch' | 'unchanged'> & Partial<Pick<PolicyDiff, 'changed_files'>>;

interface FolderComparison {
  readonly unchanged: boolean;
  readonly layers: (PolicyDiff & { fleet: string | null; file: string })[];
  readonly absent: AbsentLayer[];
}

/** Under `--exit-code`, as `diff` has them. */
const exitCodes = { drift: 1, failure: 2 };

const revisionIn = (word?: string): number | undefined =>
  word !== undefined && /^\d+$/.test(word) ? Number(word) : undefined;
const fileIn = (word?: string): string | undefined => (revisionIn(word) === undefined ? word : undefined);

/** Reading them has made their line endings the same. */
function compareFiles(first: string, second: string): Comparison {
  const version = (name: string) => {
    const document = readPolicyFile(name);
    const files = new Map(Object.entries(document.files ?? {}));
    return { name, source: document.source, files, layer: compileDocument(document, name) };
  };
  const [before, after] = [version(first), version(second)];
  const names = new Set([...before.files.keys(), ...after.files.keys()]);
  const changed = [...names].filter((name) => before.files.get(name) !== after.files.get(name)).sort();
  const unchanged = before.source === after.source && changed.length === 0;
  return { unchanged, changed_files: changed, ...compareVersions(before, after, undefined, latestRuleset) };
}

async function compare(first?: string, second?: string, fleet?: string): Promise<Comparison> {
  const [firstFile, secondFile] = [fileIn(first), fileIn(second)];
  if (firstFile !== undefined && secondFile !== undefined) return compareFiles(firstFile, secondFile);
  if (firstFile !== undefined && second !== undefined)
    throw new Error(`Name the revision first: gatehouse policy diff ${second} ${firstFile}`);
  const draft = firstFile ?? secondFile;
  if (draft !== undefined)
    return connect()
      .policy.diff({ ...readPolicyFile(draft), from: revisionIn(first), fleet })
      .catch(refusedAs(draft));
  return connect().policy.diff({ from: revisionIn(first), to: revisionIn(second), fleet });
}

async function compareFolder(folder: string, { fleet: only, partial }: Options): Promise<FolderComparison> {
  const files = readPolicyFolder(folder, only);
  const client = connect();
  const absent = (await absentLayers(client, folder, files)).filter(() => !partial && only === undefined);
  const org = files.find(({ fleet }) => fleet === null)?.document.source;
  const layers: FolderComparison['layers'] = [];
  for (const file of files) {
    const { fleet, path, document } = file;
    const diff = await client.policy
      .diff({ ...document, fleet, org_source: fleet === null ? undefined : org })
      .catch(refusedIn(folder, [file]));
    layers.push({ fleet, file: path, ...diff });
  }
  return { unchanged: absent.length === 0 && layers.every(({ unchanged }) => unchanged), layers, absent };
}

function describe({ change, before, after, file, more, no_effect: idle }: PolicyChange): string {
  const what = change === 'changed' ? `${before} → ${after}` : change === 'added' ? `+ ${after}` : `- ${before}`;
  return `${what}${more ? ` and ${more} more` : ''}${file ? ` (${file})` : ''}${idle ? ` (no effect: ${idle})` : ''}`;
}

function comparisonText({ changes, patch, changed_files: files = [] }: Comparison): string {
  const texts = [...(patch === '' ? [] : [patch]), ...files.map((file) => `The file ${file} differs.`)];
  const none = texts.length === 0 ? 'No differences.' : 'No rule or setting changes.';
  return [...texts, table(changes, { EFFECT: 'effect', KEY: 'key', CHANGE: describe }, none)].join('\n');
}

function folderText({ unchanged, layers, absent }: FolderComparison): string {
  if (unchanged) return `No differences in ${plural(layers.length, 'layer')}.`;
  return [
    ...layers
      .filter((layer) => !layer.unchanged)
      .map((layer) => `${layer.file}, for ${layerName(layer.fleet)}:\n${comparisonText(layer)}`),
    ...absent.map(
      ({ fleet, revision }) =>
        `Revision ${revision} is in force for ${layerName(fleet)}, and the folder has no file for it. Add one, or pass --partial.`,
    ),
  ].join('\n\n');
}

/** Prints the comparison, and says whether the two sides are the same. */
async function diff(first: string | undefined, second: string | undefined, options: Options, command: Command) {
  const folder = [fileIn(first), fileIn(second)].find((path) => path !== undefined && isFolder(path));
  if (folder === undefined) {
    if (options.partial) throw new Error('--partial goes with a folder of layers.');
    const comparison = await compare(first, second, options.fleet);
    present(command, comparison, comparisonText);
    return comparison.unchanged;
  }
  if (second !== undefined)
    throw new Error(`A folder is compared with what is in force, so name it alone: gatehouse policy diff ${folder}`);
  const comparison = await compareFolder(folder, options);
  present(command, comparison, folderText);
  return comparison.unchanged;
}

export function registerDiff(policy: Command): void {
  policy
    .command('diff')
    .description('compare files and revisions, as text and by effect')
    .argument(
      '[from]',
      'a revision; or a file or folder alone, to compare with what is in force (default: the last change)',
    )
    .argument('[to]', 'a revision or a file (default: what is in force)')
    .addOption(fleetOption())
    .option('--exit-code', 'exit 1 if the text or a file differs, 0 if not, and 2 on a failure')
    .option('--partial', 'with a folder: a published layer that it has no file for is no difference')
    // A mistyped flag must not pass for drift either.
    .exitOverride(({ exitCode }) => {
      if (exitCode !== 0 && process.argv.includes('--exit-code')) process.exit(exitCodes.failure);
    })
    .action(async (first: string | undefined, second: string | undefined, options: Options, command: Command) => {
      try {
        const isSame = await diff(first, second, options, command);
        if (options.exitCode && !isSame) process.exitCode = exitCodes.drift;
      } catch (error) {
        if (!options.exitCode) throw error;
        reportFailure(error, wantsJson(command));
        process.exitCode = exitCodes.failure;
      }
    });
}
