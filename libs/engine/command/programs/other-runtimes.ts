/** Less common runtimes, in which text that nobody has seen is as dangerous as it is in a shell. */
import { literal, type Invocation } from '../invocation.js';
import { optionReader } from '../options.js';
import { inspectArguments } from '../unknown-programs.js';
import type { Language, Program, Report } from '../program.js';
import { asksForHelp } from './common.js';

const readOptions = optionReader('e|c|eval|command= f|file|script|load=', { stopAtOperand: true });

export function runCode(language: Language, { args }: Invocation, report: Report): void {
  const options = readOptions(args);
  if (asksForHelp(options)) return;
  for (const code of options.values('command')) if (code.from) report.evaluates(language, code);
  if (options.has('command')) return;
  const [script] = [...options.values('load'), ...options.operands];
  if (script) report.evaluatesFile(language, script);
  else report.evaluatesInput(language);
}

const otherRuntime = (language: Language, names: string): Program => ({
  names,
  inspect(invocation, report) {
    runCode(language, invocation, report);
    inspectArguments(invocation, report);
  },
});

/** What an `expect` script starts, where that is written in plain words. */
const SPAWNED = /(?:^|[;\n])[ \t]{0,32}spawn ([\w ./@=:~-]+)(?=[;\n]|$)/g;

const expect: Program = {
  names: 'expect',
  inspect(invocation, report) {
    for (const word of [...invocation.args, report.contentOf() ?? literal('')]) {
      for (const [, command = ''] of word.text.matchAll(SPAWNED))
        report.evaluates('bash', literal(command), { detached: true });
    }
    runCode('other', invocation, report);
  },
};

export const otherRuntimes: readonly Program[] = [
  expect,
  otherRuntime('javascript', 'qjs d8 gjs jsc js jjs rhino llrt'),
  otherRuntime('python', 'ipython3 bpython ptpython micropython jython'),
  otherRuntime('ruby', 'irb pry mruby truffleruby'),
  otherRuntime(
    'other',
    `tclsh tclsh8.6 wish jimsh guile racket scheme csi sbcl clisp ecl janet fennel hy bb clojure clj elixir erl
    escript groovy groovysh scala kotlin kotlinc jshell jbang runghc runhaskell ghci ocaml raku rakudo perl6
    octave swipl coffee nu elvish xonsh rust-script dotnet-script`,
  ),
];
