/** `gatehouse policy diff`. */
import type { Command } from 'commander';
import type { PolicyChange, PolicyComparison } from '#contract';
import { compareVersions } from '#policy';
import { connect } from '../../connection.js';
import { present, table } from '../../output.js';
import { compileDocument, readPolicyFile } from '../../policy-file.js';
import { fleetOption, refusedAs } from './arguments.js';

const revisionIn = (word?: string): number | undefined =>
  word !== undefined && /^\d+$/.test(word) ? Number(word) : undefined;
const fileIn = (word?: string): string | undefined => (revisionIn(word) === undefined ? word : undefined);

async function compare(first?: string, second?: string, fleet?: string): Promise<PolicyComparison> {
  const [firstFile, secondFile] = [fileIn(first), fileIn(second)];
  if (firstFile !== undefined && secondFile !== undefined) {
    const version = (name: string) => {
      const document = readPolicyFile(name);
      return { name, source: document.source, layer: compileDocument(document, name) };
    };
    return compareVersions(version(firstFile), version(secondFile));
  }
  if (firstFile !== undefined && second !== undefined)
    throw new Error(`Name the revision first: gatehouse policy diff ${second} ${firstFile}`);
  const draft = firstFile ?? secondFile;
  if (draft !== undefined)
    return connect()
      .policy.diff({ ...readPolicyFile(draft), from: revisionIn(first), fleet })
      .catch(refusedAs(draft));
  return connect().policy.diff({ from: revisionIn(first), to: revisionIn(second), fleet });
}

function describe({ change, before, after, file, more, no_effect: idle }: PolicyChange): string {
  const what = change === 'changed' ? `${before} → ${after}` : change === 'added' ? `+ ${after}` : `- ${before}`;
  return `${what}${more ? ` and ${more} more` : ''}${file ? ` (${file})` : ''}${idle ? ` (no effect: ${idle})` : ''}`;
}

function comparisonText({ changes, patch }: PolicyComparison): string {
  const none = patch === '' ? 'No differences.' : 'No rule or setting changes.';
  const meaning = table(changes, { EFFECT: 'effect', KEY: 'key', CHANGE: describe }, none);
  return patch === '' ? meaning : `${patch}\n${meaning}`;
}

export function registerDiff(policy: Command): void {
  policy
    .command('diff')
    .description('compare files and revisions, as text and by effect')
    .argument('[from]', 'a revision; or a file alone, to compare with what is in force (default: the last change)')
    .argument('[to]', 'a revision or a file (default: what is in force)')
    .addOption(fleetOption())
    .action(
      async (
        first: string | undefined,
        second: string | undefined,
        { fleet }: { fleet?: string },
        command: Command,
      ) => {
        present(command, await compare(first, second, fleet), comparisonText);
      },
    );
}
