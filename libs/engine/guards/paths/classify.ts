/** Says which protections cover a path. */
import { dialects, sectionsOf } from '../../glob.js';
import { foldPath, fromHome, isAbsolute } from './path.js';
import { PathGlob, type PathOptions } from './path-glob.js';
import { protections, startupNameInUnknownFolder, type Protection } from './protected-paths.js';
import { expandBraces, hasWildcard } from './name-glob.js';

const globsIn = (list = ''): string[] => list.split(/\s+/).filter(Boolean).flatMap(expandBraces);

const sourceOf = (glob: string): string =>
  glob
    .split('/**')
    .map((part) => sectionsOf(part, dialects.name, '[^/]').join('[^/]*'))
    .join('(?:/.*)?');

/** Globs that begin alike share that beginning, so that a name which begins otherwise is ruled out once for them all. */
function anyOf(globs: string[]): string {
  const groups = groupBy(globs, (glob) => /^[\w.~*]/.exec(glob)?.[0] ?? '');
  const sources = [...groups].map(
    ([start, some]) => `${sourceOf(start)}(?:${some.map((glob) => sourceOf(glob.slice(start.length))).join('|')})`,
  );
  return sources.length > 0 ? `(?:${sources.join('|')})$` : '[]';
}

/** The built-in globs are trusted, so one native expression can stand for a whole list of them. */
function expressionFor(globs: string[]): RegExp {
  const isAnchored = (glob: string) => isAbsolute(glob) || glob.startsWith('[a-z]:');
  const floating = globs.filter((glob) => !isAnchored(glob));
  return new RegExp(`^(?:${anyOf(globs.filter(isAnchored))}|(?:[^/]*/)*?${anyOf(floating)})`, 's');
}

class ProtectionMatcher {
  #files: RegExp | undefined;
  #folders: RegExp | undefined;
  #globsByInitial: Map<string, PathGlob[]> | undefined;

  constructor(readonly protection: Protection) {}

  covers(path: string, { glob, recursive }: PathOptions): boolean {
    const { globs, folders, except } = this.protection;
    const matches =
      (this.#files ??= expressionFor(globsIn(globs))).test(path) ||
      (recursive && folders && (this.#folders ??= expressionFor(globsIn(folders))).test(path)) ||
      (glob && hasWildcard(path) && this.#couldExpand(path.split('/')));
    return Boolean(matches) && !except?.test(path);
  }

  /** A glob is tried only if the path's root, or one of its names, begins as the glob does. */
  #couldExpand(names: string[]): boolean {
    const byInitial = (this.#globsByInitial ??= groupByInitial(globsIn(this.protection.globs)));
    const initials = new Set(names.map((name) => name.charAt(0) || '/'));
    const candidates = initials.has('?') || initials.has('[') ? byInitial.keys() : initials;
    return [...candidates].some((initial) =>
      byInitial.get(initial)?.some((glob) => glob.matches(names, { glob: true })),
    );
  }
}

function groupBy(globs: string[], keyOf: (glob: string) => string): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const glob of globs) groups.set(keyOf(glob), [...(groups.get(keyOf(glob)) ?? []), glob]);
  return groups;
}

function groupByInitial(globs: string[]): Map<string, PathGlob[]> {
  const groups = [...groupBy(globs, (glob) => glob.charAt(0))];
  return new Map(groups.map(([initial, some]) => [initial, some.map((glob) => new PathGlob(glob))]));
}

const matchers = protections.map((protection) => new ProtectionMatcher(protection));
const secretMatchers = matchers.filter(({ protection }) => protection.secret);

/** One expression for all takes milliseconds to compile, which a program that judges a single command would not earn back. */
const PATHS_BEFORE_COMPILING = 100;

/** Most paths have no protection, which that expression tells sooner than one for each. */
function anyCovers(some: readonly ProtectionMatcher[]): (path: string, recursive?: boolean) => boolean {
  const union = (list: 'globs' | 'folders') =>
    expressionFor(some.flatMap(({ protection }) => globsIn(protection[list])));
  let files: RegExp | undefined;
  let folders: RegExp | undefined;
  let asked = 0;
  return (path, recursive = false) =>
    asked++ < PATHS_BEFORE_COMPILING ||
    (files ??= union('globs')).test(path) ||
    (recursive && (folders ??= union('folders')).test(path));
}

const [mayBeProtected, mayBeSecret] = [anyCovers(matchers), anyCovers(secretMatchers)];

/** No file system takes a longer path; of a longer one, both ends are judged. */
const maxPathLength = 4096;

/** At most one protection of each category. Unless the access `changes` the file, only secrets count. */
export function protectionsOf(normalised: string, changes: boolean, options: PathOptions = {}): Protection[] {
  const whole = fromHome(foldPath(normalised));
  const path = (whole.length > maxPathLength ? whole.slice(0, 2048) + whole.slice(-2048) : whole)
    // From an unknown directory, enough `..` end at the root.
    .replace(/^(?:\.\.\/){2,}(?=(?:etc|boot|usr|proc)\/)/, '/')
    .replace(startupNameInUnknownFolder, '~/$1');

  const found: Protection[] = [];
  if (!options.glob && !(changes ? mayBeProtected : mayBeSecret)(path, options.recursive)) return found;
  for (const matcher of changes ? matchers : secretMatchers) {
    const { category } = matcher.protection.rule;
    if (found.some(({ rule }) => rule.category === category)) continue;
    if (matcher.covers(path, options)) found.push(matcher.protection);
  }
  return found;
}
