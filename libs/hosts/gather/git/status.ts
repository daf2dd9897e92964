/** The files of a repository and its submodules that are modified, staged or untracked. */
import { join, resolve } from 'node:path';
import { entryAt } from '../disk.js';
import { withGit, type GitLimits } from './isolated-git.js';
import { repositoryAt, type Repository } from './repository.js';

export interface DirtyFile {
  /** Absolute. An untracked repository is listed as its folder. */
  readonly path: string;
  /** Its blob in the last commit, if it is there. */
  readonly committed?: { readonly blob: string; readonly isExecutable: boolean };
  /** Its blob in the index, if that is another. */
  readonly staged?: string;
  /** It is in conflict, or git has been told not to look at it. */
  readonly isObscure?: boolean;
}

/** To look inside a submodule, git would start another git there, with the submodule's own configuration. */
const status = ['status', '--porcelain=v2', '-z', '--untracked-files=all', '--no-renames', '--ignore-submodules=dirty'];

const isNone = (blob: string): boolean => /^0*$/.test(blob);

function dirtyFile(line: string, root: string): DirtyFile {
  const fields = line.split(' ');
  const pathFrom = (at: number) => resolve(root, fields.slice(at).join(' '));
  const [kind, , , mode, , , blob = '', staged = ''] = fields;
  if (kind === '?') return { path: pathFrom(1) };
  if (kind !== '1') return { path: pathFrom(10), isObscure: true };
  return {
    path: pathFrom(8),
    committed: isNone(blob) ? undefined : { blob, isExecutable: mode === '100755' },
    staged: staged === blob || isNone(staged) ? undefined : staged,
  };
}

/** Throws if they cannot be known. */
export async function dirtyFiles(repository: Repository, limits: GitLimits): Promise<DirtyFile[]> {
  const { root } = repository;
  const [changes, index] = await withGit(repository, limits, (git) =>
    Promise.all([git(status), git(['ls-files', '-z', '--stage', '-v'])]),
  );
  const pathsLike = (pattern: RegExp) =>
    index.filter((line) => pattern.test(line)).map((line) => join(root, line.slice(line.indexOf('\t') + 1)));
  // `assume-unchanged` and `skip-worktree` hide a person's edits from `status`.
  const hidden = pathsLike(/^[a-zS] /).filter((path) => entryAt(path));
  let files = [...changes.map((line) => dirtyFile(line, root)), ...hidden.map((path) => ({ path, isObscure: true }))];
  for (const folder of pathsLike(/^. 160000 /)) {
    const submodule = entryAt(folder)?.isDirectory() && repositoryAt(folder);
    if (submodule) files = files.concat(await dirtyFiles(submodule, limits));
  }
  return files;
}
