/** The rules of the core Unix programs. */
import { rule } from '../../rules.js';

const reversible = { destructive: false };

export const rules = {
  noPreserveRoot: rule('hardline', 'no-preserve-root', 'rm with its protection of the root turned off.'),
  killAll: rule('hardline', 'kill-all', 'Signalling every process.'),
  shutdown: rule('hardline', 'shutdown', 'Shutting down, halting or rebooting the machine.'),
  deleteMatches: rule('delete', 'matches', 'Deleting every file that a search or a list gives.'),
  shred: rule('delete', 'shred', 'Overwriting a file so that it cannot be recovered.'),
  mirror: rule('delete', 'mirror', 'A copy that deletes whatever the source lacks, or the source itself.'),
  remoteMirror: rule('delete', 'remote-mirror', 'A copy that deletes, on another machine, whatever the source lacks.', {
    outward: true,
  }),
  moveVital: rule('delete', 'move-system', 'Moving a system or home folder away.'),
  rawCopy: rule('disk', 'raw-copy', 'dd onto a target that is not known but is named like a disk.'),
  worldWritable: rule('permissions', 'world-writable', 'Letting every user write to a file.'),
  setId: rule('permissions', 'setuid', 'Setting the setuid or setgid bit.'),
  capability: rule('permissions', 'capability', 'Giving a program kernel capabilities.'),
  ownedByRoot: rule('permissions', 'chown-root', 'Giving a whole tree to root.'),
  systemPermissions: rule('permissions', 'system-folder', 'Changing the owner or mode of all of a system folder.'),
  elevate: rule('privilege', 'sudo', 'Running as root or as another user.'),
  accounts: rule('privilege', 'accounts', 'Adding, changing or removing users, groups or passwords.'),
  killByName: rule('process', 'kill-by-name', 'Killing processes by name, port or search.', reversible),
  killInit: rule('process', 'kill-init', 'Signalling the init process.'),
  crontab: rule('system-config', 'crontab', 'Replacing, editing or removing a crontab.'),
  systemSetting: rule('system-config', 'setting', 'Changing a kernel setting or module, or a system-wide default.'),
  secretStore: rule('credentials', 'secret-store', 'Printing a private key or a password from a keychain.'),
} as const;
