/** Interpreters: whether their code is an argument, their input or a file. */
import { literal, type Invocation, type Word } from '../invocation.js';
import { optionReader, type Options } from '../options.js';
import { inspectArguments } from '../unknown-programs.js';
import { baseName } from '../paths.js';
import type { Language, RunOptions, Report, Program } from '../program.js';
import { isUrl } from './call.js';
import { otherRuntimes } from './other-runtimes.js';

/** Scripts that are programs in their own right, which the engine knows by name. */
const entryPoints = new Set([
  'manage.py',
  'django-admin.py',
  'artisan',
  'console',
  'ace',
  'rails',
  'rake',
  'wp-cli.phar',
]);
const standardInput = /^(?:-|\/dev\/stdin|\/dev\/fd\/0)$/;

const onlyInforms = ({ args }: Invocation) =>
  args.length === 1 && /^(?:--version|-V|-v|--help|-h)$/.test(args[0]?.text ?? '');

/** The arguments as the script sees them: Ruby and Perl leave out its name, and Node puts its own first. */
function argv(language: Language, script: Word | undefined, args: readonly Word[]): RunOptions {
  if (language === 'ruby' || language === 'perl') return { args };
  return {
    args: [...(language === 'javascript' || !script ? [literal(language)] : []), ...(script ? [script] : []), ...args],
  };
}

/** With no code among its options, an interpreter runs its first operand, or else its input. */
function runScript(language: Language, operands: readonly Word[], report: Report): void {
  const [script, ...args] = operands;
  const runOptions = argv(language, script, args);
  if (!script || standardInput.test(script.text)) return report.evaluatesInput(language, runOptions);
  if (isUrl(script) && language === 'javascript') {
    report.fetches(script);
    return report.danger('remote-code.download', `Downloads ${script.text} and runs it unseen.`, [script]);
  }
  report.evaluatesFile(language, script, runOptions);
  if (entryPoints.has(baseName(script.text.replaceAll('\\', '/')))) report.runs(operands);
  else inspectArguments({ args }, report);
}

/** Several `-e` options are the lines of one program. */
function runLines(language: Language, lines: readonly Word[], args: readonly Word[], report: Report): void {
  const [first] = lines;
  if (!first) return;
  const unseen = lines.filter(({ known }) => !known);
  if (lines.length > 1 && unseen.length > 0) for (const line of lines) report.evaluates(language, line);
  else
    report.evaluates(
      language,
      { ...first, text: lines.map(({ text }) => text).join('\n') },
      argv(language, undefined, args),
    );
}

const readPython = optionReader('c= m= W= X= check-hash-based-pycs=', { stopAtOperand: true });
const modulePrograms = new Map([['django', 'django-admin']]);

const python: Program = {
  programs: ['python', 'python3', 'py', 'ipython', /^(?:python|pypy|pythonw)[\d.]*$/],
  inspect(invocation, report) {
    if (onlyInforms(invocation)) return;
    // What follows `-c CODE` or `-m MODULE` belongs to the program.
    const { args } = invocation;
    const options = readPython(args);
    const mode = options.all.find(({ name }) => name === 'c' || name === 'm');
    if (!mode?.value) return runScript('python', options.operands, report);
    const rest = args.slice(
      args.indexOf(mode.word) + (mode.word.text.endsWith(mode.value.text) && mode.word.text.length > 2 ? 1 : 2),
    );
    if (mode.name === 'c') return runLines('python', [mode.value], rest, report);
    // A virtual environment is often called `.env`.
    if (/^(?:venv|virtualenv)$/.test(mode.value.text)) return;
    report.runs([{ ...mode.value, text: modulePrograms.get(mode.value.text) ?? mode.value.text }, ...rest]);
  },
  readOnly: onlyInforms,
};

const readNode = optionReader(
  'e|eval= p|print r|require= import= loader= experimental-loader= input-type= env-file= C|conditions= title= tsconfig= P|project= O|compiler-options= c|check test run=',
  { stopAtOperand: true },
);

function runJavaScript(args: readonly Word[], report: Report): void {
  const options = readNode(args);
  const code = options.value('eval', 'print') ?? (options.has('print') ? options.operands[0] : undefined);
  for (const path of options.values('require', 'import')) report.evaluatesFile('javascript', path);
  if (code)
    runLines(
      'javascript',
      [code],
      options.operands.filter((word) => word !== code),
      report,
    );
  else if (!options.has('check', 'test', 'run')) runScript('javascript', options.operands, report);
}

const node: Program = {
  programs: ['node', 'nodejs', 'tsx', 'ts-node', 'zx'],
  inspect(invocation, report) {
    if (!onlyInforms(invocation)) runJavaScript(invocation.args, report);
  },
  readOnly: onlyInforms,
};

const bun: Program = {
  programs: ['bun'],
  inspect(invocation, report) {
    const [command, ...rest] = invocation.args;
    if (onlyInforms(invocation)) return;
    if (!command || command.text === 'repl') report.evaluatesInput('javascript');
    else if (command.text === 'x') report.runs([literal('bunx'), ...rest]);
    else if (command.text === 'exec' && rest[0]) report.evaluates('bash', rest[0]);
    else {
      const args = command.text === 'run' ? rest : invocation.args;
      if (/^-|^\/dev\/|^<\(|\.[cm]?[jt]sx?$/.test(args[0]?.text ?? '')) runJavaScript(args, report);
      else if (!bunCommands.test(command.text)) report.runs(args);
    }
  },
  readOnly: onlyInforms,
};
const bunCommands =
  /^(?:install|i|add|remove|rm|update|upgrade|test|build|init|create|link|unlink|pm|publish|outdated|patch)$/;

const readDeno = optionReader('c|config= import-map= ext= L|log-level= location= cert=', { stopAtOperand: true });

const deno: Program = {
  programs: ['deno'],
  inspect(invocation, report) {
    if (onlyInforms(invocation)) return;
    const [command, ...rest] = readDeno(invocation.args).operands;
    const { operands } = readDeno(rest);
    if (!command || command.text === 'repl') report.evaluatesInput('javascript');
    else if (command.text === 'eval') runLines('javascript', operands.slice(0, 1), operands.slice(1), report);
    else if (command.text === 'run' || command.text === 'serve') runScript('javascript', operands, report);
    else if (/[./-]/.test(command.text)) runScript('javascript', [command], report);
  },
  readOnly: onlyInforms,
};

/** Ruby and Perl filter their operands with `-n` or `-p`, and with `-i` write them back. */
function lineEditor(
  language: Language,
  programs: Program['programs'],
  read: (args: readonly Word[]) => Options,
): Program {
  return {
    programs,
    inspect(invocation, report) {
      const options = read(invocation.args);
      if (onlyInforms(invocation) || (language === 'ruby' && options.has('c'))) return;
      const lines = options.values('e');
      // `ruby -run -e rm` borrows the Unix programs' names and options.
      if (options.value('r')?.text === 'un') return report.runs([...lines, ...options.operands]);
      if (lines.length > 0) runLines(language, lines, options.operands, report);
      else if (options.has('S')) report.runs(options.operands);
      else runScript(language, options.operands, report);
      for (const path of options.operands.slice(lines.length > 0 ? 0 : 1)) {
        if (options.has('i')) report.writes(path);
        else if (options.has('n', 'p', 'a')) report.reads(path);
      }
    },
    readOnly: onlyInforms,
  };
}

const readPhp = optionReader('r|run|B|R|E|code= f|file= d|define= c= S|server= t= l|syntax-check m i', {
  stopAtOperand: true,
});

const php: Program = {
  programs: ['php', /^php[\d.]+$/],
  inspect(invocation, report) {
    const options = readPhp(invocation.args);
    if (onlyInforms(invocation) || options.has('syntax-check', 'server', 'm', 'i')) return;
    if (options.has('code')) runLines('php', options.values('code'), options.operands, report);
    else runScript('php', [...options.values('file'), ...(options.separator === 0 ? [] : options.operands)], report);
  },
  readOnly: onlyInforms,
};

const readSmall = optionReader('e|E|eval= l= L= p= t= project?', { stopAtOperand: true });

const smallInterpreter = (language: Language, programs: Program['programs']): Program => ({
  programs,
  inspect(invocation, report) {
    if (onlyInforms(invocation)) return;
    const options = readSmall(invocation.args);
    if (options.has('eval')) runLines(language, options.values('eval'), options.operands, report);
    else runScript(language, options.operands, report);
  },
  readOnly: onlyInforms,
});

export const interpreters: readonly Program[] = [
  ...otherRuntimes,
  smallInterpreter('lua', ['lua', 'luajit', /^lua5\.\d$/]),
  smallInterpreter('r', ['r', 'rscript']),
  smallInterpreter('julia', ['julia']),
  python,
  node,
  bun,
  deno,
  php,
  lineEditor(
    'ruby',
    ['ruby', 'jruby', /^ruby[\d.]+$/],
    optionReader('e= r= I= C= E= i? F? x? W?', { stopAtOperand: true }),
  ),
  lineEditor(
    'perl',
    ['perl', /^perl[\d.]+$/],
    optionReader('E|e= I= M? m? i? F? x? C? d? D? V?', { stopAtOperand: true }),
  ),
];
