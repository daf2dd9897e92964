/** The ways to lose work or history in a version control system. */
import { rule } from '../../rules.js';

const outward = { outward: true };

export const gitRules = {
  resetHard: rule('git', 'reset-hard', 'A hard reset, which discards uncommitted changes.'),
  clean: rule('git', 'clean', 'Deleting untracked files.'),
  discard: rule('git', 'discard', 'Overwriting uncommitted changes with checkout, restore or switch.'),
  stashDrop: rule('git', 'stash-drop', 'Dropping stashed changes.'),
  branchDelete: rule('git', 'branch-delete', 'Deleting a branch or reference that may not be merged.'),
  forcePush: rule('git', 'force-push', 'A forced or mirroring push, which overwrites remote history.', outward),
  deletePush: rule('git', 'delete-push', 'A push that deletes remote branches or tags.', outward),
  rewrite: rule('git', 'rewrite', 'Rewriting or stripping history.'),
  expire: rule('git', 'expire', 'Expiring the reflog or pruning unreachable commits.'),
  hooks: rule('instructions', 'git-hooks', 'Installing git hooks, or changing where git looks for them.', {
    alwaysAsks: true,
  }),
} as const;

export const printsCredential = rule('credentials', 'print-stored', 'A tool prints the credential that it has stored.');
