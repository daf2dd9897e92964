/** Which invocations need no allowlist entry under `approvals.default: ask`. */
import type { Analysis } from '../command/analyse.js';
import type { Invocation } from '../command/invocation.js';
import { toolFor } from '../command/tools/index.js';
import { codeLoaders, isInstalled, isNowhere } from './circumstances.js';

const names = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

/** No option of these writes a file or starts a program. The rest are vouched for, use by use, by their tool. */
const ALWAYS_READ_ONLY = names(`: [ [[ test true false echo printf pwd cd pushd popd dirs sleep wait exit return break
  continue shift read export unset local declare typeset readonly set shopt type which whereis whatis getopts
  ls cat tac nl head tail wc cut paste join comm tr fold fmt expand unexpand rev column od hexdump strings seq expr
  grep egrep fgrep zcat diff cmp jq stat du df basename dirname realpath readlink
  md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum cksum
  id whoami groups who w uname arch nproc uptime free vmstat ps pgrep pidof pstree lsof lsblk lscpu lsmod lspci lsusb
  findmnt netstat printenv locale tty cal getconf`);

/** These only start the program that they are given, which is judged in its own right. */
const TRANSPARENT =
  names(`sh bash dash zsh ksh ash busybox eval trap command builtin exec env time timeout gtimeout nice
  ionice nohup setsid stdbuf unbuffer xargs watch flock caffeinate chronic cmd powershell pwsh`);

/** These make a shell read a start-up file of the caller's choice. */
const START_UP_FILE = /^--(?:rcfile|init-file)/;

export const isTransparent = (invocation: Invocation): boolean =>
  TRANSPARENT.has(invocation.program) &&
  isInstalled(invocation) &&
  !invocation.args.some(({ text }) => START_UP_FILE.test(text));

/** The invocations that could change something. */
export function unvouched({ invocations, effects }: Analysis): Invocation[] {
  const parents = new Set(invocations.map(({ parent }) => parent));
  const changing = new Set<Invocation>();
  for (const effect of effects) {
    if (effect.kind === 'read' || effect.kind === 'fetch') continue;
    if (!isNowhere(effect.path)) changing.add(effect.invocation);
  }
  return invocations.filter((invocation) => {
    if (changing.has(invocation)) return true;
    if (invocation.program === '') return false;
    if (!isInstalled(invocation) || codeLoaders(invocation).length > 0) return true;
    return !(parents.has(invocation) && isTransparent(invocation)) && !isReadOnly(invocation);
  });
}

function isReadOnly(invocation: Invocation): boolean {
  const { program, shell, args } = invocation;
  if (shell === 'bash' && ALWAYS_READ_ONLY.has(program)) return true;
  if (program === 'env' && args.length === 0) return true;
  if (program === 'command' && /^-[vV]$/.test(args[0]?.text ?? '')) return true;
  return toolFor(program, shell)?.readOnly?.(invocation) ?? false;
}
