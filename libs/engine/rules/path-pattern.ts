/** A value of `path`. */
import { compiledOnce } from '../compiled-once.js';
import { dialects, plainParts } from '../glob.js';
import { expandBraces, hasWildcard } from '../guards/paths/name-glob.js';
import { foldPath, fromHome, isAbsolute, normalisePath } from '../guards/paths/path.js';
import { foldGlob, pathMatcher, splitPath } from '../guards/paths/path-glob.js';
import { judgePath } from '../guards/paths/path-guard.js';
import type { FileResource } from '../guards/resources.js';
import type { Rule } from '../rule.js';
import { partsOfAlternatives } from './name-patterns.js';
import { rootOf, splitOf } from './subject.js';

/** It may lead out of the folder that it seems to be in: `..`, or `.*`, which some shells expand to that. */
const LEAVES = /(?:^|\/)(?:\.\.(?:\/|$)|\.[*?[])/;

function partsOf(alternative: string): string[][] {
  const folded = foldGlob(alternative);
  return [...new Set([folded, fromHome(folded)])].flatMap((glob) => {
    const names = glob.replace(/\/$/, '').split('/');
    const parts = names.flatMap((name) => plainParts(`/${name}/`, dialects.name));
    // A folder above it that is taken whole matches too.
    return isAbsolute(glob) ? [parts, hasWildcard(rootOf(glob)) ? ['<'] : plainParts(rootOf(glob))] : [parts];
  });
}

/** The path from inside `root`. Where no root is known, a relative path is taken to start in it. */
function inside(root: string | undefined, path: string): string | undefined {
  if (!isAbsolute(path)) return path;
  if (root === undefined) return undefined;
  const [folder, whole] = [`${foldPath(root).replace(/\/$/, '')}/`, `${foldPath(path)}/`];
  return whole.startsWith(folder) ? whole.slice(folder.length, -1) || '.' : undefined;
}

/** One of the globs that a value's braces stand for, as an allow rule reads it. */
interface Alternative {
  readonly glob: string;
  readonly isRelative: boolean;
  /** `path` is from inside the root, if the glob is relative. */
  readonly matches: (path: string) => boolean;
}

function alternativeOf(glob: string): Alternative {
  // Under a folder of their own, the glob and the path are both anchored.
  const anchored = (path: string) => (glob.startsWith('./') ? normalisePath(`/top/${path}`) : path);
  const matcher = pathMatcher(anchored(glob));
  return {
    glob,
    isRelative: !glob.startsWith('**') && !isAbsolute(normalisePath(glob)),
    matches: (path) => matcher(splitPath(anchored(path))),
  };
}

export class PathPattern {
  readonly parts: readonly string[][];
  private readonly matcher;
  private expanded: readonly Alternative[] | undefined;

  constructor(readonly text: string) {
    this.parts = partsOfAlternatives(text.trim(), partsOf);
    this.matcher = pathMatcher(text);
  }

  /** Wide: the file may be, or may hold, one that the glob names. */
  mayMatch(file: FileResource): boolean {
    return this.matcher(splitOf(file), file);
  }

  /** Narrow: the file is sure to be one. A relative glob holds only inside `root`, and after `./` only from its top. */
  covers(file: FileResource, root: string | undefined): boolean {
    if (file.known === false || LEAVES.test(file.path)) return false;
    return this.alternatives.some(({ glob, isRelative, matches }) => {
      // The shell's `*` is one character to `?` and to `[!a]`, but may expand to any name.
      if (file.glob && /[?[]/.test(glob)) return false;
      const path = isRelative ? inside(root, file.path) : file.path;
      return path !== undefined && matches(path);
    });
  }

  /** Whether the glob by itself names a file that falls under the built-in rule, as `.env.test` does and `src/**` does not. */
  spellsOut(rule: Rule, { access }: FileResource): boolean {
    return this.alternatives.some(({ glob }) => {
      const path = normalisePath(glob.replace(/\*+|\?/g, '_'));
      return judgePath({ access, path }).some((hit) => hit.rule === rule);
    });
  }

  private get alternatives(): readonly Alternative[] {
    return (this.expanded ??= expandBraces(this.text.trim()).map(alternativeOf));
  }
}

export const pathPattern = compiledOnce((text) => new PathPattern(text));
