/** The programs for which an entry could allow far more than its words show. */

const names = (list: string) => new Set(list.trim().split(/\s+/));

/** Versions are left off: `python3.12` is `python`. */
const interpreters = names(`
  sh bash zsh dash ash ksh csh tcsh fish nu pwsh powershell cmd wsl busybox eval exec source . command builtin
  python pythonw py pypy ipython node nodejs deno bun tsx ts-node ruby irb perl php lua luajit r rscript julia java
  jshell groovy scala elixir iex erl ghci tclsh expect osascript cscript wscript mshta rundll awk gawk mawk
  psql mysql mariadb sqlite duckdb mongo mongosh redis-cli valkey-cli sqlcmd sqlplus cqlsh clickhouse-client
`);

const launchers = names(`
  sudo su doas pkexec runuser gosu env nohup timeout time nice ionice chrt taskset stdbuf setsid flock watch xargs
  parallel chroot nsenter unshare strace ltrace gdb script screen tmux at batch systemd-run start start-process
  invoke-expression invoke-command npx pnpx bunx uvx pipx nix-shell ssh mosh
`);

/** What these do to one operand says nothing about whether they may do it to the next. */
const damaging = names(`
  rm rmdir unlink shred truncate dd mv ln tee find sed chmod chown chgrp kill pkill killall taskkill mount umount
  del erase rd remove-item stop-process
`);

/** Subcommands whose later words are a program or a script, as in `docker exec` and `npm run`. */
const launching = names('run run-script exec x dlx eval shell ssh rsh debug foreach');

const NO_OPERAND = /^(?:[-+]|\/dev\/(?:stdin|fd\/0)$|\/[a-z]$)/i;
/** Options whose value sets something up, and is not what to run. */
const SSH_SETTING = /^-[A-Za-z]*[BbcDEeFIiJLlmOopQRSWw]$/;
const INTERPRETER_SETTING = /^(?:[-+][a-z]*[oO]|-[WXIr]|--(?:rcfile|require|import)|-ExecutionPolicy)$/;
const TERMINAL = /^(?:-it|-ti|--interactive)$/;
const OPENS_SHELL = /^(?:shell|ssh|rsh|exec)$/;
const REMOTE_SHELL = /^(?:ssh|mosh)$/;
const CARRIER = /^(?:ssh|mosh) |^(?:docker|docker-compose|podman|nerdctl|kubectl|oc|lxc|incus) (?:.* )?(?:exec|run) /;

const programOf = (word = ''): string =>
  word
    .slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1)
    .toLowerCase()
    .replace(/(?<=[a-z])[\d.]*(?:\.exe)?$/, '');

const isRunner = (word = ''): boolean => interpreters.has(programOf(word)) || launchers.has(programOf(word));

const launches = ([name, ...args]: readonly string[]): boolean =>
  isRunner(name) || args.some((word) => launching.has(word));

/** A shell, interpreter or launcher that is not told what to run: `python -i`, `ssh host`, `docker exec db bash`. */
export function isBare(words: readonly string[]): boolean {
  if (!launches(words)) return false;
  const isRemote = REMOTE_SHELL.test(programOf(words[0]));
  const takesValue = isRemote ? SSH_SETTING : INTERPRETER_SETTING;
  const operands = words.filter((word, at) => !NO_OPERAND.test(word) && !takesValue.test(words[at - 1] ?? ''));
  if (isRemote ? operands.length < 3 : words.some((word) => TERMINAL.test(word))) return true;
  const last = operands.at(-1) ?? '';
  return isRunner(words[0]) ? isRunner(last) : interpreters.has(programOf(last)) || OPENS_SHELL.test(last);
}

/** Whether any argument of this invocation may become a wildcard. */
export const mayVary = (words: readonly string[]): boolean => !launches(words) && !damaging.has(programOf(words[0]));

/** Whether a normalised command carries another to a different host or container. */
export const isCarrier = (command: string): boolean => CARRIER.test(command);
