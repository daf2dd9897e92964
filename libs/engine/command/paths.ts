/** Brings the spellings of a path to one form, without touching the file system. */
import type { Invocation, Word } from './invocation.js';

const DRIVE = /^[a-z]:(?:[\\/]|$)/i;
const NEEDS_NORMALISING = /\/\/|(?:^|\/)\.\.?(?:\/|$)|.\/$/;
const ROOT_ALIAS = /^(?:\/proc\/(?:self|thread-self|\d+)\/root)+(?=\/|$)/;

/** Joins a path to a directory and resolves `.` and `..`. A path that starts with an unknown part stays unjoined. */
export function resolvePath(path: string, cwd: string | undefined, windows = false): string {
  let text = windows || DRIVE.test(path) ? path.replaceAll('\\', '/').replace(/^\/\/\?\//, '') : path;
  if (windows && text.startsWith('//')) return `/${normalise(text)}`;
  if (windows && text.startsWith('/') && cwd && DRIVE.test(cwd)) text = cwd.slice(0, 2) + text;
  if (cwd !== undefined && !isAnchored(text)) text = `${cwd}/${text}`;
  if (DRIVE.test(text)) return text.charAt(0).toUpperCase() + ':' + normalise(`/${text.slice(2)}`);
  const normal = NEEDS_NORMALISING.test(text) ? normalise(text) : text;
  return normal.startsWith('/proc/') ? normal.replace(ROOT_ALIAS, '') || '/' : normal;
}

export const pathOf = (word: Word, { cwd, shell }: Pick<Invocation, 'cwd' | 'shell'>): string =>
  resolvePath(word.text, cwd, shell !== 'bash');

export const baseName = (path: string): string => path.split('/').findLast(Boolean) ?? path;

/** `Invocation.program` for a name as it was written. */
export function programName(name: string): string {
  const base = name.slice(Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1).toLowerCase();
  return base.endsWith('.exe') ? base.slice(0, -4) : base;
}

export const isAnchored = (path: string): boolean =>
  path[0] === '/' ||
  path[0] === '~' ||
  path[0] === '$' ||
  path[0] === '`' ||
  DRIVE.test(path) ||
  (path[0] === '%' && /^%\w+%\//.test(path));

function normalise(path: string): string {
  let absolute = path[0] === '/';
  const segments: string[] = [];
  for (const segment of path.split('/')) {
    if (segment === '' || segment === '.') continue;
    const last = segments.at(-1);
    if (segment !== '..') {
      segments.push(segment);
    } else if (!absolute && segments.length === 1 && last?.startsWith('~')) {
      segments[0] = 'home';
      absolute = true;
    } else if (last !== undefined && last !== '..' && !last.includes('$')) {
      segments.pop();
    } else if (!absolute || last !== undefined) {
      segments.push(segment);
    }
  }
  if (absolute) return `/${segments.join('/')}`;
  // `./~` is a file, not the home folder.
  return (path[0] !== '~' && segments[0]?.startsWith('~') ? './' : '') + (segments.join('/') || '.');
}
