/** Guesses whether a program that the engine does not know is a prefix to a command, as in `rtk git push`. */
import { isVerb, nounOf } from './guesses/phrase.js';
import type { Invocation, Word } from './invocation.js';
import { nameSet } from './name-lists.js';
import { programName } from './paths.js';
import { findRow } from './tables/index.js';
import type { Listed } from './tables/row.js';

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
/** A wrapper takes few operands of its own, such as the name of an environment. */
const MOST_OWN_OPERANDS = 2;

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

/** The arguments before the command that it is taken to run, which is judged in its own right. */
export function ownArguments(invocation: Invocation): readonly Word[] {
  const { program, args } = invocation;
  const command = commandAfterPrefix(invocation);
  if (!command || !isCommand(program, command)) return args;
  // In `acme node drain` the word is a noun.
  const isNoun = command[0]?.text === 'node' && /^[a-z]+$/.test(command[1]?.text ?? '');
  return isNoun ? args : args.slice(0, -command.length);
}

/**
 * A dangerous use of a program that has a row, as in `withenv prod vercel --prod`. Only the row is asked: tracing
 * the command would add invocations and effects, and those count under ruleset 1 too.
 */
export function wrappedListedUse(invocation: Invocation): Listed | undefined {
  if (TAKES_NAMES.has(invocation.program) || findRow(invocation.program)) return undefined;
  const { args } = invocation;
  const own = ownArguments(invocation).slice(0, MOST_SKIPPED);
  let operands = 0;
  for (const [at, name] of own.entries()) {
    const { text, known } = name;
    if (BEFORE_NAME.test(text) || operands > MOST_OWN_OPERANDS) return undefined;
    const previous = own[at - 1]?.text ?? '';
    const isOperand = !BEFORE_COMMAND.test(text) && !/^-[\w-]*\w$/.test(previous);
    const isMarked = previous === '--';
    if (isOperand && !isMarked && isVerb(text)) return undefined;
    if (isOperand) operands++;
    // `acme route add` has a subcommand that happens to be a program's name.
    const row = known && (isMarked || !(isVerb(text) || nounOf(text))) ? findRow(text) : undefined;
    if (!row) continue;
    const listed = row.judge({ ...invocation, program: text, name, args: args.slice(at + 1) });
    if (typeof listed !== 'object') continue;
    // A name with neither a telling word nor an option after it may be anything.
    if (isMarked || listed.cause.length > 0 || args[at + 1]?.text[0] === '-')
      return { ...listed, cause: [name, ...listed.cause] };
  }
  return undefined;
}
