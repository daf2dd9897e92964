/** Programs that run a command for each item of a list: `xargs` and `parallel`. */
import { joinWords, literal, sourcesOf, unknown, type Invocation, type Word } from '../../invocation.js';
import { optionReader } from '../../options.js';
import type { Program, Report } from '../../program.js';
import { always, asksForHelp } from '../common.js';
import { quoted } from './wrappers.js';

const MOST_ITEMS = 64;
const LONGEST_FILLED = 1024 * 1024;

/** The word with an item wherever the placeholder stands. */
function fill(word: Word, placeholder: string | RegExp, item: Word): Word {
  const pieces = word.text.split(placeholder);
  if (pieces.length === 1) return word;
  if (pieces.length === 2 && pieces.join('') === '') return item;
  const value = pieces.length * item.text.length > LONGEST_FILLED ? unknown('$item') : item;
  return {
    text: pieces.join(value.text),
    known: word.known && value.known,
    glob: value.glob,
    from: value.from,
    indirect: false,
  };
}

export function runsWith(item: Word, command: readonly Word[], placeholder: string | RegExp, report: Report): void {
  const words = command.map((word) => fill(word, placeholder, item));
  report.runs(words, { detached: true });
}

/** The items that arrive on the input or in a file: those that can be told, or one unknown that stands for all. */
function itemsOf({ input }: Invocation, file: Word | undefined, separator: RegExp, report: Report): Word[] {
  const content = report.contentOf(file);
  const from = file?.from ?? sourcesOf(input);
  const pieces = content?.text.split(separator, MOST_ITEMS + 1).filter(Boolean) ?? [];
  if (!content || pieces.length === 0) return [unknown('$item', from)];
  const items = pieces.map((text) => ({ ...content, text: text.replace(/^(["'])(.*)\1$/, '$2'), from }));
  return pieces.length < MOST_ITEMS ? items : [...items, unknown('$item', from)];
}

const xargsOptions = optionReader(
  `a|arg-file= d|delimiter= E= e|eof? I= J= i|replace? L= l|max-lines? n|max-args= P|max-procs= s|max-chars= R= S=
   process-slot-var= 0|null`,
  { stopAtOperand: true, abbreviations: true },
);

const xargs: Program = {
  names: 'xargs gxargs',
  inspect(invocation, report) {
    const options = xargsOptions(invocation.args);
    if (asksForHelp(options)) return;
    const file = options.value('arg-file');
    if (file) report.reads(file);
    const command = options.operands.length > 0 ? options.operands : [literal('echo')];
    const placeholder = options.value('I', 'J', 'replace')?.text || (options.has('replace') ? '{}' : undefined);
    const separator = placeholder || options.has('null', 'delimiter') ? /[\0\n]/ : /\s+/;
    const items = itemsOf(invocation, file, separator, report);
    if (!placeholder) return report.runs([...command, ...items], { detached: true });
    for (const item of items) runsWith(item, command, placeholder, report);
  },
  readOnly: always,
};

const parallelOptions = optionReader(
  `j|P|jobs= a|arg-file= S|sshlogin= I= n|max-args= N= L= d|delimiter= C|colsep= delay= timeout= retries= joblog= results=
   halt= workdir= tmpdir= env= block= load= memfree= tagstring= header= q|quote dryrun|dry-run`,
  { stopAtOperand: true },
);
const PLACEHOLDER = /\{\d*[./]{0,2}\}/;

const parallel: Program = {
  names: 'parallel',
  inspect(invocation, report) {
    const options = parallelOptions(invocation.args);
    if (asksForHelp(options) || options.has('dry-run')) return;
    const { operands } = options;
    const marker = operands.findIndex(({ text }) => text.startsWith(':::'));
    const command = marker < 0 ? operands : operands.slice(0, marker);
    const items =
      operands[marker]?.text === ':::'
        ? operands.slice(marker).filter(({ text }) => !text.startsWith(':::'))
        : itemsOf(invocation, marker < 0 ? options.value('arg-file') : operands[marker + 1], /\n/, report);
    const runOptions = { detached: true, remote: options.has('sshlogin') };
    const template = joinWords(options.has('quote') ? command.map(quoted) : command);
    const placeholder = options.value('I')?.text || PLACEHOLDER;
    const appends = template.text.split(placeholder).length === 1;
    for (const item of items) {
      const argument = quoted(item);
      const text = appends ? joinWords([template, argument]) : fill(template, placeholder, argument);
      report.evaluates('bash', command.length === 0 ? item : text, runOptions);
    }
  },
  readOnly: ({ args }) => !parallelOptions(args).has('joblog', 'results', 'sshlogin'),
};

export const batchPrograms: readonly Program[] = [xargs, parallel];
