/** Globs over paths, which can also be tried on a shell's glob or on a whole folder. */
import { compiledOnce } from '../../compiled-once.js';
import { spend } from '../../effort.js';
import { foldPath, fromHome, isAbsolute, normalisePath } from './path.js';
import {
  compileAlternatives,
  expandBraces,
  hasWildcard,
  maxAlternatives,
  mayOverlap,
  nameMatcher,
} from './name-glob.js';

export interface PathOptions {
  /** The path holds wildcards that a shell will expand. */
  readonly glob?: boolean;
  /** Everything under the path is touched too. */
  readonly recursive?: boolean;
}

interface Segment {
  readonly text: string;
  readonly fits: (name: string) => boolean;
}

/** Units of effort. */
const costOfStep = 0.15;

const anyDepth: Segment = { text: '**', fits: () => true };

/** One glob without braces, folded. Unless it is absolute it matches at any depth. */
export class PathGlob {
  readonly #segments: readonly Segment[];

  constructor(glob: string) {
    const names = (isAbsolute(glob) ? glob : `**/${glob.replace(/^\*\*\//, '')}`).split('/');
    this.#segments = names.map((text) => (text === '**' ? anyDepth : { text, fits: nameMatcher(text) }));
  }

  /** `names` are the segments of a folded path. */
  matches(names: readonly string[], { glob, recursive }: PathOptions = {}): boolean {
    const segments = this.#segments;
    const fits = (segment: Segment, name: string, position: number) =>
      segment.fits(name) || (glob === true && couldExpandTo(name, segment, segments[position - 1] !== anyDepth));
    if (fitsAll(segments, names, fits)) return true;
    // Any folder might hold a match of `**/x`, so only the folders that the glob spells out count.
    return (
      recursive === true &&
      names.every((name, at) => {
        const segment = segments[at];
        return segment !== undefined && segment !== anyDepth && fits(segment, name, at);
      })
    );
  }
}

/** Only the latest `**` is ever given more names, so this takes at worst segments × names steps. */
function fitsAll(
  segments: readonly Segment[],
  names: readonly string[],
  fits: (segment: Segment, name: string, position: number) => boolean,
): boolean {
  let [position, at] = [0, 0];
  let [afterStars, takenByStars] = [-1, 0];
  while (at < names.length) {
    spend(costOfStep);
    const segment = segments[position];
    if (segment === anyDepth) {
      afterStars = ++position;
      takenByStars = at;
    } else if (segment && fits(segment, names[at] ?? '', position)) {
      position++;
      at++;
    } else if (afterStars >= 0) {
      position = afterStars;
      at = ++takenByStars;
    } else {
      return false;
    }
  }
  return segments.slice(position).every((segment) => segment === anyDepth);
}

/** One name in a command is tried on hundreds of segments. */
const shellGlobMatcher = compiledOnce(nameMatcher);

/** `*` and `*.md` could be nearly any file, so they count only in a folder that the glob has `pinned` down. */
function couldExpandTo(shellGlob: string, { text }: Segment, pinned: boolean): boolean {
  if (!hasWildcard(shellGlob) || text === '' || text === '~') return false;
  if (text.startsWith('.') && !shellGlob.startsWith('.')) return false;
  spend(1 + shellGlob.length / 8);
  if (hasWildcard(text)) return pinned && mayOverlap(shellGlob, text);
  const vague = /^(?!\.)[^*]{0,2}\*|^\?+$/.test(shellGlob);
  return (pinned || !vague) && shellGlobMatcher(shellGlob)(text);
}

/** A path as a tenant's globs see it. It is worked out once for all of them. */
export interface SplitPath {
  readonly names: readonly string[];
  /** With anybody's home folder as `~`. */
  readonly fromHome: readonly string[];
  readonly inUnknownHome: boolean;
}

const namesIn = (path: string): string[] => (path === '/' ? [''] : path.split('/'));

export function splitPath(normalised: string): SplitPath {
  const path = foldPath(normalised);
  return { names: namesIn(path), fromHome: namesIn(fromHome(path)), inUnknownHome: path.startsWith('~') };
}

export const foldGlob = (glob: string): string => foldPath(normalisePath(glob));

function pathGlobsOf(alternatives: readonly string[]) {
  const folded = alternatives.map(foldGlob);
  return {
    globs: folded.map((one) => new PathGlob(`${one.replace(/\/$/, '')}/**`)),
    // `~/x` may be the very file that the glob calls /home/ann/x, as nobody has said whose home `~` is.
    // A glob for a whole home is taken to mean somebody else's: /root/** must not close every `~` path.
    homeGlobs: folded
      .map(fromHome)
      .filter((one) => /^~\/[^*]|^~\/.*[^*/]/.test(one))
      .map((one) => new PathGlob(`${one}/**`)),
  };
}

/** A tenant's glob. It ignores letter case, and a folder that it matches is covered with all that is in it. */
export const pathMatcher = compiledOnce((glob) => {
  const compiled = compileAlternatives(glob.trim(), pathGlobsOf);
  return (path: SplitPath, options?: PathOptions): boolean => {
    const { globs, homeGlobs } = compiled();
    return (
      globs.some((one) => one.matches(path.names, options)) ||
      (path.inUnknownHome ? homeGlobs : globs).some((one) => one.matches(path.fromHome, options))
    );
  };
});

/** Why the glob is refused, if it is. */
export function checkGlob(glob: string): string | undefined {
  if (glob.trim() === '') return 'the glob is empty; remove it';
  if (glob.length > 1024) return 'the glob is longer than 1024 characters; shorten it';
  if (glob.startsWith('!')) return 'a glob cannot be negated with "!"; list only what is to be matched';
  if (glob.split('{').length !== glob.split('}').length) return 'the glob has an unmatched brace; close it';
  if (glob.split('[').length > glob.split(']').length) return 'the glob has an unmatched "["; close it';
  if (expandBraces(glob).length > maxAlternatives) {
    return `the glob's braces give more than ${maxAlternatives} alternatives; use * or several globs`;
  }
  return undefined;
}

/** Why the path glob is refused, if it is. */
export function checkPathGlob(glob: string): string | undefined {
  const path = normalisePath(glob.trim() || '*');
  if (/^\^|\.\*\$$/.test(glob)) return 'this looks like a regular expression; write a glob, such as **/*.pem';
  if (/^\.\.?(?:\/|$)/.test(path)) {
    return 'a policy has no working directory; start the glob with /, ~/ or **/';
  }
  if (/^(?:\$[{a-z]|%\w+%)/i.test(path)) return 'variables are not expanded in a glob; write the path, or ~ for home';
  return checkGlob(glob);
}
