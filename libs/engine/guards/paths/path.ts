/** Gives POSIX, macOS and Windows paths one spelling, without looking at a disk. */
import { resolvePath } from '../../command/paths.js';

const homeVariable = /^(?:\$HOME|\$\{HOME\}|\$env:(?:USERPROFILE|HOME)|%USERPROFILE%|%HOMEDRIVE%%HOMEPATH%)(?=\/|$)/i;
const folderVariables: readonly (readonly [RegExp, string])[] = [
  [homeVariable, '~'],
  [/^\$\{?XDG_CONFIG_HOME\}?(?=\/|$)/, '~/.config'],
  [/^(?:%APPDATA%|\$env:APPDATA)(?=\/|$)/i, '~/AppData/Roaming'],
  [/^(?:%LOCALAPPDATA%|\$env:LOCALAPPDATA)(?=\/|$)/i, '~/AppData/Local'],
  [/^(?:%(?:SystemRoot|windir)%|\$env:(?:SystemRoot|windir))(?=\/|$)/i, 'C:/Windows'],
  [/^(?:%ProgramData%|\$env:ProgramData)(?=\/|$)/i, 'C:/ProgramData'],
];

export const isAbsolute = (path: string): boolean => /^(?:\/|[a-z]:(?:\/|$)|~[\w.-]*(?:\/|$))/i.test(path);

function respell(written: string): string {
  if (!/^[$%]|^\/\/|\\/.test(written)) return written;
  // `\\?\C:\x` and `\\host\C$\x` are both `C:\x`.
  const path = written.replaceAll('\\', '/').replace(/^\/\/(?:[?.]\/([a-z]):|[^/]+\/([a-z])\$)/i, '$1$2:');
  if (path[0] !== '$' && path[0] !== '%') return path;
  return folderVariables.reduce((result, [variable, folder]) => result.replace(variable, folder), path);
}

/** Forward slashes, no `.` or `..` but leading ones, the home folder as `~`. Letter case is kept. */
export function normalisePath(written: string, cwd?: string): string {
  const folder = cwd === undefined ? undefined : respell(cwd);
  return resolvePath(respell(written), folder, folder?.[1] === ':');
}

/** Outside Windows a backslash is part of a name, so `/etc/a\..\..\b` has two readings. */
export function readingsOf(written: string, cwd?: string): string[] {
  const path = normalisePath(pathInFileUrl(written) ?? written, cwd);
  return written.includes('\\..') && path[1] !== ':' ? [path, resolvePath(written, cwd)] : [path];
}

/** Other routes to the same file: macOS's links, a process's root, and Windows' drives under WSL, Git Bash or Cygwin. */
const aliasRoot = /^(?:\/system\/volumes\/data|\/proc\/[^/]+\/root|\/private(?=\/(?:etc|var|tmp)(?:\/|$)))+(?=\/)/;
const mountedDrive = /^(?:\/mnt|\/cygdrive)?\/([a-z])(?=\/(?:windows|users|programdata)(?:\/|$))/;
const homeFolder = /^(?:(?:\/var)?\/home\/[^/]+|(?:[a-z]:)?\/users\/[^/]+|(?:\/var)?\/root|~[^/]+)(?=\/|$)/;
const maxNameLength = 255;
/** Most paths are like this, and have nothing else to fold. */
const plainRelative = /^\w(?:[\w/-]|\.\w)*$/;

/** For wide comparison: lower case, and without what some file system ignores. */
export function foldPath(normalised: string): string {
  const lower = normalised.toLowerCase();
  if (lower.length <= maxNameLength && plainRelative.test(lower)) return lower;
  const path = lower.normalize('NFC').replace(aliasRoot, '').replace(mountedDrive, '$1:');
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
