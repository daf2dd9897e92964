/** Gives POSIX, macOS and Windows paths one spelling, without looking at a disk. */

const homeVariable = /^(?:\$HOME|\$\{HOME\}|\$env:(?:USERPROFILE|HOME)|%USERPROFILE%|%HOMEDRIVE%%HOMEPATH%)(?=\/|$)/i;
const folderVariables: readonly (readonly [RegExp, string])[] = [
  [homeVariable, '~'],
  [/^\$\{?XDG_CONFIG_HOME\}?(?=\/|$)/, '~/.config'],
  [/^(?:%APPDATA%|\$env:APPDATA)(?=\/|$)/i, '~/AppData/Roaming'],
  [/^(?:%LOCALAPPDATA%|\$env:LOCALAPPDATA)(?=\/|$)/i, '~/AppData/Local'],
  [/^(?:%(?:SystemRoot|windir)%|\$env:(?:SystemRoot|windir))(?=\/|$)/i, 'C:/Windows'],
  [/^(?:%ProgramData%|\$env:ProgramData)(?=\/|$)/i, 'C:/ProgramData'],
];

const rootOf = (path: string): string => /^(?:\/|[a-z]:(?:\/|$)|~[\w.-]*(?:\/|$))/i.exec(path)?.[0] ?? '';

export const isAbsolute = (path: string): boolean => rootOf(path) !== '';

function respell(written: string): string {
  // `\\?\C:\x` and `\\host\C$\x` are both `C:\x`.
  const path = written.replaceAll('\\', '/').replace(/^\/\/(?:[?.]\/([a-z]):|[^/]+\/([a-z])\$)/i, '$1$2:');
  if (path[0] !== '$' && path[0] !== '%') return path;
  return folderVariables.reduce((result, [variable, folder]) => result.replace(variable, folder), path);
}

/** Forward slashes, no `.` or `..` but leading ones, the home folder as `~`. Letter case is kept. */
export function normalisePath(written: string, cwd?: string): string {
  const own = respell(written);
  const path = cwd === undefined || isAbsolute(own) ? own : `${respell(cwd)}/${own}`;
  const root = rootOf(path);
  let base = root === '' || root.endsWith('/') ? root : `${root}/`;
  if (base[1] === ':') base = base.toUpperCase();

  const segments: string[] = [];
  for (const segment of path.slice(root.length).split('/')) {
    if (segment === '' || segment === '.') continue;
    if (segment !== '..') segments.push(segment);
    else if (segments.length > 0 && segments.at(-1) !== '..') segments.pop();
    else if (base === '') segments.push('..');
    else if (base.startsWith('~')) {
      base = '/';
      segments.push('home');
    }
  }
  return segments.length > 0 ? base + segments.join('/') : base.replace(/(?<=.)\/$/, '') || '.';
}

/** Other routes to the same file: macOS's links, a process's root, and Windows' drives under WSL, Git Bash or Cygwin. */
const aliasRoot = /^(?:\/system\/volumes\/data|\/proc\/[^/]+\/root|\/private(?=\/(?:etc|var|tmp)(?:\/|$)))+(?=\/)/;
const mountedDrive = /^(?:\/mnt|\/cygdrive)?\/([a-z])(?=\/(?:windows|users|programdata)(?:\/|$))/;
const homeFolder = /^(?:(?:\/var)?\/home\/[^/]+|(?:[a-z]:)?\/users\/[^/]+|(?:\/var)?\/root|~[^/]+)(?=\/|$)/;
const maxNameLength = 255;

/** For wide comparison: lower case, and without what some file system ignores. */
export function foldPath(normalised: string): string {
  const path = normalised.toLowerCase().normalize('NFC').replace(aliasRoot, '').replace(mountedDrive, '$1:');
  if (path.length <= maxNameLength && !/[. ](?:\/|$)|:[^/]|\0/.test(path)) return path;
  return path.split('\0', 1).join('').split('/').map(foldName).join('/');
}

/** Windows drops a name's trailing dots and spaces, and `name::$DATA` is the file itself. */
function foldName(name: string): string {
  const short = name.length > maxNameLength ? name.slice(0, 127) + name.slice(-128) : name;
  return short.replace(/::\$data$/, '').replace(/(?<=[^. ])[. ]+$/, '');
}

/** A folded path with anybody's home folder as `~`. */
export const fromHome = (folded: string): string => folded.replace(homeFolder, '~');

/** The path in a `file:` URL. */
export function pathInFileUrl(url: string): string | undefined {
  const path = /^file:(?:\/\/[^/]*)?(\/[^?#]*)/i.exec(url)?.[1]?.replace(/^\/(?=[a-z]:)/i, '');
  return path?.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}
