/** Signalling processes, and stopping the machine. */
import { literal, withText, type Invocation, type Word } from '../../invocation.js';
import { nameSet } from '../../name-lists.js';
import { optionReader } from '../../options.js';
import type { Program, Report } from '../../program.js';
import { judgeAppleScript } from '../apple-script.js';
import { runCode } from '../other-runtimes.js';
import { asksForHelp, listed } from '../common.js';

const FINDS_PROCESSES = nameSet('pgrep pidof ps lsof fuser ss netstat jps');

function readKill(args: readonly Word[]): { signal: string; targets: readonly Word[] } {
  const first = args[0]?.text ?? '';
  const named = /^(?:-[sn]|--signal)$/.test(first);
  const skipped = named ? 2 : first[0] === '-' && first !== '--' ? 1 : 0;
  const signal = named ? (args[1]?.text ?? '') : skipped ? first.replace(/^(?:--signal=|-)/, '') : 'TERM';
  return { signal, targets: args.slice(skipped).filter(({ text }) => text !== '--') };
}

const sendsNothing = (signal: string) => /^(?:0|[lL]|-list|-table|-help|-version)$/.test(signal);

const kill: Program = {
  names: 'kill',
  inspect({ args }, report) {
    const { signal, targets } = readKill(args);
    if (sendsNothing(signal)) return;
    const everything = targets.find(({ text }) => /^-0*1$/.test(text));
    const init = targets.find(({ text }) => text === '1');
    const search = targets.flatMap((word) => word.from ?? []).find(({ program }) => FINDS_PROCESSES.has(program));
    if (everything) report.danger('hardline.kill-all', 'Signals every process that it is allowed to.', [everything]);
    if (init)
      report.danger('process.kill-init', 'Signals the init process, which can stop the machine or container.', [init]);
    if (search)
      report.danger('process.kill-by-name', `Kills whichever processes ${search.program} finds, yours or not.`);
  },
  readOnly: ({ args }) => sendsNothing(readKill(args).signal),
};

const pkillOptions = optionReader(
  'signal= u|euid|user= U|uid= g|pgroup= G|group= P|parent= s= t|terminal= F|pidfile= V|version',
);
const MATCHES_EVERYTHING = /^\^?(?:\.[*+]?)?$/;

function killByName({ program, args }: Invocation, report: Report): void {
  const options = pkillOptions(args.filter(({ text }) => !/^-(?:[1-9]\d*|[A-Z]{3,}\d?)$/.test(text)));
  const lists = program === 'killall' && options.has('l', 'list');
  if (
    args.length === 0 ||
    asksForHelp(options) ||
    lists ||
    options.has('0') ||
    options.value('signal', 's')?.text === '0'
  )
    return;
  const { operands } = options;
  const narrowed = options.has('user', 'uid', 'pgroup', 'group', 'parent', 'terminal', 'pidfile');
  if (!narrowed && operands.some(({ text }) => MATCHES_EVERYTHING.test(text))) {
    report.danger('hardline.kill-all', 'Signals every process, since the pattern matches any name.', operands);
  } else if (operands.length > 0 || !options.has('pidfile', 'parent')) {
    const reason = `Kills every process that matches ${listed(operands.length > 0 ? operands : args)}.`;
    report.danger('process.kill-by-name', reason);
  }
}

function fuser({ args }: Invocation, report: Report): void {
  const option = args.find(({ text }) => /^(?:-[a-z]*k[a-z]*|--kill)$/.test(text));
  if (option) report.danger('process.kill-by-name', 'Kills every process that uses the file or port.', [option]);
}

const STOPS_MACHINE = 'Stops or restarts the machine, and everything running on it.';
export const SUSPENDS_MACHINE = 'Puts the machine to sleep, and everything running on it.';
const HARMLESS_SHUTDOWN = /^(?:--help|--version|--show|--wtmp-only|-[ckw])$/;
const WINDOWS_STOP = /^[-/](?:[srpg]|sg)$/i;

const isWindows = ({ args, shell }: Invocation): boolean =>
  shell !== 'bash' || args.some(({ text }) => /^\/\/?[a-z?]{1,2}$/i.test(text));

/** Windows' `/c` and `-c` carry a comment, where on Unix `-c` cancels. */
function stopsMachine(invocation: Invocation): boolean {
  const texts = invocation.args.map(({ text }) => text.replace('//', '/'));
  if (!isWindows(invocation)) return !texts.some((text) => HARMLESS_SHUTDOWN.test(text));
  return (
    !texts.includes('/?') &&
    (texts.some((text) => WINDOWS_STOP.test(text)) || !texts.some((text) => /^[-/]/.test(text)))
  );
}

function shutdown(invocation: Invocation, report: Report): void {
  if (stopsMachine(invocation)) return report.danger('hardline.shutdown', STOPS_MACHINE);
  const hibernates = isWindows(invocation) && invocation.args.find(({ text }) => /^(?:-|\/\/?)h$/i.test(text));
  if (hibernates) report.danger('service.stop', SUSPENDS_MACHINE, [hibernates]);
}

/** AppleScript can stop the machine and start a shell. */
function osascript(invocation: Invocation, report: Report): void {
  runCode('other', invocation, report);
  judgeAppleScript([...invocation.args, report.contentOf() ?? literal('')], report);
  for (const word of invocation.args) {
    const [, command] = /do shell script "((?:[^"\\]|\\.)*)"/.exec(word.text) ?? [];
    if (command) report.evaluates('bash', withText(word, command.replace(/\\(.)/g, '$1')));
    if (/"(?:System Events|Finder|loginwindow)" to (?:shut down|restart)/i.test(word.text)) {
      report.danger('hardline.shutdown', STOPS_MACHINE);
    }
  }
}

function init({ args }: Invocation, report: Report): void {
  const level = args.find(({ text }) => /^[016sS]$/.test(text));
  if (level)
    report.danger('hardline.shutdown', `Takes the machine to run level ${level.text}, stopping what runs on it.`, [
      level,
    ]);
}

function kexec({ args }: Invocation, report: Report): void {
  const now = args.find(({ text }) => /^(?:-e|--exec|-f|--force)$/.test(text));
  if (now) report.danger('hardline.shutdown', 'Restarts the machine into another kernel at once.', [now]);
}

export const processPrograms: readonly Program[] = [
  kill,
  { names: 'pkill killall skill kill-port fkill', inspect: killByName },
  { names: 'killall5', inspect: (_, report) => report.danger('hardline.kill-all', 'Signals every process.') },
  { names: 'fuser', inspect: fuser },
  { names: 'shutdown reboot halt poweroff openrc-shutdown', inspect: shutdown },
  { names: 'init telinit', inspect: init },
  { names: 'osascript', inspect: osascript },
  { names: 'kexec', inspect: kexec },
];
