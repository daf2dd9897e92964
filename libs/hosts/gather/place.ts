/** The project that an action starts in. Every call pays for this, so it only reads a few small files. */
import type { RequestContext } from '#contract';
import { followLinks } from '#files';
import { isUnder, onDisk, upFrom } from './disk.js';
import { branchOf, remoteOf, repositoryAround, type Repository } from './git/repository.js';

export interface Place {
  readonly folder: string;
  readonly workspace?: { readonly path: string; readonly real: string };
  /** The one that git would act on in that folder. */
  readonly repository?: Repository;
}

/** `roots` are the project's, as the host names them. */
export function placeOf(folder: string, roots: readonly string[]): Place {
  const realFolder = followLinks(folder);
  const repository = repositoryAround(realFolder);
  const named = roots.flatMap((root) => onDisk(root) ?? []).map((path) => ({ path, real: followLinks(path) }));
  const found =
    named.find(({ real }) => isUnder(realFolder, real)) ??
    named[0] ??
    (repository && { path: repository.root, real: repository.root });
  if (!found) return { folder, repository };
  if (isUnder(folder, found.path)) return { folder, repository, workspace: found };
  // The engine compares paths as text, so a workspace behind a link is spelled as the action's folder is.
  const path = upFrom(folder).find((above) => followLinks(above) === found.real) ?? found.path;
  return { folder, repository, workspace: { ...found, path } };
}

export const contextOf = ({ workspace, repository }: Place): RequestContext => ({
  workspace: workspace?.path,
  repository: repository && remoteOf(repository),
  branch: repository && branchOf(repository),
});

export const untrustedIn = ({ workspace, repository }: Place): string[] =>
  [workspace?.real, repository?.root].filter((folder) => folder !== undefined);
