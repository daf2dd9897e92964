/** What is assumed of a program that the engine does not know, and which programs are harmless as helpers. */
import { withText, type Invocation } from './invocation.js';
import { nameSet } from './name-lists.js';
import { baseName } from './paths.js';
import { commandAfterPrefix, isCommand, talksAboutCommands } from './unknown-wrappers.js';
import type { Report } from './program.js';

/** Options that name a pattern, or a file that is used without being shown. */
const NOT_A_READ =
  /^-(?:[eikm]|-?(?:[\w-]*(?:key|cert|identity|credentials|config|env|exclude|ignore)[\w-]*|name|filter|grep|message))$/;
const OUTPUT = /^--(?:out|output|outfile|output-file|out-file)$/;
const WEB_ADDRESS = /^(?:\w{1,8}\+)?(?:https?|ftps?|git|ssh|wss?):\/\//i;

/** How a command starts that no program would take as its own arguments. */
const UNMISTAKABLE = /^(?:rm -[a-zA-Z]*[rR]|(?:ba|z|da)?sh -[a-z]*c$|dd (?:if|of)=|mkfs\.\w+ )/;
const WRAPPER_WORDS = 12;

/** An unknown program may be a wrapper, as `toolbox run rm -rf ~` shows. */
export function inspectUnknown(invocation: Invocation, report: Report): void {
  const { program, name, args } = invocation;
  const mayWrap = name.known && isSystemProgram(name.text) && !talksAboutCommands(program);
  const start = args
    .slice(0, mayWrap ? WRAPPER_WORDS : 0)
    .findIndex(
      ({ text }, at) => /^[\w./]{2,24}$/.test(text) && UNMISTAKABLE.test(`${baseName(text)} ${args[at + 1]?.text}`),
    );
  if (start >= 0) {
    inspectArguments({ args: args.slice(0, start) }, report);
    return report.runs(args.slice(start));
  }
  inspectArguments(invocation, report);
  const command = commandAfterPrefix(invocation);
  if (command && isCommand(program, command)) report.runs(command, { tentative: true });
}

/** It may read any file and fetch any address that it is given. */
export function inspectArguments({ args }: Pick<Invocation, 'args'>, report: Report): void {
  const separator = args.findIndex(({ text }) => text === '--');
  // By a wide convention, `PROGRAM exec … -- COMMAND` runs the command.
  if (separator > 0 && args[0]?.text === 'exec') return report.runs(args.slice(separator + 1));
  let previous = '';
  for (const word of args) {
    const equals = word.text[0] === '-' ? word.text.indexOf('=') : -1;
    const option = equals < 0 ? previous : word.text.slice(0, equals);
    const value = equals < 0 ? word : withText(word, word.text.slice(equals + 1));
    previous = equals < 0 && word.text[0] === '-' ? word.text : '';
    if (value.text[0] === '-' || !/[./_]/.test(value.text) || /\s/.test(value.text)) continue;
    if (WEB_ADDRESS.test(value.text)) report.fetches(value);
    else if (OUTPUT.test(option)) report.writes(value);
    else if (!NOT_A_READ.test(option)) report.reads(value);
  }
}

const HELPERS =
  nameSet(`less more most bat batcat delta diff-so-fancy difft colordiff vimdiff meld lesspipe lesspipe.sh vi vim nvim nano pico
  emacs emacsclient code subl mate micro hx ed sed ssh plink nc ncat connect corkscrew gzip gunzip pigz bzip2 pbzip2 xz
  pixz zstd lz4 lzop brotli pdftotext pandoc col tee rsync ssh-askpass git-upload-pack git-receive-pack`);

export const isWellKnownHelper = (program: string): boolean => HELPERS.has(program);

/** A program outside the system's folders can be anything, whatever it is called. */
export const isSystemProgram = (name: string): boolean =>
  /^(?:(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/s?bin\/)?[^/]+$/.test(name);
