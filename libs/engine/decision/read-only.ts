/** Which invocations are known to change nothing, for `defaults.command` and for `read_only` in a condition. */
import type { Analysis } from '../command/analyse.js';
import type { Invocation } from '../command/invocation.js';
import { findProgram } from '../command/programs/index.js';
import { codeLoaders, isInstalled, isNowhere, lineage } from './circumstances.js';

/** These only start the program that they are given, which is judged in its own right. */
const TRANSPARENT = new Set(
  `sh bash dash zsh ksh ash busybox eval trap command builtin exec env time timeout gtimeout nice ionice nohup setsid stdbuf
  unbuffer xargs flock caffeinate chronic cmd powershell pwsh`.split(/\s+/),
);

/** These make a shell read a start-up file of the caller's choice. */
const START_UP_FILE = /^--(?:rcfile|init-file)/;

const readsStartUpFile = ({ args }: Invocation): boolean => args.some(({ text }) => START_UP_FILE.test(text));

export const isTransparent = (invocation: Invocation): boolean =>
  TRANSPARENT.has(invocation.program) && isInstalled(invocation) && !readsStartUpFile(invocation);

/** Whole command lines that only report, of programs whose other uses may do anything. `NAME` is any plain operand. */
const QUERIES = new RegExp(
  `^(?:${[
    '(?:cargo|rustc|java|javac|mvn|gcc|g\\+\\+|clang|make|cmake|dotnet|pip3?|gem|brew|psql|mysql|curl) --?version',
    'go (?:version|env(?: NAME)*)',
    'pip3? (?:list|freeze|check|show(?: NAME)+)',
    '(?:brew|gem|apt) (?:list|info|show)(?: NAME| --installed)*',
    'dpkg -[lLsS](?: NAME)*',
    'ip(?: -(?:br|[46sc]))* (?:a|addr|address|r|route|link|neigh)(?: (?:show|list)(?: NAME)*)?',
    'journalctl(?: -[befkrxunpo]+| --(?:no-pager|user|unit|since|until|lines)(?:=NAME)?| NAME)*',
    'ifconfig|mount|nvidia-smi',
  ]
    .join('|')
    .replaceAll('NAME', '\\w[\\w.@:-]*')})$`,
);

const isQuery = ({ program, args }: Invocation): boolean =>
  args.length < 16 &&
  args.every(({ known, glob }) => known && !glob) &&
  QUERIES.test([program, ...args.map(({ text }) => text)].join(' '));

/** The invocations that could change something. */
export function mayChange({ invocations, effects }: Analysis): Invocation[] {
  const parents = new Set(invocations.map(({ parent }) => parent));
  const rereading = new Set(
    invocations.filter(({ name, parent }) => !parent?.args.includes(name)).map(({ parent }) => parent),
  );
  const changing = new Set<Invocation>();
  for (const effect of effects) {
    if (effect.kind === 'read' || effect.kind === 'fetch') continue;
    if (!isNowhere(effect.path)) changing.add(effect.invocation);
  }
  return invocations.filter((invocation) => {
    if (changing.has(invocation)) return true;
    if (invocation.program === '') return false;
    if (!isInstalled(invocation) || codeLoaders(invocation).length > 0 || readsStartUpFile(invocation)) return true;
    // In `sh -c "ls $X"` the unknown part is read as code, and can hold any command.
    if (rereading.has(invocation) && invocation.args.some(({ known }) => !known)) return true;
    if (parents.has(invocation) && isTransparent(invocation)) return false;
    return !findProgram(invocation.program, invocation.shell)?.readOnly?.(invocation) && !isQuery(invocation);
  });
}

/** Those of them that need an allow rule. An unknown program needs one itself, and that vouches for its arguments. */
export const unvouched = (analysis: Analysis): Invocation[] =>
  mayChange(analysis).filter((invocation) => !lineage(invocation).some(({ tentative }) => tentative));
