/** Mercurial, Sapling, Subversion and Jujutsu, and the programs that install git hooks. */
import type { Tool } from '../../program.js';
import { isUrl } from '../call.js';
import { asks, asksWith, subcommandTool, type Inspect } from '../define.js';
import { gitRules } from './rules.js';

const reverts = asks(gitRules.discard, 'Overwrites uncommitted changes in $.', 'the working copy');

const fetchesUrls: Inspect = ({ operands }, report) => {
  for (const url of operands) if (isUrl(url) && !url.text.startsWith('file:')) report.fetches(url);
};

const mercurial = subcommandTool({
  programs: ['hg', 'sl'],
  options: 'R|repository= cwd= config= r|rev= m|message= n|dry-run f|force',
  style: { abbreviations: true },
  readOnly: 'status|st, log|history, diff, summary|sum, heads, branches, identify|id, annotate|blame, root, paths',
  commands: {
    revert: reverts,
    'update|up|checkout|co|goto': {
      options: 'C|clean',
      inspect: asksWith('clean', gitRules.resetHard, 'Updates the working copy and discards every uncommitted change.'),
    },
    'purge|clean': {
      options: 'p|print|dry-run',
      inspect: asks(gitRules.clean, 'Deletes untracked files; the repository has no copy of them.'),
    },
    'strip, prune, rollback': asks(gitRules.rewrite, 'Removes changesets from the repository.'),
    shelve: {
      options: 'd|delete cleanup n|name=',
      inspect: asksWith('delete cleanup', gitRules.stashDrop, 'Deletes shelved changes.'),
    },
    push: asksWith('force', gitRules.forcePush, "Pushes past the remote's checks, which can bury other people's work."),
    'clone, pull': fetchesUrls,
  },
});

const subversion = subcommandTool({
  programs: ['svn'],
  options: 'm|message= r|revision= F|file= username= password= depth= config-option=',
  readOnly: 'status|st, log, diff|di, info, list|ls, blame',
  commands: {
    revert: reverts,
    cleanup: asksWith(
      'remove-unversioned remove-ignored',
      gitRules.clean,
      'Deletes unversioned files; the repository has no copy of them.',
    ),
    'delete|del|remove|rm': (call, report) => {
      if (call.operands.some((operand) => isUrl(operand) || operand.text.startsWith('^/'))) {
        call.danger(report, gitRules.deletePush, `Deletes ${call.targets('a path')} from the central repository.`);
      }
    },
    'checkout|co, export': fetchesUrls,
  },
});

const jujutsu = subcommandTool({
  programs: ['jj'],
  options: 'R|repository= r|revisions= m|message= b|bookmark= config= at-op= f|from= t|into=',
  readOnly: 'status|st, log, diff, show, evolog, root, op|operation log, bookmark list, file list',
  commands: {
    restore: reverts,
    abandon: asks(gitRules.rewrite, 'Abandons $ with the changes in it.', 'the current revision'),
    'op|operation abandon, util gc': asks(
      gitRules.expire,
      'Erases operation history, which is the way back to lost work.',
    ),
    'git push': asksWith(
      'deleted',
      gitRules.deletePush,
      'Deletes from the remote every bookmark that was deleted here.',
    ),
    'git clone': fetchesUrls,
  },
});

const perforceAndFossil = subcommandTool({
  programs: ['p4', 'fossil'],
  options: 'n|dry-run',
  commands: {
    revert: reverts,
    clean: asks(gitRules.clean, 'Deletes untracked files; the repository has no copy of them.'),
    obliterate: asksWith('y', gitRules.rewrite, 'Erases $ from the depot, with all of its history.'),
  },
});

const hookInstallers = subcommandTool({
  programs: ['pre-commit', 'prek', 'husky', 'lefthook'],
  options: 'c|config= t|hook-type=',
  commands: {
    'install, uninstall, init, add, set': asks(
      gitRules.hooks,
      'Changes the git hooks, which run by themselves at each commit or push.',
    ),
  },
});

export const otherVersionControl: readonly Tool[] = [mercurial, subversion, jujutsu, perforceAndFossil, hookInstallers];
