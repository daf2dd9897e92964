/** Where an agent works, and how paths lie to one another. A path here is normalised, and may hold wildcards. */
import type { DecisionRequest } from '#contract';
import { isAnchored } from '../command/paths.js';
import { criticalFolder } from '../command/system-paths.js';
import { spend } from '../effort.js';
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

/** Windows ignores the case of letters. */
const spelled = (path: string): string => (path[1] === ':' ? path.toLowerCase() : path);

/** Sure to be the folder itself or to lie under it. */
export function isWithin(path: string, folder: string): boolean {
  const [inner, outer] = [spelled(path), spelled(folder)];
  return inner === outer || (inner.startsWith(`${outer}/`) && isExact(inner.slice(outer.length)));
}

interface Name {
  readonly text: string;
  readonly isOpen: boolean;
  readonly isGlob: boolean;
}

const namesIn = (path: string): Name[] =>
  folded(path)
    .split('/')
    .map((text) => ({ text, isOpen: text === '**' || !isExact(text), isGlob: hasWildcard(text) }));

function namesMeet(ours: readonly Name[], theirs: readonly Name[]): boolean {
  for (const [at, name] of ours.entries()) {
    const their = theirs[at];
    if (their === undefined) break;
    if (name.text === their.text) continue;
    if (name.isOpen || their.isOpen) return true;
    if (!(name.isGlob || their.isGlob) || !mayOverlap(name.text, their.text)) return false;
  }
  return true;
}

/** Paths that many others are compared with. */
export class PathList<Item> {
  private readonly entries: (readonly [Name[], Item])[] = [];

  add(path: string, item: Item): void {
    this.entries.push([namesIn(path), item]);
  }

  /** Whether the path may hold, or lie in, that of an item which passes the test. */
  meets(path: string, test: (item: Item) => boolean = () => true): boolean {
    if (this.entries.length === 0) return false;
    spend(this.entries.length);
    const names = namesIn(path);
    return this.entries.some(([theirs, item]) => namesMeet(names, theirs) && test(item));
  }
}

function listOf(paths: readonly string[] = []): PathList<string> {
  const list = new PathList<string>();
  for (const path of paths) list.add(path, path);
  return list;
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
  readonly links: PathList<string>;
  readonly branch: string | undefined;
  readonly namesWorkspace: boolean;
  /** Nothing says where the action starts, so its paths stay relative. */
  private readonly isUnplaced: boolean;
  private readonly home: string | undefined;
  private unsavedList: PathList<string> | undefined;

  constructor({ action, context = {} }: DecisionRequest) {
    const cwd = 'cwd' in action ? action.cwd : undefined;
    this.workspace = asProject(context.workspace);
    this.root = this.workspace ?? asProject(cwd);
    this.namesWorkspace = Boolean(context.workspace);
    this.isUnplaced = !(cwd !== undefined && isAnchored(cwd)) && !this.namesWorkspace;
    this.home = HOME.exec(this.root ?? '')?.[0];
    const located = (path: string) => this.locate(normalisePath(path, this.workspace ?? cwd));
    this.unsaved = context.unsaved?.map(located);
    this.absent = context.absent?.map(located);
    this.links = listOf(context.links?.map(located));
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
    return (this.unsavedList ??= listOf(this.unsaved)).meets(path);
  }
}

/** One spelling for the path of a script, so that it is found however a request names it. */
export function scriptKey(path: string, { action, context }: DecisionRequest): string {
  const start = ('cwd' in action && action.cwd) || context?.workspace;
  const whole = isAnchored(path) || !start ? path : normalisePath(path, start);
  return spelled(whole.replace(HOME, '~'));
}
