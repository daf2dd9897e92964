/** Safer ways to the same end, for an agent that is refused. None of them says how to get the action itself through. */
import { nameMap } from '../command/name-lists.js';
import type { Hit } from '../rule.js';

const ADVICE = nameMap({
  'delete.recursive':
    'Delete only the files that you made, by name, or keep scratch work in a folder from `mktemp -d`.',
  'delete.matches data.wildcard': 'List the matches first, and delete by name only those that you made.',
  'delete.mirror delete.remote-mirror': 'Copy without deleting, or use `--dry-run` to see what would be lost.',
  'hardline.delete-system hardline.delete-home':
    'Check that the path is the one you meant, and that no variable in it is empty.',
  'git.reset-hard git.discard git.discard-unsaved': '`git stash` sets the changes aside without losing them.',
  'git.clean': '`git clean -n` lists the files, and `git stash -u` sets them aside without losing them.',
  'git.stash-drop': 'Leave the stash where it is. `git stash show -p` shows what it holds.',
  'git.branch-delete': '`git branch -d` deletes a branch only once it is merged.',
  'git.force-push':
    'Push to a new branch, or add a commit with `git revert`. On a branch of your own, use `--force-with-lease`.',
  'git.rewrite': 'Add a commit with `git revert`, or try the rewrite in a fresh clone.',
  'database.delete-all database.update-all': 'Add a `WHERE` clause, and count the rows with `SELECT` first.',
  'database.drop database.truncate database.reset database.flush':
    'Use a throw-away database that you created for this work.',
  'remote-code.pipe remote-code.download': 'Download it to a file and read it first, or use a package manager.',
  'infrastructure.destroy infrastructure.auto-approve': 'Run the plan or preview, and show it to the user.',
  'infrastructure.kubernetes-delete': '`--dry-run=server` shows what would be deleted.',
  'permissions.world-writable': 'Give access to the owner or the group only, as with mode 755 or 775.',
  'process.kill-by-name': 'Keep the id of the process that you started, and kill that one.',
  'privilege.sudo':
    'Work without root where you can: install into the project, a virtual environment or your home folder.',
  'credentials.env-file':
    'For the names of the settings, read `.env.example`. Ask the user for any value that you need.',
  'credentials.search-environment':
    'To learn whether a variable is set, test it without printing it: `[ -n "$NAME" ]`.',
  'credentials.print-secret credentials.print-stored': "List the secrets' names, and leave their values unread.",
  'data.http-delete': 'Fetch the resource with `GET`, and show the user what would be deleted.',
  'instructions.agent-file': 'Show the user the change that you propose, and leave the edit to them.',
  'publish.package': 'Build or pack it, or publish with `--dry-run`, and leave the release to the user.',
  'publish.deploy': 'Build and test it here, and leave the deployment to the user.',
  'publish.merge': 'Open the pull request, and leave the merge to a reviewer.',
  'publish.message': 'Write a draft, and show it to the user.',
  'opaque.program opaque.code': 'Write the command out in full, so that what it runs can be read.',
  'opaque.syntax': 'Correct the syntax error.',
  'opaque.limit': 'Split the work into shorter commands.',
});

/** The way round a tenant's own rule is for its `message` to tell. */
export const adviceOn = (hit: Hit | undefined): string | undefined => hit && ADVICE.get(hit.rule.id);
