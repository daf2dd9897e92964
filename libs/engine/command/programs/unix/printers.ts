/** Programs whose output can be told from the command, so that it can be followed into a pipe, a file or a variable. */
import { joinWords, literal, withText, type Invocation, type Word } from '../../invocation.js';
import { optionReader } from '../../options.js';
import { baseName, isAnchored, pathOf } from '../../paths.js';
import { formatText, unescape } from '../../printf.js';
import type { Program, Report } from '../../program.js';
import { always } from '../common.js';

const flags = optionReader('');

function printer(names: string, output: (invocation: Invocation) => Word | undefined): Program {
  return {
    names,
    inspect(invocation, report) {
      const text = output(invocation);
      if (text) report.prints(text);
    },
    readOnly: always,
  };
}

function echo({ args }: Invocation): Word {
  const start = args.findIndex(({ text }) => !/^-[neE]+$/.test(text));
  const options = args
    .slice(0, start < 0 ? undefined : start)
    .map(({ text }) => text)
    .join('');
  const { text, known, from, indirect, glob } = joinWords(start < 0 ? [] : args.slice(start));
  const line = (options.includes('e') ? unescape(text) : text) + (options.includes('n') ? '' : '\n');
  return { text: line, known, from, indirect, glob };
}

/** For a program that prints something made from its one known operand. */
const fromOperand =
  (make: (operand: Word, invocation: Invocation) => string | undefined) =>
  (invocation: Invocation): Word | undefined => {
    const [operand, ...more] = flags(invocation.args).operands;
    const text = operand?.known && !operand.glob && more.length === 0 ? make(operand, invocation) : undefined;
    return text === undefined ? undefined : literal(`${text}\n`);
  };

const absolute = (path: string | undefined) =>
  path !== undefined && isAnchored(path) && !path.includes('$') ? path : undefined;

function dirname({ text }: Word): string {
  const segments = text.split('/');
  while (segments.length > 1 && segments.at(-1) === '') segments.pop();
  if (segments.length === 1) return text[0] === '~' ? '/home' : text[0] === '/' ? '/' : '.';
  return segments.slice(0, -1).join('/') || '/';
}

/** The patterns that stand for the names listed, where a plain listing is of the directory or of its operands. */
function ls({ args }: Invocation): Word | undefined {
  const { all, operands } = flags(args);
  if (!all.every(({ name }) => '1aAd'.includes(name))) return undefined;
  if (!all.some(({ name }) => name === 'd') && !operands.every((word) => word.glob)) return undefined;
  const text = operands.length === 0 ? '*\n' : operands.map((word) => `${word.text}\n`).join('');
  return { text, known: false, glob: true, indirect: true };
}

/** `which NAME` and `command -v NAME`. */
export const located = fromOperand(({ text }) => `/usr/bin/${baseName(text)}`);

function cat({ args }: Invocation, report: Report): void {
  const options = flags(args);
  for (const file of options.operands) report.reads(file);
  const contents =
    options.operands.length === 0 ? [report.contentOf()] : options.operands.map((file) => report.contentOf(file));
  if (options.all.length === 0 && contents.every((content) => content !== undefined))
    report.prints(joinWords(contents, ''));
}

function printenv({ args, env }: Invocation, report: Report): void {
  const [name, ...more] = flags(args).operands;
  if (!name) return report.printsEnvironment();
  const value = env.get(name.text) ?? (name.text === 'HOME' ? literal('~') : undefined);
  if (value && more.length === 0) report.prints(withText(value, `${value.text}\n`));
}

function tee({ args }: Invocation, report: Report): void {
  const options = flags(args);
  for (const file of options.operands) report.saves(file, { append: options.has('a', 'append') });
  const content = report.contentOf();
  if (content) report.prints(content);
}

const coderOptions = optionReader('d|D|decode w|wrap= b= i|input? o|output= r|revert|decode c= l= s= g=', {
  abbreviations: true,
});

function decoder({ program, args }: Invocation, report: Report): void {
  const options = coderOptions(args);
  const [file, output = options.value('output')] = options.operands;
  if (file) report.reads(file);
  if (options.has('decode') || program === 'uudecode') {
    report.decodes();
    const content = report.contentOf(file);
    const encoding = program === 'base64' ? 'base64' : program === 'xxd' && options.has('p') ? 'hex' : undefined;
    const text = encoding && content?.known ? Buffer.from(content.text.replace(/\s/g, ''), encoding).toString() : '';
    if (content && text && !text.includes('\uFFFD')) report.prints(withText(content, text));
  }
  if (output) report.saves(output);
}

export const printerPrograms: readonly Program[] = [
  printer('echo', echo),
  printer('printf', ({ args }) => (args[0]?.text === '-v' ? undefined : formatText(args))),
  printer('pwd', ({ cwd }) => (absolute(cwd) === undefined ? undefined : literal(`${cwd}\n`))),
  printer('dirname', fromOperand(dirname)),
  printer(
    'basename',
    fromOperand(({ text }) => baseName(text)),
  ),
  printer(
    'realpath readlink greadlink',
    fromOperand((word, invocation) => absolute(pathOf(word, invocation))),
  ),
  printer('which', located),
  printer('ls', ls),
  { names: 'cat gcat', inspect: cat, readOnly: always },
  {
    names: 'tee sponge',
    inspect: tee,
    readOnly: ({ args }) => flags(args).operands.every(({ text }) => text === '/dev/null'),
  },
  {
    names: 'base64 base32 basenc xxd uudecode',
    inspect: decoder,
    readOnly: ({ args }) => coderOptions(args).operands.length < 2 && !coderOptions(args).has('output'),
  },
  { names: 'printenv', inspect: printenv, readOnly: always },
];
