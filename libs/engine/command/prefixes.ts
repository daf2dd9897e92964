/** Guesses whether a program that no tool describes is a prefix to a command, as in `rtk git push`. */
import type { Invocation, Word } from './invocation.js';
import { programName } from './paths.js';

const names = (list: string) => new Set(list.split(/\s+/));

const TALKS = names(`logger say cowsay figlet banner wall notify-send espeak man info help tldr cheat whatis apropos
  whereis pidof complete compgen`);
/** Programs whose names no other program would use for a subcommand of its own. */
const DISTINCTIVE =
  names(`git hg svn gh glab docker docker-compose podman nerdctl kubectl oc helm terraform tofu terragrunt
  pulumi ansible aws gcloud gsutil az doctl flyctl heroku rclone rsync psql mysql mariadb sqlite3 mongosh redis-cli
  dropdb prisma npm npx pnpm yarn uv uvx systemctl launchctl iptables ufw crontab sudo doas chmod chown pkill killall
  shred rimraf wipefs blkdiscard fdisk parted curl wget scp xargs nohup bash zsh python python3 node perl pwsh powershell`);
/** Ordinary words, which are programs only with arguments like these. */
const TELLING_USE =
  /^(?:find [./~]|kill -|rm (?:-|[/~])|(?:cat|cp|mv|tee) [/~.]|shutdown -[hrP]|tar -?x|timeout \d|env \w+=)/;
/** Prefixes that take any command. */
const PREFIXES = names('rtk');
const BEFORE_COMMAND = /^(?:-.*|run|exec|proxy|wrap|\d+[smh]?|\w+=.*)$/s;
const RTK_MODE = /^(?:err|test|summary)$/;
const MOST_SKIPPED = 12;

export const talksAboutCommands = (program: string): boolean => TALKS.has(program);

/** The words from the first that is neither an option, an option's value nor a verb such as `run`. */
export function commandAfterPrefix({ program, args }: Pick<Invocation, 'program' | 'args'>): Word[] | undefined {
  if (args.length < 2 && !PREFIXES.has(program)) return undefined;
  if (TALKS.has(program) || (args[0]?.text === 'exec' && args.some(({ text }) => text === '--'))) return undefined;
  const head = args.slice(0, MOST_SKIPPED);
  const separator = head.findIndex(({ text }) => text === '--');
  const start = head.findIndex(({ text }, at) => {
    if (BEFORE_COMMAND.test(text) || (PREFIXES.has(program) && RTK_MODE.test(text))) return false;
    return PREFIXES.has(program) || !/^-[\w-]*\w$/.test(args[at - 1]?.text ?? '') || DISTINCTIVE.has(text);
  });
  const first = separator >= 0 && !DISTINCTIVE.has(args[start]?.text ?? '') ? separator + 1 : start;
  return first < 0 ? undefined : args.slice(first);
}

export function isCommand(prefix: string, [name, next]: readonly Word[]): boolean {
  if (!name?.known) return false;
  if (PREFIXES.has(prefix)) return true;
  const program = /^(?:\/usr(?:\/local)?)?\/s?bin\/|\.exe$/.test(name.text) ? programName(name.text) : name.text;
  return next !== undefined && (DISTINCTIVE.has(program) || TELLING_USE.test(`${program} ${next.text}`));
}
