/** Interpreters: whether their code is an argument, their input or a file. */
import { joinWords, literal, withText, type Invocation, type Word } from '../invocation.js';
import { nameSet } from '../name-lists.js';
import { optionReader } from '../options.js';
import { inspectArguments } from '../unknown-programs.js';
import { baseName } from '../paths.js';
import type { Language, Program, Report, RunOptions } from '../program.js';
import { isSecret } from '../sent-secrets.js';
import { isUrl } from './common.js';
import { otherRuntimes } from './other-runtimes.js';
import { servesFolder } from './unix/file-servers.js';

/** Scripts that are programs in their own right, which the engine knows by name. */
const entryPoints = nameSet(
  'manage.py django-admin.py artisan console ace rails rake wp-cli.phar occ magento yii spark',
);
const standardInput = /^(?:-|\/dev\/stdin|\/dev\/fd\/0)$/;

const onlyInforms = ({ args }: Invocation) =>
  args.length === 1 && /^(?:--version|-V|-v|--help|-h)$/.test(args[0]?.text ?? '');

type Run = (args: readonly Word[], report: Report, invocation: Invocation) => void;

const interpreter = (names: string, inspect: Run, pattern?: RegExp): Program => ({
  names,
  pattern,
  inspect: (invocation, report) => onlyInforms(invocation) || inspect(invocation.args, report, invocation),
  readOnly: onlyInforms,
});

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

  const code = withText(first, joinWords(lines, '\n').text);
  if (lines.length > 1 && lines.some(({ known }) => !known)) for (const line of lines) report.evaluates(language, line);
  else report.evaluates(language, code, argv(language, undefined, args));
}

const readPython = optionReader('c= m= W= X= check-hash-based-pycs=', { stopAtOperand: true });
const modulePrograms = new Map([['django', 'django-admin']]);

function python(args: readonly Word[], report: Report): void {
  // What follows `-c CODE` or `-m MODULE` belongs to the program.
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
}

const readNode = optionReader(
  'e|eval= p|print r|require= import= loader= experimental-loader= input-type= env-file= C|conditions= title= tsconfig= P|project= O|compiler-options= c|check test run=',
  { stopAtOperand: true },
);

function runJavaScript(args: readonly Word[], report: Report): void {
  const options = readNode(args);
  const code = options.value('eval', 'print') ?? (options.has('print') ? options.operands[0] : undefined);
  for (const path of options.values('require', 'import')) report.evaluatesFile('javascript', path);
  const rest = options.operands.filter((word) => word !== code);
  const variable = code && options.has('print') ? /^process\.env\.(\w+)$/.exec(code.text)?.[1] : undefined;
  if (variable !== undefined && isSecret(variable))
    report.danger('credentials.search-environment', `Prints ${variable} into the agent's transcript.`);
  if (options.has('print') && code?.text === 'process.env') report.printsEnvironment();
  if (code) runLines('javascript', [code], rest, report);
  else if (!options.has('check', 'test', 'run')) runScript('javascript', options.operands, report);
}

function bun(words: readonly Word[], report: Report): void {
  const [command, ...rest] = words;
  if (!command || command.text === 'repl') report.evaluatesInput('javascript');
  else if (command.text === 'x') report.runs([literal('bunx'), ...rest]);
  else if (command.text === 'exec' && rest[0]) report.evaluates('bash', rest[0]);
  else {
    const args = command.text === 'run' ? rest : words;
    if (/^-|^\/dev\/|^<\(|\.[cm]?[jt]sx?$/.test(args[0]?.text ?? '')) runJavaScript(args, report);
    else if (!bunCommands.test(command.text)) report.runs(args);
  }
}

const bunCommands =
  /^(?:install|i|add|remove|rm|update|upgrade|test|build|init|create|link|unlink|pm|publish|outdated|patch)$/;

const readDeno = optionReader('c|config= import-map= ext= L|log-level= location= cert=', { stopAtOperand: true });

function deno(args: readonly Word[], report: Report): void {
  const [command, ...rest] = readDeno(args).operands;
  const { operands } = readDeno(rest);
  if (!command || command.text === 'repl') report.evaluatesInput('javascript');
  else if (command.text === 'eval') runLines('javascript', operands.slice(0, 1), operands.slice(1), report);
  else if (command.text === 'run' || command.text === 'serve') runScript('javascript', operands, report);
  else if (/[./-]/.test(command.text)) runScript('javascript', [command], report);
}

/** Ruby and Perl filter their operands with `-n` or `-p`, and with `-i` write them back. */
function lineEditor(language: Language, definitions: string): Run {
  const read = optionReader(definitions, { stopAtOperand: true });
  return (args, report, invocation) => {
    const options = read(args);
    if (language === 'ruby' && options.has('c')) return;
    const lines = options.values('e');
    if (language === 'ruby' && lines[0]?.text === 'httpd') {
      const address = options.operands.find(({ text }) => text.startsWith('--bind-address='));
      servesFolder(
        options.operands[0],
        address && withText(address, address.text.replace(/.*=/, '')),
        invocation,
        report,
      );
    }
    // `ruby -run -e rm` borrows the Unix programs' names and options.
    if (options.value('r')?.text === 'un') return report.runs([...lines, ...options.operands]);
    if (lines.length > 0) runLines(language, lines, options.operands, report);
    else if (options.has('S')) report.runs(options.operands);
    else runScript(language, options.operands, report);
    for (const path of options.operands.slice(lines.length > 0 ? 0 : 1)) {
      if (options.has('i')) report.writes(path);
      else if (options.has('n', 'p', 'a')) report.reads(path);
    }
  };
}

const readPhp = optionReader('r|run|B|R|E|code= f|file= d|define= c= S|server= t= l|syntax-check m i', {
  stopAtOperand: true,
});

function php(args: readonly Word[], report: Report, invocation: Invocation): void {
  const options = readPhp(args);
  if (options.has('server')) servesFolder(options.value('t'), options.value('server'), invocation, report);
  if (options.has('syntax-check', 'server', 'm', 'i')) return;
  if (options.has('code')) runLines('php', options.values('code'), options.operands, report);
  else runScript('php', [...options.values('file'), ...(options.separator === 0 ? [] : options.operands)], report);
}

const readSmall = optionReader('e|E|eval= l= L= p= t= project?', { stopAtOperand: true });

const smallLanguage = (language: Language) => (args: readonly Word[], report: Report) => {
  const options = readSmall(args);
  if (options.has('eval')) runLines(language, options.values('eval'), options.operands, report);
  else runScript(language, options.operands, report);
};

export const interpreters: readonly Program[] = [
  ...otherRuntimes,
  interpreter('python python3 py ipython', python, /^(?:python|pypy|pythonw)[\d.]*$/),
  interpreter('node nodejs tsx ts-node zx', runJavaScript),
  interpreter('bun', bun),
  interpreter('deno', deno),
  interpreter('php', php, /^php[\d.]+$/),
  interpreter('ruby jruby', lineEditor('ruby', 'e= r= I= C= E= i? F? x? W?'), /^ruby[\d.]+$/),
  interpreter('perl', lineEditor('perl', 'E|e= I= M? m? i? F? x? C? d? D? V?'), /^perl[\d.]+$/),
  interpreter('lua luajit', smallLanguage('lua'), /^lua5\.\d$/),
  interpreter('r rscript', smallLanguage('r')),
  interpreter('julia', smallLanguage('julia')),
];
