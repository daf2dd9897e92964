/** What git's entry in code leaves out, and the extensions that run as `git NAME` or as `git-NAME`. */
import { nameList } from '../../name-lists.js';
import type { Row, Table } from '../row.js';

type Uses = Omit<Row, 'complete' | 'windows'>;

const builtIn: Uses = {
  'git.lose-work': 'notes prune',
  'git.discard': 'submodule update -f|--force',
  'git.force-push': 'send-pack|http-push --force|--mirror',
  'git.rewrite': 'fast-import --force',
  'publish.deploy': 'subtree push ... gh-pages|heroku|dokku',
  'publish.message': 'send-email|imap-send',
  'network.serve-home': 'daemon --base-path=/|~|/home',
  // In `git -C release status` and `git --no-pager log sync`, a folder or a branch could be taken for an extension.
  except: `status|log|diff|show|grep|blame|branch|tag|add|commit|checkout|switch|merge|rebase|stash|fetch|pull|push,
    rev-parse|rev-list|ls-files|config|remote|worktree, notes -n, send-email --dump-aliases`,
};

const extensions: Readonly<Record<string, Uses>> = {
  // git-extras
  obliterate: { 'git.rewrite': '*' },
  reauthor: { 'git.rewrite': '...' },
  'clear clear-soft': { 'git.reset-hard': '...' },
  undo: { 'git.reset-hard': '--hard' },
  'reset-file': { 'git.discard': '*' },
  sync: { 'git.reset-hard': '!-s|--soft' },
  'delete-branch delete-tag rename-branch rename-tag': { 'git.delete-push': '*' },
  'force-clone': { 'git.reset-hard': '*' },
  paste: { 'publish.make-public': '...' },
  'pull-request': { 'publish.message': '...' },
  'scp rscp': { 'delete.remote-mirror': '*' },
  magic: { 'git.force-push': '-f' },
  'delete-squashed-branches': { 'git.branch-delete': '...' },
  'delete-submodule': { 'git.lose-work': '*' },
  'fresh-branch': { 'git.clean': '*' },
  release: { 'publish.package': '*' },

  lfs: { 'git.lose-work': 'unlock -f|--force' },
  annex: {
    'git.lose-work': 'drop|move --force, dropunused|dropkey|forget|uninit|dead',
  },
  flow: { 'git.branch-delete': '* delete -f|--force', 'git.delete-push': '* delete -r|--remote' },
  svn: { 'git.lose-work': 'reset' },
  town: { 'git.delete-push': 'delete|kill', 'publish.merge': 'ship' },
  machete: { 'git.branch-delete': 'delete-unmanaged|clean, slide-out --delete' },
  branchless: { 'git.branch-delete': 'hide -D|--delete-branches' },
  'trim sweep gone': { 'git.branch-delete': 'cleanup|prune, --delete' },
  subrepo: { 'git.force-push': 'push -f|--force', 'git.discard': 'clone|pull -f|--force' },
  'blame-someone-else redate': { 'git.rewrite': '...' },
  ftp: { 'publish.deploy': 'init|push' },
  crypt: {
    'access.grant': 'add-gpg-user',
    'credentials.secret-store': 'export-key',
    'git.discard': 'lock -f|--force',
  },
  secret: {
    'access.grant': 'tell|removeperson|killperson',
    'credentials.print-secret': 'cat',
  },
};

/** The same uses, as they are spelled after `git`. */
function asSubcommands(all: typeof extensions): Uses[] {
  return Object.entries(all).map(([names, uses]) => {
    const name = nameList(names).join('|');
    const spell = (listed: string) => listed.split(',').map((use) => `${name} ${use}`);
    return Object.fromEntries(Object.entries(uses).map(([rule, listed]) => [rule, spell(listed).join()]));
  });
}

function merged(parts: readonly Uses[]): Uses {
  const row: Record<string, string> = {};
  for (const [rule, listed] of parts.flatMap((part) => Object.entries(part)))
    row[rule] = rule in row ? `${row[rule]}, ${listed}` : listed;
  return row;
}

const dashed = (names: string) =>
  nameList(names)
    .map((name) => `git-${name}`)
    .join(' ');

export const git: Table = {
  git: merged([builtIn, ...asSubcommands(extensions)]),
  ...Object.fromEntries(Object.entries(extensions).map(([names, uses]) => [dashed(names), uses])),
};
