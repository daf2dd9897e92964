/** What a git command makes, and exactly what it would lose, so that losing the agent's own work need not ask. */
import type { Activity } from '#contract';
import { ANY_PATH, Unstash } from '../../activity.js';
import { literal, type Word } from '../../invocation.js';
import { baseName, pathOf } from '../../paths.js';
import type { Report } from '../../program.js';
import type { Call } from '../call.js';
import { inRepository } from './git-work-tree.js';

const HERE = literal('.');
/** Git matches such a path itself, across folders. */
const PATHSPEC = /^:|[*?[]/;
const HEAD = /^(?:HEAD|@)$/;
const CURRENT_BRANCH = /^\$\(git (?:branch --show-current|rev-parse --abbrev-ref HEAD)\)$/;
const STASH = /^(?:stash@\{(\d+)\}|(\d+))$/;

const located = (call: Call, path: Word): string => pathOf(inRepository(call, path), call.invocation);

/** Settings and variables can point it at another repository, or at other branches. */
const isRedirected = ({ globals, invocation }: Call): boolean =>
  globals.some(({ name }) => name !== 'C' && name !== 'no-pager') ||
  [...invocation.env.keys()].some((name) => /^GIT_(?:DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|CONFIG)/.test(name));

function discarded(call: Call, folder: string, paths: readonly Word[]): Activity[] {
  const isExact = paths.length > 0 && paths.every(({ text, known }) => known && !PATHSPEC.test(text));
  if (!isExact || call.find('pathspec-from-file')) return [{ kind: 'discards', path: ANY_PATH, from: folder }];
  return paths.map((path) => ({ kind: 'discards', path: located(call, path), from: folder }));
}

function pushed(call: Call, folder: string): Activity[] {
  const operands = call.operands.map((word) => (CURRENT_BRANCH.test(word.text) ? literal('HEAD') : word));
  const [remote, ...refs] = operands;
  const isLeased = call.flag('force-with-lease') && !call.find('force', 'mirror', 'all', 'branches', 'tags', 'repo');
  if (!isLeased || remote?.text.startsWith('+') || !operands.every(({ known }) => known)) return [];
  return (refs.length > 0 ? refs : [literal('HEAD')]).map(({ text }) => {
    const branch = text.replace(/^[^+:]+:(?!HEAD$)/, '').replace(/^refs\/heads\//, '');
    return { kind: 'force_pushes', path: folder, name: HEAD.test(branch) ? undefined : branch };
  });
}

function lossesOf(call: Call, subcommand: string, folder: string): Activity[] {
  const { operands, trailing } = call;
  const whole: Activity[] = [{ kind: 'rewrites', path: folder }];
  switch (subcommand) {
    case 'checkout':
      // With `--force` and no `--`, the first operand may be a branch to which the whole tree is switched.
      return !trailing?.length && call.flag('force') ? whole : discarded(call, folder, trailing ?? operands);
    case 'restore':
      return discarded(call, folder, operands);
    case 'reset':
      return operands.every(({ text }) => HEAD.test(text)) ? discarded(call, folder, []) : whole;
    case 'stash drop': {
      const [, named, number = named] = STASH.exec(operands[0]?.text ?? '0') ?? [];
      return number === undefined ? whole : [{ kind: 'drops_stash', path: folder, name: number }];
    }
    case 'push':
      return pushed(call, folder);
    case 'worktree remove':
      return operands.map((path) => ({ kind: 'deletes', path: located(call, path) }));
    default:
      return whole;
  }
}

function activitiesOf(call: Call, subcommand: string, folder: string): Activity[] {
  const [first, second] = call.operands;
  const repository = (path: string): Activity[] => [
    ...(path === folder ? [] : [{ kind: 'makes', path } as const]),
    { kind: 'initialises', path },
  ];
  switch (subcommand) {
    case 'init':
      return repository(first ? located(call, first) : folder);
    case 'clone':
      return first ? repository(located(call, second ?? literal(baseName(first.text).replace(/\.git$/, '')))) : [];
    case 'mv':
      return call.operands.slice(-1).map((path) => ({ kind: 'brings', path: located(call, path) }));
    case 'stash':
      if (/^(?:pop|apply|branch|store)$/.test(first?.text ?? '')) {
        const isTop = !second && (first?.text === Unstash.pop || first?.text === Unstash.apply);
        return [{ kind: 'unstashes', path: folder, name: isTop ? first.text : Unstash.other }];
      }
      return /^(?:push|save)$/.test(first?.text ?? 'push') ? [{ kind: 'stashes', path: folder }] : [];
    case 'stash drop':
      return [{ kind: 'unstashes', path: folder }];
    case 'stash clear':
      return [{ kind: 'unstashes', path: folder, name: Unstash.all }];
    case 'branch':
      return call.find('move', 'M') ? [{ kind: 'switches', path: folder }] : [];
    case 'checkout':
    case 'switch':
    case 'rebase':
      return call.trailing || (subcommand === 'rebase' && !second) ? [] : [{ kind: 'switches', path: folder }];
    default:
      return [];
  }
}

const MATTERS =
  /^(?:init|clone|mv|stash|checkout|switch|restore|reset|clean|push|branch|rebase|worktree|reflog|gc|prune|filter-\w+)$/;

export function reportActivities(call: Call, report: Report): void {
  if (!MATTERS.test(call.path[0]?.text ?? '') || call.flag('help', 'dry-run')) return;
  const subcommand = call.path.map(({ text }) => text).join(' ');
  const folder = isRedirected(call) ? ANY_PATH : located(call, HERE);
  if (folder !== ANY_PATH) report.risks(lossesOf(call, subcommand, folder));
  report.does(activitiesOf(call, subcommand, folder));
}
