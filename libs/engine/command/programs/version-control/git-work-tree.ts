/** The git subcommands that overwrite or delete files in the work tree. */
import { literal, sourcesOf, withText, type Invocation, type Word } from '../../invocation.js';
import { anyOf } from '../../name-lists.js';
import { baseName } from '../../paths.js';
import type { Report } from '../../program.js';
import type { Call } from '../call.js';
import { inside, listed } from '../common.js';
import { danger, dangerWith, type Commands } from '../define.js';
import { allSettings } from './git-config.js';

const FILE_TYPE =
  anyOf(`[cm]?[jt]sx? py rb go rs java kt swift php cs c h cc cpp hpp sh sql css scss html vue md rst txt
  csv ipynb proto gradle snap json ya?ml toml xml lock ini cfg conf tf mod sum`);
const PATH_SHAPE = /^[.:/~]|\/$|\*|(?:^|\/)(?:Makefile|Dockerfile|Gemfile)$/;
const BRANCH_PREFIX = /^(?:origin|feature|feat|fix|bugfix|hotfix|chore|release|dependabot|renovate)\//;
const PATCHED_FILE = /^(?:\+\+\+ (?:b\/)?|--- a\/|rename to )([^\t\n]+)/gm;

/** `git checkout X` takes a branch or a path; these cannot be, or are hardly ever, a branch. */
const looksLikePath = ({ text }: Word): boolean =>
  PATH_SHAPE.test(text) || (text.includes('.') && FILE_TYPE.test(text.slice(text.lastIndexOf('.') + 1)));

const folders = new WeakMap<Call, Word | undefined>();

const under = (folder: Word | undefined, path: Word): Word =>
  !folder || /^[/~$]/.test(path.text) ? path : inside(folder, path);

/** A path as git reads it: relative to each `-C`. */
export function inRepository(call: Call, path: Word): Word {
  if (!folders.has(call)) {
    const steps = call.globals.flatMap(({ name, value }) => (name === 'C' && value ? [value] : []));
    folders.set(call, steps.reduce<Word | undefined>(under, undefined));
  }
  return under(folders.get(call), path);
}

function discards(call: Call, report: Report, paths: readonly Word[], cause?: Word): void {
  const reason = `Overwrites uncommitted changes in ${listed(paths[0]?.text === '.' ? [] : paths, 'the work tree')}; they cannot be recovered.`;
  call.danger(report, 'git.discard', reason, cause);
  for (const path of paths) report.writes(inRepository(call, path));
}

function checkout(call: Call, report: Report): void {
  const { operands, trailing } = call;
  const forced = call.flag('force', 'patch', 'pathspec-from-file') ?? (operands[0] && call.flag('ours', 'theirs'));
  if (trailing?.length) {
    const separator = call.invocation.args.find(({ text }) => text === '--');
    discards(call, report, trailing, separator);
  } else if (forced) {
    discards(call, report, operands.filter(looksLikePath), forced.word);
  } else if (!trailing && !call.find('b', 'B', 'orphan', 'track', 'detach')) {
    const paths = operands.filter(
      (word, at) => at > 0 || (word.known && looksLikePath(word) && !BRANCH_PREFIX.test(word.text)),
    );
    const [only] = operands;
    if (paths.length > 0) discards(call, report, paths, paths[0]);
    else if (only?.known) {
      const reason = `Overwrites unsaved work in ${only.text}, unless a branch has that name too; it cannot be recovered.`;
      call.danger(report, 'git.discard-unsaved', reason, only);
    }
  }
}

function clean(call: Call, report: Report): void {
  const forced = call.flag('force') ?? allSettings(call).find(([key]) => key === 'clean.requireforce')?.[1];
  if (!forced) return;
  const ignored = call.find('x', 'X');
  const files = ignored ? 'untracked and ignored files' : 'untracked files';
  const reason = `Deletes the ${files} in ${call.targets('the work tree')}; git has no copy of them.`;
  call.danger(report, 'git.clean', reason, forced, ignored);
}

function move(call: Call, report: Report): void {
  const sources = call.operands.slice(0, -1);
  const target = call.operands.at(-1);
  if (!target) return;
  report.writes(inRepository(call, target));
  for (const source of sources) {
    report.deletes(inRepository(call, source));
    if (/(?:^|\/)\.{0,2}$/.test(target.text)) {
      report.writes(inRepository(call, withText(target, `${target.text}/${baseName(source.text)}`)));
    }
  }
}

/** The arguments of the git subcommand that feeds this program, if that works in the same folder. */
export function pipedFromGit({ input, cwd }: Invocation, subcommand: string): readonly Word[] | undefined {
  const source = sourcesOf(input)?.at(-1);
  const fits = source?.program === 'git' && source.cwd === cwd && source.args[0]?.text === subcommand;
  return fits ? source.args.slice(1) : undefined;
}

/** A diff between two commits can be made again, but one of the work tree is the only copy of its changes. */
export function isOfWorkTree(args: readonly Word[]): boolean {
  const end = args.findIndex(({ text }) => text === '--');
  return (end < 0 ? args : args.slice(0, end)).every(
    (word) => /^(?:-|HEAD$)/.test(word.text) || (looksLikePath(word) && !word.text.includes('..')),
  );
}

function apply(call: Call, report: Report): void {
  const { input } = call.invocation;
  const [reverse, diff] = [call.flag('reverse'), pipedFromGit(call.invocation, 'diff')];
  if (reverse && diff && isOfWorkTree(diff) && !call.flag('check', 'stat', 'numstat', 'cached'))
    call.danger(report, 'git.lose-work', 'Undoes the uncommitted changes; they cannot be recovered.', reverse);
  if (input?.kind !== 'text' || call.flag('check', 'stat', 'numstat', 'cached')) return;
  for (const [, path = ''] of input.text.text.matchAll(PATCHED_FILE)) report.writes(inRepository(call, literal(path)));
}

export const workTreeCommands: Commands = {
  reset: {
    options: 'hard soft mixed merge keep q|quiet p|patch pathspec-from-file=',
    inspect: dangerWith(
      'hard',
      'git.reset-hard',
      'Resets the work tree to {HEAD} and discards every uncommitted change.',
    ),
  },
  clean: {
    options: 'f|force n|dry-run no-dry-run i|interactive e|exclude= q|quiet',
    inspect: clean,
    readOnly: (call) => !!call.flag('dry-run'),
  },
  checkout: {
    options:
      'b= B= orphan= f|force p|patch 2|ours 3|theirs t|track? d|detach m|merge conflict= pathspec-from-file= q|quiet',
    inspect: checkout,
  },
  restore: {
    options: 's|source= S|staged W|worktree p|patch conflict= pathspec-from-file=',
    inspect(call, report) {
      const worktree = call.flag('worktree');
      if (call.operands.length === 0 && !call.find('patch', 'pathspec-from-file')) return;
      if (worktree || !call.flag('staged')) discards(call, report, call.operands, worktree?.word);
    },
  },
  switch: {
    options: 'c|create= C|force-create= orphan= f|force discard-changes d|detach',
    inspect: dangerWith(
      'force discard-changes',
      'git.discard',
      'Switches to {another branch} and discards every uncommitted change.',
    ),
  },
  'checkout-index': {
    options: 'f|force prefix=',
    inspect(call, report) {
      const force = call.flag('force');
      const hasPaths = call.operands.length > 0 || call.find('a', 'all', 'stdin');
      if (force && hasPaths && !call.find('prefix')) discards(call, report, call.operands, force.word);
    },
  },
  'read-tree': {
    options: 'reset n|dry-run',
    inspect: (call, report) =>
      call.flag('reset') && call.flag('u') && discards(call, report, [], call.flag('reset')?.word),
  },
  stash: { options: 'm|message=' },
  'stash drop': danger('git.stash-drop', 'Drops {the latest stash}; the changes in it are lost.'),
  'stash clear': danger('git.stash-drop', 'Drops every stash; the changes in them are lost.'),
  'worktree remove': {
    options: 'f|force',
    inspect: dangerWith(
      'force',
      'git.discard',
      'Removes the work tree {what it is given} even if it holds uncommitted changes.',
    ),
  },
  'submodule deinit': {
    options: 'f|force',
    inspect: dangerWith('force', 'git.discard', 'Empties {every submodule} even if it holds uncommitted changes.'),
  },
  rm: {
    options: 'n|dry-run cached f|force',
    inspect(call, report) {
      if (!call.flag('cached')) for (const path of call.operands) report.deletes(inRepository(call, path));
    },
  },
  mv: { options: 'n|dry-run f|force', inspect: move },
  'apply, am': { options: 'R|reverse check stat numstat cached p= directory= exclude= include=', inspect: apply },
};
