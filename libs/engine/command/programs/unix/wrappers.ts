/** Programs that start another program with a changed environment, priority, limit or tracer. */
import { shellQuote } from '../../../shell-quote.js';
import { joinWords, literal, withText, type Invocation, type Word } from '../../invocation.js';
import { nameList } from '../../name-lists.js';
import { optionReader, type Options } from '../../options.js';
import type { Program, Report } from '../../program.js';
import { always, asksForHelp, takeVariables, unixProgram } from '../common.js';
import { located } from './printers.js';

interface Wrapper {
  readonly options?: string;
  /** How many operands stand before the command. */
  readonly skip?: number;
  /** Options with which nothing is started. */
  readonly idle?: string;
  /** It changes something itself, so it is not read-only even if its command is. */
  readonly changes?: boolean;
  /** Without a command it starts a shell. */
  readonly shell?: boolean;
}

/** In `options`, the long names `output`, `chdir` and `command` mean a file written, a directory and a shell text. */
function wrapper(names: string, { options = '', skip = 0, idle = '', changes, shell }: Wrapper = {}): Program {
  const read = optionReader(options, { stopAtOperand: true, abbreviations: true });
  const idleOptions = nameList(idle);
  return {
    names,
    inspect({ args }, report) {
      const given = read(args);
      if (asksForHelp(given) || given.has(...idleOptions)) return;
      for (const file of given.values('output')) report.writes(file);
      const operands = given.operands.slice(skip);
      const command = operands[0]?.text === '--' ? operands.slice(1) : operands;
      const text =
        given.value('command') ?? (/^(?:-c|--command)$/.test(command[0]?.text ?? '') ? command[1] : undefined);
      const runOptions = { cwd: given.value('chdir') };
      if (text) report.evaluates('bash', text, runOptions);
      else if (command.length > 0) report.runs(command, runOptions);
      else if (shell) report.evaluatesInput('bash', runOptions);
    },
    readOnly: ({ args }) => !changes && !read(args).has('output'),
  };
}

const envOptions = optionReader('u|unset= C|chdir= S|split-string= a|argv0= P= i|ignore-environment 0|null v|debug', {
  stopAtOperand: true,
  abbreviations: true,
});

const env: Program = {
  names: 'env genv cross-env',
  inspect({ args }, report) {
    const options = envOptions(args);
    if (asksForHelp(options)) return;
    const split = options.value('split-string');
    if (split) return report.evaluates('bash', joinWords([literal('env'), split, ...options.operands.map(quoted)]));
    const { env, command } = takeVariables(options.operands.slice(options.operands[0]?.text === '-' ? 1 : 0));
    if (command.length > 0) report.runs(command, { env, cwd: options.value('chdir') });
    else if (!options.has('ignore-environment')) report.printsEnvironment();
  },
  readOnly: always,
};

/** The word as shell text that gives it back. */
export const quoted = (word: Word): Word =>
  word.known && !word.glob ? withText(word, shellQuote(word.text, 'literal')) : word;

const watchOptions = optionReader('n|interval= d|differences? q|equexit= x|exec', { stopAtOperand: true });

const watch: Program = {
  names: 'watch viddy',
  inspect({ args }, report) {
    const options = watchOptions(args);
    if (options.has('exec')) report.runs(options.operands);
    else if (options.operands.length > 0) report.evaluates('bash', joinWords(options.operands));
  },
  readOnly: always,
};

/** Programs that run shell texts: `texts` picks them from the options. */
const runsTexts = (names: string, definitions: string, texts: (options: Options) => readonly Word[]) =>
  unixProgram(names, definitions, (options, report) =>
    texts(options).forEach((text) => report.evaluates('bash', text)),
  );

const commandOptions = optionReader('', { stopAtOperand: true });

function command(invocation: Invocation, report: Report): void {
  const options = commandOptions(invocation.args);
  if (!options.has('v', 'V')) return report.runs(options.operands);
  const path = located(invocation);
  if (path) report.prints(path);
}

const script = unixProgram(
  'script',
  'c|command= E|echo= B|log-io= I|log-in= O|log-out= T|log-timing= m= o= t?',
  (options, report, { args }) => {
    const [log, program] = options.operands;
    const command = options.value('command');
    if (log) report.writes(log);
    if (command) report.evaluates('bash', command);
    else if (program) report.runs(args.slice(args.indexOf(program)));
    else report.evaluatesInput('bash');
  },
);

/** The command is whatever follows one of these words. */
export function afterMarker(names: string, markers: string): Program {
  const wanted = nameList(markers);
  return {
    names,
    inspect({ args }, report) {
      const at = args.findIndex(({ text }) => wanted.includes(text));
      if (at >= 0) report.runs(args.slice(at + 1));
    },
  };
}

const injectorOptions = optionReader('command=');

const secretInjectors: Program = {
  names: 'doppler infisical',
  inspect({ program, args }, report) {
    const separator = args.findIndex(({ text }) => text === '--');
    if (separator >= 0) return report.runs(args.slice(separator + 1));
    const options = injectorOptions(args);
    if (!options.operands.some(({ text }) => text === 'run')) return;
    // To Doppler, `-c` is the configuration.
    const short = program === 'infisical' ? args.find((_, at) => args[at - 1]?.text === '-c') : undefined;
    const text = options.value('command') ?? short;
    if (text) report.evaluates('bash', text);
  },
};

/** `ip netns exec NAME COMMAND`. */
const ip: Program = {
  names: 'ip',
  inspect({ args }, report) {
    const at = args.findIndex(({ text }) => text === 'exec');
    if (at > 0) report.runs(args.slice(at + 2));
  },
};

const startStopDaemon = unixProgram(
  'start-stop-daemon',
  'S|start t|test x|exec= a|startas= d|chdir= p|pidfile= n|name= u|user= g|group= c|chuid= r|chroot= N|nicelevel= k|umask=',
  (options, report) => {
    const program = options.value('startas') ?? options.value('exec');
    if (program && options.has('start') && !options.has('test'))
      report.runs([program, ...options.operands], { cwd: options.value('chdir') });
  },
);

const changes = true;

export const wrapperPrograms: readonly Program[] = [
  env,
  ip,
  watch,
  script,
  startStopDaemon,
  { names: 'command', inspect: command, readOnly: always },
  wrapper('builtin nohup setsid busybox toybox unbuffer chronic nocache eatmydata noglob nocorrect ifne catchsegv'),
  wrapper('exec', { options: 'a=' }),
  wrapper('time gtime', { options: 'f|format= o|output=' }),
  wrapper('timeout gtimeout', { options: 's|signal= k|kill-after=', skip: 1 }),
  wrapper('nice', { options: 'n|adjustment=' }),
  wrapper('ionice', { options: 'c|class= n|classdata= p|pid= P|pgid= u|uid=', changes }),
  wrapper('stdbuf gstdbuf', { options: 'i|input= o|out= e|error= out|buffer-out=' }),
  wrapper('chrt', { options: 'T= P= D=', skip: 1, idle: 'p m', changes }),
  wrapper('taskset', { skip: 1, idle: 'p', changes }),
  wrapper('numactl', { options: 'N|cpunodebind= m|membind= C|physcpubind= i|interleave= p|preferred=' }),
  wrapper('prlimit', { options: 'p|pid= o=', changes }),
  wrapper('cpulimit', { options: 'l|limit= p|pid= e|exe=', changes }),
  wrapper('flock', { options: 'w|wait|timeout= E|conflict-exit-code= c|command=', skip: 1 }),
  wrapper('setarch faketime setlock envdir lockf', { skip: 1 }),
  wrapper('caffeinate', { options: 't= w=' }),
  wrapper('arch linux32 linux64 tini dumb-init torsocks tsocks torify rlwrap winpty gamemoderun'),
  wrapper('ccache sccache', { changes }),
  wrapper('proxychains proxychains4', { options: 'f=' }),
  wrapper('sshpass', { options: 'p= f= d= P=' }),
  wrapper('strace ltrace', { options: 'o|output= e= p= s= u= E= a= P= I= b= S= X= O=', changes }),
  wrapper('valgrind heaptrack dtruss firejail fakeroot fakechroot run-one daemonize dbus-run-session', { changes }),
  wrapper('xvfb-run', { options: 'n|server-num= s|server-args= f|auth-file= e|error-file= p= w=', changes }),
  wrapper('systemd-inhibit', { options: 'what= who= why= mode=' }),
  wrapper('systemd-cat', { options: 't|identifier= p|priority=', changes }),
  wrapper('systemd-run', {
    options: `u|unit= p|property= E|setenv= M|machine= H|host= description= slice= uid= gid= nice= on-active=
      on-calendar= on-boot= working-directory|chdir=`,
    changes,
  }),
  wrapper('chroot', { options: 'userspec= groups=', skip: 1, shell: true, changes }),
  wrapper('unshare', { options: 'R|root= w|wd|chdir= S|setuid= G|setgid= propagation=', shell: true, changes }),
  wrapper('proot', { options: 'r= R= S= b= w|chdir= q=', changes }),
  wrapper('sandbox-exec', { options: 'f= p= n= D=' }),
  wrapper('mpirun mpiexec srun', { options: 'n= N= np= H= p= c= t=', changes }),
  wrapper('retry', { options: 't|times= d|delay=' }),
  afterMarker('bwrap perf op chamber aws-vault teller', '--'),
  secretInjectors,
  wrapper('flatpak-spawn daemon', { options: 'n|name= u|user=', changes }),
  wrapper('chpst', { options: 'u= U= e= n= m= o= p= l= L= b=', changes }),
  wrapper('cgexec', { options: 'g=', changes }),
  wrapper('runcon newgrp', { skip: 1, shell: true, changes }),
  afterMarker('xterm konsole alacritty gnome-terminal distrobox distrobox-enter', '-e --'),
  afterMarker('gdb lldb', '--args --'),
  runsTexts('hyperfine', 'w|warmup= r|runs= m= M= p|prepare= s|setup= c|cleanup= n= S= export-json=', (options) => [
    ...options.operands,
    ...options.values('prepare', 'setup', 'cleanup'),
  ]),
  runsTexts('concurrently', 'n|names= c|prefix-colors= p|prefix= s|success= m=', (options) => options.operands),
  runsTexts('nodemon', 'x|exec=', (options) => options.values('exec')),
  runsTexts('nix-shell', 'run= command=', (options) => options.values('run', 'command')),
  runsTexts('sg', 'c=', (options) => [...options.values('c'), ...options.operands.slice(1, 2)]),
  wrapper('entr', { options: 's|command=' }),
  wrapper('watchexec', { options: 'e|exts= w|watch= i|ignore= f|filter= s|signal= d|debounce=', changes }),
];
