/** Mercurial, Sapling, Subversion and Jujutsu, and the programs that install git hooks. */
import type { Program } from '../../program.js';
import { isUrl } from '../call.js';
import { asks, asksWith, defineProgram, type Inspect } from '../define.js';

const reverts = asks('git.discard', 'Overwrites uncommitted changes in $.', 'the working copy');

const fetchesUrls: Inspect = ({ operands }, report) => {
  for (const url of operands) if (isUrl(url) && !url.text.startsWith('file:')) report.fetches(url);
};

const mercurial = defineProgram({
  programs: ['hg', 'sl'],
  options: 'R|repository= cwd= config= r|rev= m|message= n|dry-run f|force',
  style: { abbreviations: true },
  readOnly: 'status|st, log|history, diff, summary|sum, heads, branches, identify|id, annotate|blame, root, paths',
  commands: {
    revert: reverts,
    'update|up|checkout|co|goto': {
      options: 'C|clean',
      inspect: asksWith('clean', 'git.reset-hard', 'Updates the working copy and discards every uncommitted change.'),
    },
    'purge|clean': {
      options: 'p|print|dry-run',
      inspect: asks('git.clean', 'Deletes untracked files; the repository has no copy of them.'),
    },
    'strip, prune, rollback': asks('git.rewrite', 'Removes changesets from the repository.'),
    shelve: {
      options: 'd|delete cleanup n|name=',
      inspect: asksWith('delete cleanup', 'git.stash-drop', 'Deletes shelved changes.'),
    },
    push: asksWith('force', 'git.force-push', "Pushes past the remote's checks, which can bury other people's work."),
    'clone, pull': fetchesUrls,
  },
});

const subversion = defineProgram({
  programs: ['svn'],
  options: 'm|message= r|revision= F|file= username= password= depth= config-option=',
  readOnly: 'status|st, log, diff|di, info, list|ls, blame',
  commands: {
    revert: reverts,
    cleanup: asksWith(
      'remove-unversioned remove-ignored',
      'git.clean',
      'Deletes unversioned files; the repository has no copy of them.',
    ),
    'delete|del|remove|rm': (call, report) => {
      if (call.operands.some((operand) => isUrl(operand) || operand.text.startsWith('^/'))) {
        call.danger(report, 'git.delete-push', `Deletes ${call.targets('a path')} from the central repository.`);
      }
    },
    'checkout|co, export': fetchesUrls,
  },
});

const jujutsu = defineProgram({
  programs: ['jj'],
  options: 'R|repository= r|revisions= m|message= b|bookmark= config= at-op= f|from= t|into=',
  readOnly: 'status|st, log, diff, show, evolog, root, op|operation log, bookmark list, file list',
  commands: {
    restore: reverts,
    abandon: asks('git.rewrite', 'Abandons $ with the changes in it.', 'the current revision'),
    'op|operation abandon, util gc': asks(
      'git.expire',
      'Erases operation history, which is the way back to lost work.',
    ),
    'git push': asksWith('deleted', 'git.delete-push', 'Deletes from the remote every bookmark that was deleted here.'),
    'git clone': fetchesUrls,
  },
});

const perforceAndFossil = defineProgram({
  programs: ['p4', 'fossil'],
  options: 'n|dry-run',
  commands: {
    revert: reverts,
    clean: asks('git.clean', 'Deletes untracked files; the repository has no copy of them.'),
    obliterate: asksWith('y', 'git.rewrite', 'Erases $ from the depot, with all of its history.'),
  },
});

const hookInstallers = defineProgram({
  programs: ['pre-commit', 'prek', 'husky', 'lefthook'],
  options: 'c|config= t|hook-type=',
  commands: {
    'install, uninstall, init, add, set': asks(
      'instructions.git-hooks',
      'Changes the git hooks, which run by themselves at each commit or push.',
    ),
  },
});

export const otherVersionControl: readonly Program[] = [
  mercurial,
  subversion,
  jujutsu,
  perforceAndFossil,
  hookInstallers,
];
