/** Which of an action's activities change what later deletes may clear. */
import type { Activity } from '#contract';
import { Unstash } from '../command/activity.js';
import { baseName } from '../command/paths.js';
import { isUsualFolder, looksLikeScratch } from './folder-names.js';
import { isExact, isTemporary, isWithin, type Place } from './places.js';

/** `mkdir` proves nothing, since the folder may have been there. The caller's word settles it, or else its name and place. */
function isNew({ kind, path }: Activity, place: Place): boolean {
  if (!isExact(path) || place.holdsUnsaved(path)) return false;
  if (place.root !== undefined && isWithin(place.root, path)) return false;
  if (place.absent) return place.absent.some((folder) => isWithin(path, folder));
  if (!place.isInProject(path)) return isTemporary(path);
  const name = baseName(path);
  if (path === '.' || path.includes('.git/') || isUsualFolder(name)) return false;
  return kind === 'makes' || looksLikeScratch(name);
}

/** The activity as it is remembered, if it is. */
export function lasting(given: Activity, place: Place): Activity | undefined {
  const [path, from] = [place.locate(given.path), given.from && place.locate(given.from)];
  switch (given.kind) {
    case 'makes':
    case 'may_make':
      return isNew({ ...given, path }, place) ? { kind: 'makes', path } : undefined;
    case 'stashes':
      // A stash that may hold somebody else's work hides the session's own below it.
      if (place.unsaved?.length === 0 && place.isInWorkspace(path)) return { kind: 'stashes', path };
      return { kind: 'unstashes', path, name: Unstash.all };
    case 'initialises':
    case 'brings':
    case 'links':
    case 'unstashes':
      return { kind: given.kind, path, from, name: given.name };
    default:
      return undefined;
  }
}
