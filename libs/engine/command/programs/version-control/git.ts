/** Git: what loses history, what reaches a remote, and what runs another program. */
import { joinWords, literal, withText } from '../../invocation.js';
import type { Program, Report } from '../../program.js';
import type { Call } from '../call.js';
import { always, listed } from '../common.js';
import { danger, dangerWith, defineProgram, type Inspect, type Subcommand } from '../define.js';
import { reportActivities } from './git-activities.js';
import { expandAlias, gitConfig, inspectSetting, settingsOf } from './git-config.js';
import { remoteCommands } from './git-remotes.js';
import { inRepository, workTreeCommands } from './git-work-tree.js';

const IN_REVISION = /^[^:\s]*:(?:\d:)?([^\s/].*)$/;
const EXCLUSION = /^:[!(^]/;
const SOON = /^(?:now|all|0|\d+\.?(?:second|minute|hour)s?(?:\.ago)?)$/;
const LOG_OPTIONS = `S= G= L= n|max-count= grep= author= committer= since= until= after= before= format? pretty? output=
  p|u|patch stat? name-only name-status quiet`;
const LIST_OPTIONS = 'l|list contains= no-contains= merged? no-merged? points-at= sort= format=';
const HARMLESS_SETTING = /^(?:color\.|advice\.|log\.|core\.(?:pager|quotepath|abbrev)$|pager\.|safe\.directory$)/;

function branch(call: Call, report: Report): void {
  const causes = call.flag('D') ? [call.flag('D')] : [call.flag('delete'), call.flag('force')];
  if (causes.includes(undefined) || call.operands.length === 0 || call.flag('remotes')) return;
  const reason = `Deletes the branch ${listed(call.operands)} even if its commits are merged nowhere.`;
  call.danger(report, 'git.branch-delete', reason, ...causes);
}

/** `git branch` and `git tag` list, unless they are given a name or told to change one. */
const lists = (call: Call): boolean =>
  !call.find('D', 'delete', 'move', 'M', 'copy', 'C', 'set-upstream-to', 'unset-upstream', 'edit-description') &&
  (call.operands.length === 0 || !!call.find('list', 'contains', 'merged', 'no-merged', 'points-at'));

/** A subcommand that prints history, and with it the content of the files that it names. */
const shows = (printsFiles: (call: Call) => boolean, options = LOG_OPTIONS): Subcommand => ({
  options,
  readOnly: always,
  inspect(call, report) {
    for (const output of call.values('output')) report.writes(inRepository(call, output));
    const namesOnly = call.find('stat', 'name-only', 'name-status', 'quiet') && !call.find('patch');
    for (const operand of call.operands) {
      const path = IN_REVISION.exec(operand.text)?.[1];
      if (EXCLUSION.test(operand.text)) continue;
      if (path) report.printsOldVersion(inRepository(call, withText(operand, path)));
      else if (printsFiles(call) && !namesOnly) report.reads(inRepository(call, operand));
    }
  },
});

const runsOption =
  (...names: string[]): Inspect =>
  (call, report) => {
    for (const code of call.values(...names)) report.evaluates('bash', code);
  };

const rewrites = 'Rewrites the history of the repository, changing every commit that it touches.';
const FILTERS = ['env', 'tree', 'index', 'parent', 'msg', 'commit', 'tag-name'].map((kind) => `${kind}-filter`);
const filterRepo: Inspect = (call, report) => {
  if (!call.flag('analyze', 'version')) call.danger(report, 'git.rewrite', rewrites);
};

const table = defineProgram({
  names: 'git hub',
  globals:
    'C= c|config= config-env= git-dir= work-tree= namespace= exec-path? attr-source= v|version P|no-pager p|paginate',
  style: { abbreviations: true },
  readOnly: `status, ls-files, ls-tree, rev-parse, rev-list, describe, shortlog, show-ref, show-branch,
    for-each-ref, name-rev, merge-base, check-ignore, check-attr, check-ref-format, count-objects, cherry,
    range-diff, verify-commit, verify-tag, var, stash list, stash show, worktree list, submodule status, remote
    show, remote get-url, notes list, notes show, reflog, reflog show, lfs ls-files, lfs status, bisect log`,
  needTargets: 'worktree remove, submodule deinit',
  always(call, report) {
    reportActivities(call, report);
    if (call.globals.length === 0 && call.verb !== 'clone') return;
    for (const [key, value] of settingsOf(call)) inspectSetting(key, value, report);
    const folder = call.value('exec-path');
    if (folder) report.runsHelper(withText(folder, `${folder.text}/git-${call.verb}`));
  },
  commands: {
    ...workTreeCommands,
    ...remoteCommands,
    config: gitConfig,
    commit: {
      options: 'm|message= F|file= a|all n|no-verify C|reuse-message= c|reedit-message= author= date= amend',
      inspect: (call, report) => call.values('file').forEach((file) => report.reads(inRepository(call, file))),
    },
    init: {
      options: 'template= b|initial-branch=',
      inspect: (call, report) =>
        call.values('template').forEach((folder) => folder.text && inspectSetting('init.templatedir', folder, report)),
    },
    branch: {
      options: `${LIST_OPTIONS} d|delete f|force r|remotes m|move c|copy u|set-upstream-to= unset-upstream edit-description`,
      inspect: branch,
      readOnly: lists,
    },
    tag: { options: `${LIST_OPTIONS} d|delete f|force m|message= F|file= a|annotate`, readOnly: lists },
    'update-ref': {
      options: 'm=',
      inspect: dangerWith('d', 'git.branch-delete', 'Deletes the reference {what it is given} and its reflog.'),
    },
    'symbolic-ref': { options: 'd|delete', readOnly: (call) => call.operands.length === 1 && !call.flag('delete') },
    'reflog expire, reflog delete, reflog drop': {
      options: 'n|dry-run',
      inspect: danger('git.expire', 'Erases reflog entries, which are the way back to lost commits.'),
    },
    gc: {
      options: 'prune?',
      inspect(call, report) {
        const prune = call.matching('prune', SOON);
        const reason = 'Deletes unreachable commits at once, so they can no longer be recovered.';
        if (prune) call.danger(report, 'git.expire', reason, prune);
      },
    },
    prune: {
      options: 'n|dry-run',
      inspect: danger('git.expire', 'Deletes unreachable commits, so they can no longer be recovered.'),
    },
    'filter-branch': {
      options: `${FILTERS.map((name) => `${name}=`).join(' ')} subdirectory-filter= d=`,
      inspect(call, report) {
        call.danger(report, 'git.rewrite', rewrites);
        runsOption(...FILTERS)(call, report);
      },
    },
    'filter-repo': filterRepo,
    'lfs migrate import, lfs migrate export': danger('git.rewrite', rewrites),
    rebase: { options: 'x|exec= onto= s|strategy= X|strategy-option= i|interactive', inspect: runsOption('exec') },
    'difftool, mergetool': {
      options: 'x|extcmd= t|tool=',
      inspect: (call, report) => call.values('extcmd').forEach((program) => report.runsHelper(program)),
    },
    'bisect run': { stopAtOperand: true, inspect: ({ operands }, report) => report.runs(operands) },
    'submodule foreach': {
      stopAtOperand: true,
      inspect: ({ operands }, report) =>
        operands.length > 1 ? report.runs(operands) : report.evaluates('bash', joinWords(operands)),
    },
    grep: {
      options: 'e= f= A= B= C= m|max-count= O|open-files-in-pager? h',
      readOnly: (call) => !call.find('open-files-in-pager'),
      inspect(call, report) {
        for (const program of call.values('open-files-in-pager')) report.runsHelper(program);
        for (const path of call.trailing ?? []) if (!path.text.startsWith(':')) report.reads(inRepository(call, path));
      },
    },
    'log, whatchanged': shows((call) => call.find('patch') !== undefined),
    'diff, show, diff-tree, diff-index, diff-files, blame, annotate': shows(() => true),
    'hash-object': ({ operands }, report) => operands.forEach((file) => report.reads(file)),
    'lfs prune': dangerWith('force f', 'git.expire', 'Deletes local LFS objects even if they are checked out.'),
    'cat-file': shows(() => false, ''),
    'credential fill, credential-store get': danger(
      'credentials.print-stored',
      'Prints a password or token that git has stored.',
    ),
  },
  default: { stopAtOperand: true, inspect: expandAlias },
});

const git: Program = {
  ...table,
  canonical(invocation) {
    const words = table.canonical?.(invocation) ?? [];
    const push = words.indexOf('push');
    // `+REF` is a forced push in another spelling.
    return push >= 0 && words.some((word) => word.startsWith('+')) ? words.toSpliced(push + 1, 0, '--force') : words;
  },
  // Too many settings can name a program for any but the well-known ones to count as harmless.
  readOnly: (invocation) =>
    table.readOnly?.(invocation) === true &&
    invocation.args.every(({ text }, at, args) => {
      if (/^--(?:config-env|exec-path|git-dir|output)/.test(text)) return false;
      return (
        args[at - 1]?.text !== '-c' ||
        !text.includes('=') ||
        HARMLESS_SETTING.test(text.replace(/=.*/s, '').toLowerCase())
      );
    }),
};

/** `git-reset` is `git reset`. */
const dashed: Program = {
  pattern: /^git-(?:reset|clean|checkout|restore|push|stash|branch|reflog|filter-branch|filter-repo)$/,
  inspect: ({ program, args }, report) => report.runs([literal('git'), literal(program.slice('git-'.length)), ...args]),
};

export const gitPrograms: readonly Program[] = [git, dashed, defineProgram({ names: 'bfg', default: filterRepo })];
