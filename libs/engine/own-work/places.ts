/** Where an agent works, and how paths lie to one another. A path here is normalised, and may hold wildcards. */
import type { DecisionRequest } from '#contract';
import { isAnchored } from '../command/paths.js';
import { criticalFolder } from '../command/system-paths.js';
import { hasWildcard, mayOverlap } from '../guards/paths/name-glob.js';
import { foldPath, fromHome, isAbsolute, normalisePath } from '../guards/paths/path.js';

/** Beside the critical ones. `/usr/src/app` and `/var/www/site` are projects. */
const SYSTEM_FOLDER = new RegExp(
  [
    '^/(?:opt|srv|mnt|media|tmp|run|snap|nix|volumes|usr/(?:local|src)|var/[^/]+|var/home/[^/]+)$',
    '^/(?:etc|s?bin|lib\\w*|boot|sys|proc|dev|system|library|usr(?:/local)?/(?:s?bin|lib\\w*|share|include|etc))(?:/|$)',
    '^[a-z]:/(?:windows|program files)',
  ].join('|'),
);
const TEMPORARY = /^(?:\/tmp|\/var\/tmp|\/dev\/shm|\/var\/folders\/[^/]+\/[^/]+\/t|~\/appdata\/local\/temp)\//;
const HOME = /^(?:\/home\/[^/]+|(?:[A-Z]:)?\/Users\/[^/]+|\/root)(?=\/|$)/;
const UNKNOWN_PART = /[$`]|%\w+%|(?:^|\/)\.\.(?:\/|$)/;

const folded = (path: string): string => fromHome(foldPath(path));

/** No part of it is unknown, and it does not climb out of where it starts. */
export const isExact = (path: string): boolean => !UNKNOWN_PART.test(path);

export const isTemporary = (path: string): boolean => TEMPORARY.test(folded(path));

/** Sure to be the folder itself or to lie under it. */
export const isWithin = (path: string, folder: string): boolean =>
  path === folder || (path.startsWith(`${folder}/`) && isExact(path.slice(folder.length)));

/** One of them may hold the other. */
export function mayMeet(one: string, other: string): boolean {
  const [ours, theirs] = [folded(one).split('/'), folded(other).split('/')];
  for (const [at, name] of ours.entries()) {
    const their = theirs[at];
    if (their === undefined) break;
    if (name === their) continue;
    if (!isExact(name) || !isExact(their) || name === '**' || their === '**') return true;
    if (!(hasWildcard(name) || hasWildcard(their)) || !mayOverlap(name, their)) return false;
  }
  return true;
}

/** The root, a system folder and a home folder are nobody's project. */
function asProject(written: string | undefined): string | undefined {
  const path = written && normalisePath(written);
  if (!path || !isAbsolute(path) || !isExact(path)) return undefined;
  const lower = foldPath(path);
  const isShared = criticalFolder(path, false) ?? criticalFolder(lower, false) ?? SYSTEM_FOLDER.test(lower);
  return isShared || folded(path) === '~' ? undefined : path;
}

export class Place {
  readonly workspace: string | undefined;
  /** The workspace, or else the folder in which the action starts, if that can be a project's. */
  readonly root: string | undefined;
  /** Undefined if it was not sent. */
  readonly unsaved: readonly string[] | undefined;
  readonly absent: readonly string[] | undefined;
  readonly links: readonly string[];
  readonly branch: string | undefined;
  /** Nothing says where the action starts, so its paths stay relative. */
  private readonly isUnplaced: boolean;
  private readonly home: string | undefined;

  constructor({ action, context = {} }: DecisionRequest) {
    const cwd = 'cwd' in action ? action.cwd : undefined;
    const isPlaced = cwd !== undefined && isAnchored(cwd);
    this.workspace = asProject(context.workspace);
    this.root = this.workspace ?? asProject(cwd);
    this.isUnplaced = !isPlaced && !context.workspace;
    this.home = HOME.exec(this.root ?? '')?.[0];
    const located = (path: string) => this.locate(normalisePath(path, this.workspace ?? cwd));
    this.unsaved = context.unsaved?.map(located);
    this.absent = context.absent?.map(located);
    this.links = context.links?.map(located) ?? [];
    this.branch = context.branch || undefined;
  }

  /** `~` is taken for the home folder that the project lies in. */
  locate(path: string): string {
    return this.home && /^~(?:\/|$)/.test(path) ? this.home + path.slice(1) : path;
  }

  isInWorkspace(path: string): boolean {
    return this.workspace !== undefined && isWithin(this.locate(path), this.workspace);
  }

  /** In the workspace or, where none was sent, in the folder from which the agent acts. */
  isInProject(path: string): boolean {
    if (!isAnchored(path)) return this.isUnplaced && isExact(path);
    return this.root !== undefined && isWithin(this.locate(path), this.root);
  }

  holdsUnsaved(path: string): boolean {
    return this.unsaved?.some((each) => mayMeet(path, each)) ?? false;
  }
}
