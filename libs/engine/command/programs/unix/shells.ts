/** Shells, and the built-in commands that run text. */
import { joinWords, literal, type Invocation, type Word } from '../../invocation.js';
import { nameList } from '../../name-lists.js';
import type { Program } from '../../program.js';
import { always, harmless } from '../common.js';

export const SHELLS = nameList('sh bash zsh dash ash ksh ksh93 mksh pdksh yash posh rbash hush fish csh tcsh');

const SINGLE_DASH_LONG = /^-(?:login|no(?:rc|profile|editing)|posix|restricted|verbose|rcfile|init-file)$/;

/** A shell's options are not getopt's: `+x` is one, and `-c` marks the first operand wherever it stands. */
function readArguments({ args }: Invocation): { flags: string; operands: readonly Word[]; startUp: Word[] } {
  const startUp: Word[] = [];
  let flags = '';
  let at = 0;
  for (let word = args[0]; word && /^[-+]/.test(word.text); word = args[at]) {
    const text = SINGLE_DASH_LONG.test(word.text) ? `-${word.text}` : word.text;
    at++;
    if (text === '--' || text === '-') break;
    if (text === '--rcfile' || text === '--init-file') startUp.push(...args.slice(at, ++at));
    else if (text === '--help' || text === '--version') flags += '?';
    else if (text === '--emulate') at++;
    else if (text === '--command') flags += 'c';
    else if (text[1] !== '-') {
      flags = text[0] === '-' ? flags + text.slice(1) : text.includes('n') ? flags.replaceAll('n', '') : flags;
      if (/[oO]/.test(text)) at++;
    }
  }
  return { flags, operands: args.slice(at), startUp };
}

const onlyParses = (flags: string) => flags.includes('?') || (flags.includes('n') && !flags.includes('i'));

const shell: Program = {
  names: SHELLS.join(' '),
  inspect(invocation, report) {
    const { flags, operands, startUp } = readArguments(invocation);
    const [first, ...rest] = operands;
    if (onlyParses(flags)) return;
    for (const file of startUp) report.evaluatesFile('bash', file);
    if (flags.includes('c')) {
      if (first) report.evaluates('bash', first, { args: rest.length > 0 ? rest : [invocation.name] });
    } else if (first && !flags.includes('s')) {
      report.evaluatesFile('bash', first, { args: operands });
    } else {
      report.evaluatesInput('bash', { args: [invocation.name, ...operands] });
    }
  },
  readOnly(invocation) {
    const { flags, operands, startUp } = readArguments(invocation);
    if (onlyParses(flags)) return true;
    return (
      startUp.length === 0 && (flags.includes('c') || (operands.length === 0 && invocation.input?.kind === 'text'))
    );
  },
};

const withoutSeparator = (args: readonly Word[]) => (args[0]?.text === '--' ? args.slice(1) : args);

const evaluate: Program = {
  names: 'eval',
  shells: ['bash'],
  inspect({ args }, report) {
    const words = withoutSeparator(args);
    const code = joinWords(words);
    if (words.length === 0) return;
    // Whatever an unknown part holds is read as code, so one such part hides the whole.
    report.evaluates('bash', { ...code, indirect: !code.known || words.every((word) => word.indirect) });
    if (!code.known && !words.every((word) => word.indirect)) {
      report.evaluates('bash', { text: code.text, known: true }, { tentative: true });
    }
  },
  readOnly: ({ args }) => args.every((word) => word.known),
};

const source: Program = {
  names: 'source .',
  shells: ['bash'],
  inspect({ args }, report) {
    const [file] = withoutSeparator(args);
    if (file) report.evaluatesFile('bash', file);
  },
};

const trap: Program = {
  names: 'trap',
  shells: ['bash'],
  inspect({ args }, report) {
    const [action, signal] = withoutSeparator(args);
    if (action && signal && !action.text.startsWith('-')) report.evaluates('bash', action);
  },
  readOnly: always,
};

const listsVariables: Program = {
  names: 'set export declare typeset',
  shells: ['bash'],
  inspect({ program, args }, report) {
    if (args.every(({ text }) => program !== 'set' && /^-[px]+$/.test(text))) report.printsEnvironment();
  },
  readOnly: always,
};

export const shellPrograms: readonly Program[] = [
  shell,
  evaluate,
  source,
  trap,
  listsVariables,
  {
    names: ': cd',
    shells: ['bash'],
    // Their silence is what lets `$(cd /; pwd)` be told.
    inspect: ({ args }, report) => (args[0]?.text === '-' ? undefined : report.prints(literal(''))),
    readOnly: always,
  },
  harmless(
    `pushd popd dirs local readonly unset shift read mapfile readarray let getopts alias unalias hash
      return exit break continue wait jobs fg bg disown shopt umask ulimit times caller compgen complete help type`,
    ['bash'],
  ),
];
