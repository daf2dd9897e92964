/** Follows what a session and its latest action do, in order, and tells which losses touch only the agent's own work. */
import type { Activity } from '#contract';
import { ALL_STASHES, ANY_PATH } from '../command/activity.js';
import { criticalFolder } from '../command/system-paths.js';
import { spend } from '../effort.js';
import { isBuildOutput, isCache, looksLikeFile } from './folder-names.js';
import { lasting } from './lasting.js';
import { isExact, isWithin, mayMeet, type Place } from './places.js';

const SHARED_BRANCH =
  /^(?:main|master|trunk|default|dev|devel|develop|development|next|stable|staging|prod|production|gh-pages|head)$|^(?:releases?|rel|stable|lts|maint|maintenance|support)(?:[/_.-]|\d|$)|^v?\d+(?:\.(?:\d+|x))+|^v\d+$|[/_-](?:release|stable|main|master)$/i;
/** It cannot fail for want of a folder, and leave its variable empty. */
const SURE_TEMPORARY = /^(?:\$\(|`)mktemp -d\W$/;

export class OwnWork {
  private readonly made: string[] = [];
  private readonly temporary: string[] = [];
  private readonly repositories: string[] = [];
  private readonly foreign: Activity[] = [];
  private stashes = 0;
  private hasSwitched = false;

  /** Where `earlier` is not all that the session did, something may have been moved into any folder that it made. */
  constructor(
    private readonly place: Place,
    earlier: readonly Activity[],
    isComplete: boolean,
    private readonly hasWritten: (path: string) => boolean,
  ) {
    for (const activity of earlier) if (isComplete || isForeign(activity)) this.apply(activity);
  }

  /** Those of the activities that lose nothing but the agent's own work. */
  among(activities: readonly Activity[]): Set<Activity> {
    const kept = activities.map((activity) => lasting(activity, this.place));
    // In a loop or a trap, what is written later can happen first.
    for (const activity of kept) if (activity && isForeign(activity)) this.apply(activity);
    const own = new Set<Activity>();
    for (const [at, activity] of activities.entries()) {
      spend(this.made.length + 8 * (this.foreign.length + (this.place.unsaved?.length ?? 0)));
      if (this.isOwn(activity)) own.add(activity);
      const change = kept[at] ?? (PASSING.includes(activity.kind) ? activity : undefined);
      if (change && !isForeign(change)) this.apply(change);
    }
    return own;
  }

  private apply(activity: Activity): void {
    const { kind, path, name } = activity;
    if (isForeign(activity)) this.foreign.push(activity);
    else if (kind === 'makes') this.made.push(path);
    else if (kind === 'makes_temporary') this.temporary.push(path);
    else if (kind === 'initialises') this.repositories.push(path);
    else if (kind === 'switches') this.hasSwitched = true;
    else if (kind === 'stashes') this.stashes++;
    else if (kind === 'unstashes') this.stashes = name === ALL_STASHES ? 0 : Math.max(this.stashes - 1, 0);
  }

  private isOwn({ kind, path: written, from = '', name, remote }: Activity): boolean {
    const { place } = this;
    const path = place.locate(written);
    switch (kind) {
      case 'deletes':
        if (place.links.some((link) => mayMeet(path, link))) return false;
        return this.isCache(path) || this.isTemporary(path) || (!remote && this.isOwnHere(path));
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
    return (
      looksLikeFile(path) && this.hasWritten(path) && this.isUntouched(path, path) && !this.place.holdsUnsaved(path)
    );
  }

  private isCache(path: string): boolean {
    return isCache(path) && !this.foreign.some((other) => isCache(other.path) && this.comesInto(other, path));
  }

  private isTemporary(path: string): boolean {
    const folder = this.temporary.find((each) => isWithin(path, each));
    if (folder === undefined || !this.isUntouched(path, folder)) return false;
    return path === folder || SURE_TEMPORARY.test(folder) || !criticalFolder(path.slice(folder.length), true);
  }

  private isMade(path: string): boolean {
    const folder = this.made.find((each) => isWithin(path, each));
    return folder !== undefined && this.isUntouched(path, folder) && !this.place.holdsUnsaved(path);
  }

  private isRebuilt(path: string): boolean {
    const { place } = this;
    if (!place.isInWorkspace(path) || !isBuildOutput(path.slice(place.workspace?.length))) return false;
    const isBroughtIn = (other: Activity) =>
      isExact(other.path) && (other.kind === 'links' || isBuildOutput(other.path)) && this.comesInto(other, path);
    return !place.holdsUnsaved(path) && !this.foreign.some(isBroughtIn);
  }

  /** Without a repository of its own, git would act on the one around the folder. */
  private isOwnRepository(folder: string): boolean {
    return this.repositories.some((root) => isWithin(folder, root) && (this.isMade(root) || this.isTemporary(root)));
  }

  private isOwnEdit(path: string, folder: string): boolean {
    const { place } = this;
    if (!place.unsaved || !place.isInWorkspace(folder) || !(path === ANY_PATH || place.isInWorkspace(path)))
      return false;
    const isLinked = (link: string) => isWithin(place.locate(folder), link);
    const links = [...place.links, ...this.foreign.flatMap((other) => (other.kind === 'links' ? other.path : []))];
    return !place.holdsUnsaved(path) && !links.some(isLinked);
  }

  private isOwnBranch(folder: string, named: string | undefined): boolean {
    const { branch } = this.place;
    if (!branch || SHARED_BRANCH.test(branch) || !this.place.isInProject(folder)) return false;
    return named === undefined ? !this.hasSwitched : named === branch;
  }

  /** Nothing came into the path from outside the folder. */
  private isUntouched(path: string, folder: string): boolean {
    return !this.foreign.some((other) => this.comesInto(other, path, folder));
  }

  private comesInto({ kind, path: target, from }: Activity, path: string, folder = path): boolean {
    const staysInside = kind === 'brings' && from !== undefined && isWithin(from, folder);
    // A temporary folder's name is not known, but it is no other folder's.
    const isApart = isExact(target) && this.temporary.includes(folder) && !target.includes('*');
    return !staysInside && !isApart && mayMeet(target, path);
  }
}

/** These last only as long as the command. */
const PASSING: readonly Activity['kind'][] = ['makes_temporary', 'switches'];

const isForeign = ({ kind }: Activity): boolean => kind === 'brings' || kind === 'links';
