/** The files that travel with a policy. Their names are only labels here: nothing is opened. */
import { readPolicy } from './document/read.js';
import type { SharedFile, WrittenPolicy } from './document/schema.js';
import type { Written } from './problem.js';

export interface PolicyDocument {
  readonly source: string;
  /** Contents by name, as the policy spells it. A scan-rule file is named `FOLDER/FILE.yaml`. */
  readonly files?: Readonly<Record<string, string>>;
}

const plainName = (name: string): string => name.replace(/[\\/]+/g, '/').replace(/^(\.\/)+/, '');

export const isScanFile = (name: string): boolean => /\.ya?ml$/i.test(name);

export function findFile(
  { files = {} }: PolicyDocument,
  wanted: string,
): { name: string; content: string } | undefined {
  const entries = Object.entries(files);
  const found =
    entries.find(([name]) => name === wanted) ?? entries.find(([name]) => plainName(name) === plainName(wanted));
  return found && { name: found[0], content: found[1] };
}

export function scanFileNames({ files = {} }: PolicyDocument, written: WrittenPolicy): string[] {
  const folder = written.security?.tirith_policy_dir?.value;
  if (folder === undefined) return [];
  const prefix = plainName(`${folder}/`);
  const sharedFiles = written.security?.website_blocklist?.shared_files?.map(({ value }) => plainName(value));
  return Object.keys(files)
    .filter((name) => isScanFile(name) && plainName(name).startsWith(prefix) && !sharedFiles?.includes(plainName(name)))
    .sort();
}

/** What a caller must read from disk before it compiles or sends a policy. */
export function namedFiles(source: string): { sharedFiles: readonly SharedFile[]; scanFolder?: Written<string> } {
  const { security } = readPolicy(source).written;
  return { sharedFiles: security?.website_blocklist?.shared_files ?? [], scanFolder: security?.tirith_policy_dir };
}
