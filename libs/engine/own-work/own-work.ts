/** Follows what a session and its latest action do, in order, and tells which losses touch only the agent's own work. */
import type { Activity } from '#contract';
import { ANY_PATH, Unstash } from '../command/activity.js';
import { criticalFolder } from '../command/system-paths.js';
import { spend } from '../effort.js';
import { isBuildOutput, isCache, looksLikeFile } from './folder-names.js';
import { lasting } from './lasting.js';
import { isMove, Moves } from './moves.js';
import { isExact, isWithin, type Place } from './places.js';

const SHARED_BRANCH =
  /^(?:main|master|trunk|default|dev|devel|develop|development|next|stable|staging|prod|production|gh-pages|head)$|^(?:releases?|rel|stable|lts|maint|maintenance|support)(?:[/_.-]|\d|$)|^v?\d+(?:\.(?:\d+|x))+|^v\d+$|\/(?:release|stable|main|master)$|\d-stable$/i;
/** It cannot fail for want of a folder, and leave its variable empty. */
const SURE_TEMPORARY = /^(?:\$\(|`)mktemp -d\W$/;

export class OwnWork {
  private readonly made: string[] = [];
  private readonly temporary: string[] = [];
  private readonly repositories: string[] = [];
  private readonly moves = new Moves();
  private stashes = 0;
  /** A stash that the session did not make has been put back into the work tree. */
  private holdsOthersEdits = false;
  private hasSwitched = false;

  /** Where `earlier` is not all that the session did, something may have been moved into any folder that it made. */
  constructor(
    private readonly place: Place,
    earlier: readonly Activity[],
    isComplete: boolean,
    private readonly hasWritten: (path: string) => boolean,
  ) {
    for (const activity of earlier) if (isComplete || isMove(activity)) this.apply(activity);
  }

  /** Those of the activities that lose nothing but the agent's own work. */
  among(activities: readonly Activity[]): Set<Activity> {
    const kept = activities.map((activity) => lasting(activity, this.place));
    // In a loop or a trap, what is written later can happen first.
    for (const activity of kept) if (activity && isMove(activity)) this.apply(activity);
    const own = new Set<Activity>();
    for (const [at, activity] of activities.entries()) {
      spend(this.made.length);
      if (this.isOwn(activity)) own.add(activity);
      const change = kept[at] ?? (PASSING.includes(activity.kind) ? activity : undefined);
      if (change && !isMove(change)) this.apply(change);
    }
    return own;
  }

  private apply(activity: Activity): void {
    const { kind, path, name } = activity;
    if (isMove(activity)) this.moves.add(activity);
    else if (kind === 'makes') this.made.push(path);
    else if (kind === 'makes_temporary') this.temporary.push(path);
    else if (kind === 'initialises') this.repositories.push(path);
    else if (kind === 'switches') this.hasSwitched = true;
    else if (kind === 'stashes') this.stashes++;
    else if (kind === 'unstashes') this.unstash(name);
  }

  private unstash(how: string | undefined): void {
    const restores = how === Unstash.pop || how === Unstash.apply;
    this.holdsOthersEdits ||= how === Unstash.other || (restores && this.stashes === 0);
    if (how === Unstash.all || how === Unstash.other) this.stashes = 0;
    else if (how !== Unstash.apply) this.stashes = Math.max(this.stashes - 1, 0);
  }

  private isOwn({ kind, path: written, from = '', name, remote }: Activity): boolean {
    const { place } = this;
    const path = place.locate(written);
    switch (kind) {
      case 'deletes':
        if (this.isCache(path)) return true;
        return !place.links.meets(path) && (this.isTemporary(path) || (!remote && this.isOwnHere(path)));
      case 'discards':
        return this.isOwnRepository(place.locate(from)) || this.isMade(path) || this.isOwnEdit(path, from);
      case 'rewrites':
        return this.isOwnRepository(path);
      case 'drops_stash':
        return this.isOwnRepository(path) || (Number(name) < this.stashes && this.isOwnEdit(ANY_PATH, path));
      case 'force_pushes':
        return this.isOwnBranch(path, name);
      default:
        return false;
    }
  }

  private isOwnHere(path: string): boolean {
    return this.isMade(path) || this.isRebuilt(path) || this.isOwnFile(path);
  }

  /** Deleting one file never asks, but `rm -r` does not say that it is one. Writing to a folder fails, so the name must say so too. */
  private isOwnFile(path: string): boolean {
    return looksLikeFile(path) && this.hasWritten(path) && this.isUntouched(path) && !this.place.holdsUnsaved(path);
  }

  /** A cache is one wherever a link leads, unless the link bears its name. A search deletes such a link, and not what is behind it. */
  private isCache(path: string): boolean {
    const isNamedSo = (link: string) => isCache(link) && !(link === path && link.includes('**'));
    return (
      isCache(path) && !this.place.links.meets(path, isNamedSo) && !this.moves.reach(path, (move) => isCache(move.path))
    );
  }

  private isTemporary(path: string): boolean {
    const folder = this.temporary.find((each) => isWithin(path, each));
    // Its name is not known, but it is no other folder's.
    const mayBeIt = (move: Activity) => !isExact(move.path) || move.path.includes('*');
    if (folder === undefined || this.moves.reach(path, mayBeIt, folder)) return false;
    return path === folder || SURE_TEMPORARY.test(folder) || !criticalFolder(path.slice(folder.length), true);
  }

  private isMade(path: string): boolean {
    const folder = this.made.find((each) => isWithin(path, each));
    return folder !== undefined && this.isUntouched(path, folder) && !this.place.holdsUnsaved(path);
  }

  private isRebuilt(path: string): boolean {
    const { place } = this;
    if (!place.isInWorkspace(path) || !isBuildOutput(path.slice(place.workspace?.length))) return false;
    const endsHere = (move: Activity) => isExact(move.path) && (isBuildOutput(move.path) || isWithin(path, move.path));
    return !this.holdsUnsaved(path) && !this.moves.reach(path, endsHere);
  }

  /** Without a repository of its own, git would act on the one around the folder. */
  private isOwnRepository(folder: string): boolean {
    return this.repositories.some((root) => isWithin(folder, root) && (this.isMade(root) || this.isTemporary(root)));
  }

  private isOwnEdit(path: string, folder: string): boolean {
    const { place } = this;
    // Without a workspace it is not known what the paths in `unsaved` start from, so there must be none.
    const isCovered = (each: string) =>
      place.namesWorkspace ? place.isInWorkspace(each) : place.unsaved?.length === 0 && place.isInProject(each);
    if (!place.unsaved || !isCovered(folder) || !(path === ANY_PATH || isCovered(path))) return false;
    const isLinked =
      this.moves.isBehindLink(place.locate(folder)) || place.links.meets(folder, (link) => isWithin(folder, link));
    return !isLinked && !this.holdsOthersEdits && !this.holdsUnsaved(path);
  }

  /** Also where it has been moved to. */
  private holdsUnsaved(path: string): boolean {
    const { place } = this;
    return (
      place.holdsUnsaved(path) || this.moves.reach(path, ({ from }) => from !== undefined && place.holdsUnsaved(from))
    );
  }

  private isOwnBranch(folder: string, named: string | undefined): boolean {
    const { branch } = this.place;
    if (!branch || SHARED_BRANCH.test(branch) || !this.place.isInProject(folder)) return false;
    return named === undefined ? !this.hasSwitched : named === branch;
  }

  /** Nothing came into the path from outside the folder. */
  private isUntouched(path: string, folder = path): boolean {
    return !this.moves.reach(path, () => true, folder);
  }
}

/** These last only as long as the command. */
const PASSING: readonly Activity['kind'][] = ['makes_temporary', 'switches'];
