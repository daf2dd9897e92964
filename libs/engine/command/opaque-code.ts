/** Tells code that can be read from code that cannot, and knows the set-up idioms that need no reading. */
import { compileShellGlob } from '../glob.js';
import { literal, type Invocation, type Word } from './invocation.js';
import { nameList, nameMap } from './name-lists.js';
import { programName } from './paths.js';

/** Programs that print shell set-up, with the words that ask for it; none means any use. */
const SET_UP_PROGRAMS = nameMap({
  'ssh-agent dircolors lesspipe lesspipe.sh keychain gpg-agent dbus-launch path_helper resize': '',
  'register-python-argcomplete register-python-argcomplete3 gnome-keyring-daemon': '',
  'pyenv rbenv nodenv goenv jenv plenv phpenv tfenv swiftenv anyenv': 'init virtualenv-init',
  'starship zoxide atuin mcfly oh-my-posh navi': 'init',
  'fnm opam docker-machine poetry': 'env',
  direnv: 'hook export',
  'conda mamba micromamba': 'shell shell.bash shell.zsh shell.posix',
  'brew devbox': 'shellenv',
  'mise rtx': 'activate env hook-env',
  minikube: 'docker-env podman-env completion completions',
  pixi: 'shell-hook',
  pdm: 'venv',
  luarocks: 'path',
  fzf: '--bash --zsh',
  thefuck: '--alias',
  nix: 'print-dev-env',
  uv: 'generate-shell-completion',
  'kubectl helm gh npm pnpm pip docker kind k3d rustup just flux eksctl oc': 'completion completions',
});

function printsSetUp({ program, name, args }: Invocation): boolean {
  const asking = SET_UP_PROGRAMS.get(program);
  if (asking === undefined || name.text.startsWith('.') || name.text.startsWith('/tmp/')) return false;
  const words = nameList(asking);
  return (
    words.length === 0 ||
    words.includes(args[0]?.text ?? '') ||
    (args[0]?.text[0] === '-' && words.includes(args.at(-1)?.text ?? ''))
  );
}

/** `eval "$(pyenv init -)"` and the like. */
export const isSetUp = (from: readonly Invocation[] | undefined): boolean =>
  from !== undefined && from.length > 0 && from.every(printsSetUp);

/** The programs that a word may be, if it only looks them up, as `$(command -v nvim || which vi)` does. */
export function lookedUp({ indirect, from }: Word): Word[] | undefined {
  const looksUp = ({ name, args }: Invocation) =>
    args.every(({ known, glob, text }) => known && !glob && /^[\w.-]+$/.test(text)) &&
    (name.text === 'which' || /^(?:command -v|type -[pP]|whence -p)$/.test(`${name.text} ${args[0]?.text}`));
  if (!indirect || !from?.length || !from.every(looksUp)) return undefined;
  return from.flatMap(({ args }) => args.filter(({ text }) => text[0] !== '-'));
}

const ONE_EXPANSION = /^\s*(?:\$\{?[\w:]+\}?|%\w+%|\$?\(.*\))\s*$/s;

/** Whether none of the text was written out in the command. */
export const isOpaque = (code: Word): boolean =>
  code.indirect ?? (!code.known && code.text.length < 1024 && ONE_EXPANSION.test(code.text));

/** `"$VENV"/bin/python` still names its program, and `tests/*.sh` a script file; `$PROGRAM` and `/bin/r?` do not. */
export function hidesProgram(name: Word): boolean {
  if (name.indirect) return true;
  if (name.known && (!name.glob || /\.(?:sh|bash|py|bats|t)$/.test(name.text))) return false;
  const base = name.text.slice(Math.max(name.text.lastIndexOf('/'), name.text.lastIndexOf('\\')) + 1);
  // `$$` is only ever a number.
  return /[$`)}%*?\]]/.test(base.replaceAll('$$', '')) || (!name.known && base === name.text);
}

const WORTH_HIDING = 'rm dd shred reboot shutdown poweroff halt kill bash sh wipefs mkfs'.split(' ');
const EXPANSIONS = /\$(?:[@*]|\w+|\{[^{}]*\}|\([^()]*\))|`[^`]*`/g;
const NEVER_A_SUBCOMMAND = /^(?:rm|dd|wipefs|mkfs(?:\.\w+)?)$/;

/** The command that a hidden name is probably meant to be: `/bin/r[m]` finds rm, and `rm$x` or `$SUDO rm` is rm if the variable is empty. */
export function commandBehind(name: Word, args: readonly Word[]): readonly Word[] | undefined {
  const { text, glob, known } = name;
  if (text.length > 256) return undefined;
  const written = programName(known ? text : text.replace(EXPANSIONS, ''));
  if (written === '') {
    return /sudo/i.test(text) || NEVER_A_SUBCOMMAND.test(programName(args[0]?.text ?? '')) ? args : undefined;
  }
  const fits =
    glob && known && /\w/.test(written)
      ? compileShellGlob(written)
      : (program: string) => !known && program === written;
  const program = WORTH_HIDING.find(fits);
  return program === undefined ? undefined : [literal(program), ...args];
}
