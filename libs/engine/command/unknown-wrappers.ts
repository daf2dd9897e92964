/** Guesses whether a program that the engine does not know is a prefix to a command, as in `rtk git push`. */
import type { Invocation, Word } from './invocation.js';
import { nameSet } from './name-lists.js';
import { programName } from './paths.js';

const TALKS = nameSet(`logger say cowsay figlet banner wall notify-send espeak man info help tldr cheat whatis apropos
  whereis pidof complete compgen`);
/** Their operands are the names of programs or packages, which they do not run. */
const TAKES_NAMES =
  nameSet(`apt apt-get apt-cache apt-mark aptitude dpkg dpkg-query rpm yum dnf zypper pacman yay apk brew port
  snap choco winget scoop pip pip3 gem ldd strings nm objdump`);
/** Programs whose names no other would use for a subcommand, and which do nothing without a subcommand of their own. */
const HAS_VERBS =
  nameSet(`git hg svn gh glab docker docker-compose podman nerdctl kubectl oc helm terraform tofu terragrunt
  pulumi aws gcloud gsutil az doctl flyctl heroku rclone prisma npm pnpm yarn uv systemctl launchctl ufw`);
/** As distinctive, but any operand means something to them, so they count only where a command would start. */
const DISTINCTIVE =
  nameSet(`ansible rsync psql mysql mariadb sqlite3 mongosh redis-cli dropdb npx uvx iptables crontab sudo doas
  chmod chown pkill killall shred rimraf wipefs blkdiscard fdisk parted curl wget scp xargs nohup bash zsh python python3
  node perl pwsh powershell`);
/** What follows these is a name, even if a program has it too. */
const BEFORE_NAME =
  /^(?:(?:un|re)?install|add|remove|update|upgrade|enable|disable|use|info|show|help|search|find|test|explain)$/;
/** Ordinary words, which are programs only with arguments like these. */
const TELLING_USE =
  /^(?:find [./~]|kill -|rm (?:-|[/~])|(?:cat|cp|mv|tee) [/~.]|shutdown -[hrP]|tar -?x|timeout \d|env \w+=)/;
/** Prefixes that take any command. */
const PREFIXES = nameSet('rtk');
const BEFORE_COMMAND = /^(?:-.*|run|exec|proxy|wrap|\d+[smh]?|\w+=.*)$/s;
const RTK_MODE = /^(?:err|test|summary)$/;
const MOST_SKIPPED = 12;

export const talksAboutCommands = (program: string): boolean => TALKS.has(program);

/** The words from a known program on, or else from the first that is no option, option's value or verb like `run`. */
export function commandAfterPrefix({ program, args }: Pick<Invocation, 'program' | 'args'>): Word[] | undefined {
  if (args.length < 2 && !PREFIXES.has(program)) return undefined;
  if (TALKS.has(program) || TAKES_NAMES.has(program)) return undefined;
  const head = args.slice(0, MOST_SKIPPED).map(({ text }) => text);
  // `exec … --` is known to run what follows.
  if (head[0] === 'exec' && args.some(({ text }) => text === '--')) return undefined;
  const start = PREFIXES.has(program)
    ? head.findIndex((text) => !BEFORE_COMMAND.test(text) && !RTK_MODE.test(text))
    : startIn(head);
  return start < 0 ? undefined : args.slice(start);
}

function startIn(words: readonly string[]): number {
  const first = words.findIndex((text, at) => !BEFORE_COMMAND.test(text) && !/^-[\w-]*\w$/.test(words[at - 1] ?? ''));
  if (DISTINCTIVE.has(words[first] ?? '') && !words.slice(0, first).some((text) => HAS_VERBS.has(text))) return first;
  const known = words.findIndex((text) => HAS_VERBS.has(text) || text === '--' || BEFORE_NAME.test(text));
  if (words[known] === '--') return known + 1;
  return HAS_VERBS.has(words[known] ?? '') ? known : first;
}

export function isCommand(prefix: string, [name, next]: readonly Word[]): boolean {
  if (!name?.known) return false;
  if (PREFIXES.has(prefix)) return true;
  const program = /^(?:\/usr(?:\/local)?)?\/s?bin\/|\.exe$/.test(name.text) ? programName(name.text) : name.text;
  return (
    next !== undefined &&
    (HAS_VERBS.has(program) || DISTINCTIVE.has(program) || TELLING_USE.test(`${program} ${next.text}`))
  );
}
