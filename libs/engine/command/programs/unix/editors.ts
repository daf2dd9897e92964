/** Programs that edit files, and the small languages of `sed` and `awk`, which can write files and run commands. */
import { literal, unknown, type Invocation, type Word } from '../../invocation.js';
import { optionReader } from '../../options.js';
import type { Program, Report } from '../../program.js';
import { asksForHelp, unixProgram } from '../common.js';
import { isOfWorkTree, pipedFromGit } from '../version-control/git-work-tree.js';
import { awkActions, sedActions, type ScriptAction } from './text-scripts.js';

function perform(actions: readonly ScriptAction[], report: Report): void {
  for (const { kind, text } of actions) {
    if (kind === 'read') report.reads(literal(text ?? ''));
    else if (kind === 'write') report.writes(literal(text ?? ''));
    else
      report.evaluates('bash', text === undefined ? unknown('text from its input') : literal(text), { detached: true });
  }
}

const sedOptions = optionReader('e|expression= f|file= i|I|in-place? l|line-length= sandbox', { abbreviations: true });

function readSed({ args }: Invocation) {
  const options = sedOptions(args);
  // BSD sed takes the backup suffix as a word of its own: `sed -i '' …`.
  const operands = options.operands.filter(({ text }) => text !== '');
  const scripts = options.has('expression', 'file') ? options.values('expression') : operands.splice(0, 1);
  const actions = options.has('sandbox') ? [] : sedActions(scripts.map(({ text }) => text).join('\n'));
  return { options, files: operands, actions, scripts };
}

const sed: Program = {
  names: 'sed gsed',
  inspect(invocation, report) {
    const { options, files, actions } = readSed(invocation);
    if (asksForHelp(options)) return;
    for (const file of files) {
      report.reads(file);
      if (options.has('in-place')) report.writes(file);
    }
    perform(actions, report);
  },
  readOnly(invocation) {
    const { options, actions, scripts } = readSed(invocation);
    return (
      !options.has('in-place', 'file') &&
      scripts.every((word) => word.known) &&
      actions.every(({ kind }) => kind === 'read')
    );
  },
};

const awkOptions = optionReader('F|field-separator= v|assign= f|file= e|source= i|include= l|load= E|exec=', {
  stopAtOperand: true,
});

function readAwk({ args }: Invocation) {
  const options = awkOptions(args);
  const scripts = options.has('source', 'file', 'exec') ? options.values('source') : options.operands.splice(0, 1);
  return { options, scripts, actions: scripts.flatMap(({ text }) => awkActions(text)) };
}

const awk: Program = {
  names: 'awk gawk mawk nawk',
  inspect(invocation, report) {
    const { options, actions } = readAwk(invocation);
    for (const script of options.values('file', 'exec')) report.evaluatesFile('other', script);
    const inPlace = options.values('include').some(({ text }) => text.startsWith('inplace'));
    for (const file of options.operands.filter(({ text }) => !/^\w+=/.test(text))) {
      report.reads(file);
      if (inPlace) report.writes(file);
    }
    perform(actions, report);
  },
  readOnly(invocation) {
    const { options, scripts, actions } = readAwk(invocation);
    if (options.has('file', 'include', 'load', 'exec') || !scripts.every((word) => word.known)) return false;
    return actions.every(({ kind }) => kind === 'read');
  },
};

/** `:!command` and `:w file`, in `vi`, `ex` and `ed` alike. */
function editorCommands(commands: readonly Word[], report: Report): void {
  for (const line of commands.flatMap(({ text }) => text.split('\n'))) {
    const [, shell, file] =
      /^[+:]*(?:sil(?:ent)?!? )?(?:(?:[rw] )?!(.+)|(?:wq?|sav(?:eas)?)!? +(\S+)$)/.exec(line) ?? [];
    if (shell) report.evaluates('bash', literal(shell), { detached: true });
    if (file) report.writes(literal(file));
  }
}

const editor = unixProgram(
  'vi vim nvim view ex ed red nano pico emacs micro hx joe mcedit gedit',
  'c|cmd= S= u= U= i= T= w= W= R|readonly',
  (options, report, { program }) => {
    const commands = options.operands.filter(({ text }) => text[0] === '+');
    editorCommands([...options.values('cmd'), ...commands], report);
    for (const file of options.operands.filter(({ text }) => text[0] !== '+')) {
      report.reads(file);
      if (program !== 'view' && !options.has('readonly')) report.writes(file);
    }
  },
);

const patch = unixProgram(
  'patch apply_patch',
  'i|input= o|output= d|directory= p|strip= r= B= z= F= R|reverse dry-run',
  (options, report, invocation) => {
    if (options.has('dry-run')) return;
    const diff = options.has('reverse') && pipedFromGit(invocation, 'diff');
    if (diff && isOfWorkTree(diff))
      report.danger('git.lose-work', 'Undoes the uncommitted changes; they cannot be recovered.');
    const [target, patchFile] = options.operands;
    const inline = target?.text.includes('\n') ? target : undefined;
    for (const file of [...options.values('output'), ...(target && !inline ? [target] : [])]) report.writes(file);
    const content = inline ?? report.contentOf(options.value('input') ?? patchFile);
    const headers = /^(?:\+\+\+ (?:b\/)?|\*\*\* (?:(?:Add|Update|Delete) File|Move to): )(\S+)/gm;
    for (const [, path = ''] of content?.text.matchAll(headers) ?? []) report.writes(literal(path));
  },
);

/** Programs that rewrite every file that they are given after `skip` other operands. */
const rewriter = (names: string, definitions: string, skip = 0) =>
  unixProgram(names, definitions, ({ operands }, report) =>
    operands.slice(skip).forEach((file) => report.writes(file)),
  );

/** Formatters and linters, which rewrite their operands only when told to. */
const formatter: Program = {
  names: 'prettier markdownlint markdownlint-cli2 biome shfmt',
  inspect({ args }, report) {
    const rewrites = args.some(({ text }) => /^(?:--write|--fix|-w)$/.test(text));
    for (const file of args.filter(({ text }) => text[0] !== '-')) {
      if (rewrites) report.writes(file);
      else report.reads(file);
    }
  },
};

export const editorPrograms: readonly Program[] = [
  sed,
  awk,
  editor,
  patch,
  formatter,
  rewriter('touch', 'd|date= r|reference= t='),
  rewriter('dos2unix unix2dos', 'c='),
  rewriter('sd', 'f|flags= n=', 2),
];
