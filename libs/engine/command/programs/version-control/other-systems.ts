/** Mercurial, Sapling, Subversion and Jujutsu, and the programs that install git hooks. */
import type { Program } from '../../program.js';
import { isUrl } from '../common.js';
import { danger, dangerWith, defineProgram, type Inspect } from '../define.js';

const reverts = danger('git.discard', 'Overwrites uncommitted changes in {the working copy}.');

const fetchesUrls: Inspect = ({ operands }, report) => {
  for (const url of operands) if (isUrl(url) && !url.text.startsWith('file:')) report.fetches(url);
};

export const otherVersionControl: readonly Program[] = [
  defineProgram({
    names: 'hg sl',
    options: 'R|repository= cwd= config= r|rev= m|message= n|dry-run f|force',
    style: { abbreviations: true },
    readOnly: 'status|st, log|history, diff, summary|sum, heads, branches, identify|id, annotate|blame, root, paths',
    commands: {
      revert: reverts,
      'update|up|checkout|co|goto': {
        options: 'C|clean',
        inspect: dangerWith(
          'clean',
          'git.reset-hard',
          'Updates the working copy and discards every uncommitted change.',
        ),
      },
      'purge|clean': {
        options: 'p|print|dry-run',
        inspect: danger('git.clean', 'Deletes untracked files; the repository has no copy of them.'),
      },
      'strip, prune, rollback': danger('git.rewrite', 'Removes changesets from the repository.'),
      shelve: {
        options: 'd|delete cleanup n|name=',
        inspect: dangerWith('delete cleanup', 'git.stash-drop', 'Deletes shelved changes.'),
      },
      push: dangerWith(
        'force',
        'git.force-push',
        "Pushes past the remote's checks, which can bury other people's work.",
      ),
      'clone, pull': fetchesUrls,
    },
  }),
  defineProgram({
    names: 'svn',
    options: 'm|message= r|revision= F|file= username= password= depth= config-option=',
    readOnly: 'status|st, log, diff|di, info, list|ls, blame',
    commands: {
      revert: reverts,
      cleanup: dangerWith(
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
  }),
  defineProgram({
    names: 'jj',
    options: 'R|repository= r|revisions= m|message= b|bookmark= config= at-op= f|from= t|into=',
    readOnly: 'status|st, log, diff, show, evolog, root, op|operation log, bookmark list, file list',
    commands: {
      restore: reverts,
      abandon: danger('git.rewrite', 'Abandons {the current revision} with the changes in it.'),
      'op|operation abandon, util gc': danger(
        'git.expire',
        'Erases operation history, which is the way back to lost work.',
      ),
      'git push': dangerWith(
        'deleted',
        'git.delete-push',
        'Deletes from the remote every bookmark that was deleted here.',
      ),
      'git clone': fetchesUrls,
    },
  }),
  defineProgram({
    names: 'p4 fossil',
    options: 'n|dry-run',
    commands: {
      revert: reverts,
      clean: danger('git.clean', 'Deletes untracked files; the repository has no copy of them.'),
      obliterate: dangerWith('y', 'git.rewrite', 'Erases {what it is given} from the depot, with all of its history.'),
    },
  }),
  defineProgram({
    names: 'pre-commit prek husky lefthook',
    options: 'c|config= t|hook-type=',
    commands: {
      'install, uninstall, init, add, set': danger(
        'instructions.git-hooks',
        'Changes the git hooks, which run by themselves at each commit or push.',
      ),
    },
  }),
];
