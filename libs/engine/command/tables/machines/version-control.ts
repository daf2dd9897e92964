/** Version control other than git, tools that stack branches on it, and managers of dotfiles. */
import type { Table } from '../row.js';

export const versionControl: Table = {
  'hg sl chg': {
    'git.lose-work': 'remove|rm -f|--force, uncommit --no-keep, debugstrip|debugobsolete|censor, unshelve --abort',
    'git.delete-push': 'push --delete',
  },
  jj: { 'git.lose-work': 'op|operation restore' },
  svn: {
    'git.lose-work':
      'delete|del|remove|rm --force, x-shelf-drop|shelf-drop, propset|ps|propdel|pd --revprop, unlock|lock --force',
  },
  svnadmin: { 'git.lose-work': 'rmtxns|rmlocks|setlog|setrevprop|delrevprop|setuuid' },
  svnmucc: { 'git.delete-push': '... rm' },
  cvs: {
    'git.discard': 'update|up -C, release -d, unedit',
    'git.rewrite': 'admin -o',
    'git.delete-push': 'rtag|tag -d',
    except: '-n',
    complete: true,
  },
  rcs: { 'git.rewrite': '-o*' },
  fossil: {
    'git.lose-work': 'purge|scrub|shun, stash drop|rm|clear, checkout|co|close -f|--force, all clean',
    'privilege.accounts': 'user new|password|capabilities',
  },
  'bzr brz': {
    'git.discard': 'revert, remove-tree --force, pull --overwrite',
    'git.clean': 'clean-tree',
    'git.force-push': 'push --overwrite',
    'git.stash-drop': 'shelve --destroy, unshelve --delete-only',
    'git.lose-work': 'remove-branch|rmbranch, remove|rm --no-backup|--force',
    complete: true,
  },
  p4: {
    'git.lose-work': 'shelve|change|client|workspace|label|branch|stream|depot -d, sync -f, archive -p',
    'access.account': 'user|group -d, passwd',
    'access.grant': 'protect !-o',
    'service.stop': 'admin stop|restart',
    except: '-n',
  },
  darcs: {
    'git.discard': 'revert',
    'git.rewrite': 'obliterate|unpull, rebase obliterate',
    'git.clean': 'clean',
    complete: true,
  },
  pijul: {
    'git.discard': 'reset',
    'git.rewrite': 'unrecord --reset',
    'git.branch-delete': 'channel delete',
    complete: true,
  },
  cm: {
    'git.discard': 'undo|undocheckout|unco',
    'git.lose-work': 'repository|repo|branch|br|changeset|cs|shelveset delete|rm',
  },
  got: { 'git.discard': 'revert|rv', 'git.force-push': 'send|se -f', 'git.delete-push': 'send|se -d', complete: true },
  dvc: {
    'git.lose-work': 'destroy|gc, exp remove|rm|gc, remove --outs',
    'git.discard': 'checkout|pull -f|--force',
    except: '--dry',
    complete: true,
  },
  datalad: { 'git.lose-work': 'drop|remove|uninstall', 'git.force-push': 'push -f|--force' },
  dolt: {
    'git.reset-hard': 'reset --hard',
    'git.clean': 'clean',
    'git.force-push': 'push -f|--force',
    'git.branch-delete': 'branch -D',
    'git.stash-drop': 'stash drop|clear',
    'git.rewrite': 'filter-branch',
    'database.drop': 'table rm',
  },
  repo: {
    'git.branch-delete': 'abandon',
    'git.discard': 'sync --force-sync|--force-checkout|--force-remove-dirty',
    complete: true,
  },
  gclient: { 'git.discard': 'revert, sync -R|--reset|-f|--force|-D|--delete_unversioned_trees', complete: true },
  ghq: { 'delete.recursive': 'rm' },
  etckeeper: { 'git.lose-work': 'uninit' },
  quilt: { 'git.lose-work': 'pop -f, revert, delete -r', complete: true },

  stg: {
    'git.lose-work': 'delete, branch --delete|--cleanup',
    'git.reset-hard': 'reset|undo|redo --hard',
    complete: true,
  },
  gt: {
    'git.branch-delete': '[branch] delete -f|--force, sync -f|--force',
    'git.force-push': 'submit --force',
    'publish.merge': 'merge',
    complete: true,
  },
  'spr ghstack': { 'publish.merge': 'merge|land' },

  chezmoi: {
    'data.delete': 'destroy|purge|remove|rm',
    'data.overwrite': 'apply|update --force',
    'credentials.print-secret': 'secret',
    complete: true,
  },
  yadm: {
    'git.reset-hard': 'reset --hard',
    'git.clean': 'clean',
    'git.force-push': 'push -f|--force|--force-with-lease',
    'git.discard': 'restore !--staged, clone|init -f',
    complete: true,
  },
  vcsh: { 'git.lose-work': 'delete' },
  'homesick homeshick': { 'data.delete': 'destroy', 'data.overwrite': 'link --force' },
  rcdn: { 'data.delete': '...' },
  mackup: { 'data.overwrite': 'restore|uninstall' },
};
