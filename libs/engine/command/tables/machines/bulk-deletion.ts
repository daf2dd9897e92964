/** Programs that erase for good, or delete whatever their own search finds. */
import type { Table } from '../row.js';

export const bulkDeletion: Table = {
  'sfill sswap sdelete sdelete64 bcwipe ntfswipe wipefreespace e2wipe': { 'delete.shred': '*' },
  bleachbit: { 'delete.shred': '-s|--shred|-w|--wipe-free-space', 'delete.matches': '-c|--clean' },
  'fdupes jdupes': { 'delete.matches': '-d|--delete|-L|--link-hard|--linkhard' },
  rdfind: { 'delete.matches': '-deleteduplicates|-makehardlinks|-makesymlinks=true', except: '-dryrun|-n=true' },
  fclones: { 'delete.matches': 'remove|link' },
  'czkawka czkawka_cli czkawka-cli': { 'delete.matches': '-D|--delete-*' },
  'rmlint.sh': { 'delete.matches': '!-n' },
  'fdupe duff dupd findimagedupes imgdupes': { 'delete.matches': '--delete' },
  'tmpwatch tmpreaper': { 'delete.matches': '* !-t|--test' },
  'trash-empty trash-rm emptytrash autotrash': { 'delete.matches': '...' },
  'trash trashy gtrash': { 'delete.matches': 'empty|prune, --empty' },
  gio: { 'delete.matches': 'trash --empty' },
  'gvfs-trash ktrash5 ktrash6': { 'delete.matches': '--empty' },
  rip: { 'delete.matches': '-d|--decompose' },
  // These empty the folder before they fill it.
  'create-vite create-vue create-nuxt nuxi': { 'delete.recursive': '... .|./ --overwrite|--force' },
  symlinks: { 'delete.matches': '-d' },
  'mdeltree deltree rmtree remove-trash rmz': { 'delete.recursive': '*' },
  rmtrash: { 'delete.recursive': '-r|-R|--recursive' },
  unison: { 'delete.mirror': '-force' },
  cleanmgr: { 'delete.matches': '/sagerun|/autoclean|/verylowdisk', windows: true },
  'clear-recyclebin': { 'delete.matches': '...', windows: true },
};
