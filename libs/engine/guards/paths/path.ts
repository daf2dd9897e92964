/** Gives POSIX, macOS and Windows paths one spelling, without looking at a disk. */
import { resolvePath } from '../../command/paths.js';

const homeVariable = /^(?:\$HOME|\$\{HOME\}|\$env:(?:USERPROFILE|HOME)|%USERPROFILE%|%HOMEDRIVE%%HOMEPATH%)(?=\/|$)/i;
const folderVariables: readonly (readonly [RegExp, string])[] = [
  [homeVariable, '~'],
  [/^(?:%APPDATA%|\$env:APPDATA)(?=\/|$)/i, '~/AppData/Roaming'],
  [/^(?:%LOCALAPPDATA%|\$env:LOCALAPPDATA)(?=\/|$)/i, '~/AppData/Local'],
  [/^(?:%(?:SystemRoot|windir)%|\$env:(?:SystemRoot|windir))(?=\/|$)/i, 'C:/Windows'],
  [/^(?:%ProgramData%|\$env:ProgramData)(?=\/|$)/i, 'C:/ProgramData'],
];

/** The variables that move a program's own files, with the place that each has without it. */
const usualPlaces = new Map(
  Object.entries({
    XDG_CONFIG_HOME: '~/.config',
    XDG_DATA_HOME: '~/.local/share',
    XDG_CACHE_HOME: '~/.cache',
    HERMES_HOME: '~/.hermes',
    CLAUDE_CONFIG_DIR: '~/.claude',
    CODEX_HOME: '~/.codex',
    COPILOT_HOME: '~/.copilot',
    CURSOR_CONFIG_DIR: '~/.cursor',
    GEMINI_CLI_HOME: '~',
    ZDOTDIR: '~',
    ZSH_CUSTOM: '~/.oh-my-zsh/custom',
    GIT_DIR: '.git',
    GIT_COMMON_DIR: '.git',
    GIT_CONFIG_GLOBAL: '~/.gitconfig',
    GIT_CONFIG_SYSTEM: '/etc/gitconfig',
    GH_CONFIG_DIR: '~/.config/gh',
    GNUPGHOME: '~/.gnupg',
    PASSWORD_STORE_DIR: '~/.password-store',
    SOPS_AGE_KEY_FILE: '~/.config/sops/age/keys.txt',
    KUBECONFIG: '~/.kube/config',
    GOOGLE_APPLICATION_CREDENTIALS: '~/.config/gcloud/application_default_credentials.json',
    AWS_SHARED_CREDENTIALS_FILE: '~/.aws/credentials',
    BASH_ENV: '~/.bashrc',
    AWS_CONFIG_FILE: '~/.aws/config',
    AZURE_CONFIG_DIR: '~/.azure',
    CLOUDSDK_CONFIG: '~/.config/gcloud',
    DOCKER_CONFIG: '~/.docker',
    TF_CLI_CONFIG_FILE: '~/.terraformrc',
    RCLONE_CONFIG: '~/.config/rclone/rclone.conf',
    CARGO_HOME: '~/.cargo',
    COMPOSER_HOME: '~/.composer',
    GRADLE_USER_HOME: '~/.gradle',
    HF_HOME: '~/.cache/huggingface',
    NPM_CONFIG_USERCONFIG: '~/.npmrc',
    NETRC: '~/.netrc',
    PGPASSFILE: '~/.pgpass',
  }),
);
const leadingVariable = /^(?:\$(?:env:)?(\w+)|\$\{(?:env:)?(\w+)(?::?\?[^}]*)?\}|%(\w+)%)(?=\/|$)/i;

export const isAbsolute = (path: string): boolean => /^(?:\/|[a-z]:(?:\/|$)|~[\w.-]*(?:\/|$))/i.test(path);

function respell(written: string): string {
  if (!/^[$%]|^\/\/|\\/.test(written)) return written;
  // `\\?\C:\x` and `\\host\C$\x` are both `C:\x`.
  const path = written.replaceAll('\\', '/').replace(/^\/\/(?:[?.]\/([a-z]):|[^/]+\/([a-z])\$)/i, '$1$2:');
  if (path[0] !== '$' && path[0] !== '%') return path;
  const [spelling = '', plain, braced, name = plain ?? braced ?? ''] = leadingVariable.exec(path) ?? [];
  const place = usualPlaces.get(name.toUpperCase());
  if (place) return place + path.slice(spelling.length);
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
