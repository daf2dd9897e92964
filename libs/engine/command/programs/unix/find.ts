/** `find` and `fd`, which may delete or run a command on whatever they match. */
import { literal, type Invocation, type Word } from '../../invocation.js';
import { nameSet } from '../../name-lists.js';
import { optionReader } from '../../options.js';
import { programName } from '../../paths.js';
import type { Program, Report } from '../../program.js';
import { runsWith } from './batches.js';
import { always, inside, listed } from '../common.js';
import { SHELLS } from './shells.js';

const EXECUTES = nameSet('-exec -execdir -ok -okdir');
const WRITES = nameSet('-fprint -fprint0 -fprintf -fls');
const NEUTRAL = nameSet(
  '-depth -d -xdev -mount -x -follow -noleaf -print -print0 -ls -true -a -and ( ) -ignore_readdir_race -daystart',
);
const TAKES_VALUE =
  /^-(?:i?(?:name|path|wholename|regex|lname)|x?type|[acmB](?:time|min|newer)|newer\w*|size|user|group|[ug]id|perm|links|inum|samefile|fstype|used|context|regextype|printf|m(?:ax|in)depth)$/;
const CURRENT = literal('.');

interface Search {
  readonly roots: Word[];
  readonly commands: Word[][];
  readonly outputs: Word[];
  readonly patterns: Word[];
  names?: readonly string[];
  deletion?: Word;
  /** A test stands before the action, so that it does not reach everything. */
  filtered: boolean;
}

function readSearch(args: readonly Word[]): Search {
  const search: Search = { roots: [], commands: [], outputs: [], patterns: [], filtered: false };
  const tests = new Map<string, string>();
  let at = 0;
  while (/^-(?:[HLPEXdsx]|O\d|-)$/.test(args[at]?.text ?? '')) at++;
  for (let word = args[at]; word && !/^(?:-.|[(!]$)/.test(word.text); word = args[++at]) search.roots.push(word);
  if (search.roots.length === 0) search.roots.push(CURRENT);

  for (let word = args[at]; word; word = args[++at]) {
    const { text } = word;
    if (text === '-delete') {
      search.deletion = word;
    } else if (EXECUTES.has(text)) {
      const start = ++at;
      const ends = (end: string | undefined) => end === ';' || (end === '+' && args[at - 1]?.text === '{}');
      while (at < args.length && !ends(args[at]?.text)) at++;
      search.commands.push(args.slice(start, at));
    } else if (WRITES.has(text)) {
      search.outputs.push(...args.slice(++at, at + 1));
    } else if (!NEUTRAL.has(text)) {
      const isNegated = /^(?:!|-not)$/.test(args[at - 1]?.text ?? '');
      const value = TAKES_VALUE.test(text) ? args[++at] : undefined;
      const prunes = args[at + 1]?.text === '-prune';
      if (value && /^-i?name$/.test(text) && !isNegated && !prunes) search.patterns.push(value);
      const given = text === '-type' ? `${tests.get(text) ?? ''}${isNegated ? '!' : ''}${value?.text}` : value?.text;
      if (!search.deletion && given !== '*') tests.set(text, given ?? '');
    }
  }
  // Every file at every depth is as good as everything.
  if (/(?<!!)f|!d/.test(tests.get('-type') ?? '') && !tests.has('-maxdepth')) {
    for (const test of ['-type', '-o', '-or', '!', '-not']) tests.delete(test);
  }
  if (Number(tests.get('-mindepth')) <= 2) tests.delete('-mindepth');
  if (!search.deletion) tests.delete('-maxdepth');
  search.filtered = tests.size > 0 || (search.deletion !== undefined && search.commands.length > 0);
  search.names = namesOfMatches(args);
  return search;
}

const ACTS = /^-(?:delete|exec|execdir|ok|okdir|print0?)$/;
/** A search that follows links, or negates a group, is not worked out. */
const INEXACT = /(?:^| )(?:-L|-follow|(?:!|-not) \()(?: |$)/;

/** The names that it asks for, if no way through the expression reaches an action without one. */
function namesOfMatches(args: readonly Word[]): string[] | undefined {
  const texts = args.map(({ text }) => text);
  if (!args.every(({ known }, at) => known || at === 0) || INEXACT.test(texts.join(' '))) return undefined;
  const names: string[] = [];
  let isNamed = false;
  for (const [at, text] of texts.entries()) {
    if (/^-i?name$/.test(text) && !/^(?:!|-not)$/.test(texts[at - 1] ?? '')) {
      // `-name X -prune -o` skips what it names.
      if (texts[at + 1] === '-prune' && /^-or?$/.test(texts[at + 2] ?? '')) continue;
      names.push(texts[at + 1] ?? '*');
      isNamed = true;
    } else if (/^(?:-or?|,)$/.test(text)) {
      if (!isNamed && texts[at - 1] !== '-prune') return undefined;
      isNamed = false;
    } else if (ACTS.test(text) && !isNamed) return undefined;
  }
  return isNamed ? names : undefined;
}

/** Words that stand for what is matched, keeping what is known: the folder and the pattern of the name. */
function matchesOf({ roots, patterns, filtered, names }: Search): Word[] {
  const files = patterns.length > 0 && filtered ? patterns.slice(0, 8).map(({ text }) => `**/${text}`) : ['**/$file'];
  return roots.flatMap((root) =>
    files.map((text) => ({ ...inside(root, { text, known: false, glob: true }), indirect: true, names })),
  );
}

const REMOVES_TREES = /^(?:(?:\S*\/)?(?:sudo|doas) )?(?:\S*\/)?(?:rm|shred|unlink)(?: |$)/;

function act(search: Search, placeholder: string | RegExp, report: Report): void {
  const matches = matchesOf(search);
  for (const file of search.outputs) report.writes(file);
  if (search.deletion && search.filtered) {
    const reason = `Deletes every match under ${listed(search.roots)}; this cannot be undone.`;
    report.danger('delete.matches', reason, [search.deletion]);
    for (const match of matches) report.deletes(match);
  }
  const removes = search.commands.some((words) => REMOVES_TREES.test(words.map(({ text }) => text).join(' ')));
  if (!search.filtered && (search.deletion || removes)) {
    const cause = search.deletion && [search.deletion];
    for (const root of search.roots) report.deletes(root, { recursive: true, cause });
  }
  for (const command of search.commands) {
    // What a shell does with its argument is not known yet, so it is given the whole tree as well.
    const trees = !search.filtered && SHELLS.includes(programName(command[0]?.text ?? '')) ? search.roots : [];
    for (const match of [...matches, ...trees]) runsWith(match, command, placeholder, report);
  }
}

const find: Program = {
  names: 'find gfind bfs',
  inspect({ args }, report) {
    if (args.length === 1 && args[0]?.text.startsWith('--')) return;
    const search = readSearch(args);
    act(search, '{}', report);
    if (search.commands.length > 0 || args.some(({ text }) => text === '-printf' || text === '-ls')) return;
    const paths = search.filtered ? matchesOf(search) : [...matchesOf(search), ...wholeTrees(search.roots, args)];
    const text = paths.map((path) => `${path.text}\n`).join('');
    report.prints({ text, known: false, glob: true, indirect: true, names: search.names });
  },
  readOnly({ args }) {
    const { deletion, outputs } = readSearch(args);
    return !deletion && outputs.length === 0 && args.every((word) => word.known);
  },
};

/** With no test at all, the list holds each root itself. */
const wholeTrees = (roots: readonly Word[], args: readonly Word[]): readonly Word[] =>
  args.some(({ text }) => text === '-type') ? [] : roots;

const fdOptions = optionReader(
  'e|extension= t|type= d|max-depth= E|exclude= S|size= j= c= o|owner= changed-within= changed-before=',
);
const FD_EXECUTES = /^(?:-[a-zA-Z]*[xX]|--exec|--exec-batch)$/;
const FD_PLACEHOLDER = /\{[./]{0,2}\}/;

function inspectFd({ args }: Invocation, report: Report): void {
  const at = args.findIndex(({ text }) => FD_EXECUTES.test(text));
  if (at < 0) return;
  const options = fdOptions(args.slice(0, at));
  const [pattern, ...roots] = options.operands;
  const filtered = !/^(?:\.\*?)?$/.test(pattern?.text ?? '') || options.all.some(({ value }) => value);
  const command = args.slice(at + 1).filter(({ text }) => text !== ';');
  if (!command.some(({ text }) => FD_PLACEHOLDER.test(text))) command.push(literal('{}'));
  const search = { roots: roots.length > 0 ? roots : [CURRENT], commands: [command], outputs: [], patterns: [] };
  act({ ...search, filtered }, FD_PLACEHOLDER, report);
}

export const findPrograms: readonly Program[] = [find, { names: 'fd fdfind', inspect: inspectFd, readOnly: always }];
