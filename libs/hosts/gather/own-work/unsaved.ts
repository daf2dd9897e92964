/** `context.unsaved`: what is dirty in the workspace's repository, and is not the session's own work. */
import { join, relative, sep } from 'node:path';
import { isUnder } from '../disk.js';
import { newestStashOf, repositoryAround, type Repository } from '../git/repository.js';
import { dirtyFiles } from '../git/status.js';
import type { Inquiry } from '../inquiry.js';
import { untrustedIn, type Place } from '../place.js';
import { History } from './history.js';
import { entriesIn, note } from './journal.js';

/** The contract's limits. */
const mostPaths = 1000;
const mostCharacters = 65_536;

/** The one in which the action starts, as in a worktree below the workspace, unless that is elsewhere. */
export function repositoryOf({ workspace, repository }: Place): Repository | undefined {
  if (!workspace) return undefined;
  return repository && isUnder(repository.root, workspace.real) ? repository : repositoryAround(workspace.real);
}

/** A `git stash` that finds nothing to stash leaves somebody else's on top. */
function foreignStashes(repository: Repository, history: History): string[] {
  const newest = newestStashOf(repository);
  return newest === undefined || history.hasStashed(newest) ? [] : [join(repository.root, '.git/refs/stash')];
}

/** `touched` are the repositories in which the action would lose something. Undefined or an error if it cannot be known. */
export async function unsavedIn(
  { place, journal, until }: Inquiry,
  touched: readonly Repository[],
  dropsStash: boolean,
): Promise<string[] | undefined> {
  const { workspace } = place;
  if (!workspace) return undefined;
  const repository = repositoryOf(place);
  const history = new History(journal ? entriesIn(journal) : []);
  const others = touched.map(({ root }) => root).filter((root) => root !== repository?.root);
  const dirty = repository ? await dirtyFiles(repository, { until, untrusted: untrustedIn(place) }) : [];
  const foreign = dirty.filter((file) => Date.now() <= until && !history.isOwn(file)).map(({ path }) => path);
  if (Date.now() > until) return undefined;
  const news = foreign.filter((path) => !history.foreign.has(path));
  // With too many to list, all of the repository counts from now on.
  const unsaved = news.length > mostPaths && repository ? [repository.root] : news;
  if (journal && unsaved.length > 0) note(journal, { at: Date.now(), unsaved });

  // Nothing is known of another repository's files. The server remembers one that the session made.
  const unknown = others.filter((root) => !history.hasMade(root));
  if (unknown.length === 0 && (!repository || (others.length > 0 && foreign.length === 0))) return undefined;
  const stashes = dropsStash && repository ? foreignStashes(repository, history) : [];
  const paths = [...new Set([...foreign, ...unknown, ...stashes])].map(
    (path) =>
      relative(workspace.real, path)
        .replaceAll(sep, '/')
        .replace(/^(?=[~$%])/, './') || '.',
  );
  return paths.length <= mostPaths && paths.join('').length <= mostCharacters ? paths : undefined;
}
