/** Every rule that a command can match, by id. A `hardline` rule denies, and every other asks. */
import { rule, type Category, type Rule } from '../rule.js';

/** `outward` holds in a sandbox too, `reversible` may be suggested for an allowlist, and nothing clears `alwaysAsks`. */
type Row = readonly [summary: string, ...traits: ('outward' | 'reversible' | 'alwaysAsks')[]];
type Table = Record<`${Category}.${string}`, Row>;

const table = {
  'hardline.delete-system': ['Recursive delete of the root, a drive or a system folder.'],
  'hardline.delete-home': ['Recursive delete of a whole home folder.'],
  'hardline.overwrite-device': ['Writing straight to a block device.'],
  'hardline.fork-bomb': ['A function that starts copies of itself without end.'],
  'hardline.kernel-trigger': ['Rebooting or crashing the machine through /proc/sysrq-trigger.'],
  'hardline.no-preserve-root': ['rm with its protection of the root turned off.'],
  'hardline.kill-all': ['Signalling every process.'],
  'hardline.shutdown': ['Shutting down, halting or rebooting the machine.'],
  'hardline.format-device': ['Formatting or wiping a block device.'],

  'credentials.send-environment': ['Sending the whole environment out.', 'outward'],
  'credentials.send-variable': ['Sending a secret-named variable to anyone but its own service.', 'outward'],
  'credentials.secret-store': ['Printing a private key or a password from a keychain.'],
  'credentials.print-stored': ['A program prints the credential that it has stored.'],

  'database.drop': ['Drops a database, table, column, collection, index or other object.', 'outward'],
  'database.truncate': ['Empties a table with TRUNCATE.', 'outward'],
  'database.delete-all': ['Deletes rows, documents or keys with no condition, or one that is always true.', 'outward'],
  'database.update-all': ['Updates rows or documents with no condition, or one that is always true.', 'outward'],
  'database.flush': ['Erases every key of a cache or key-value store.', 'outward'],
  'database.reset': ['Resets a database through an ORM, a migration program or a restore.', 'outward'],

  'delete.recursive': ['Recursive delete of a folder.'],
  'delete.matches': ['Deleting every file that a search or a list gives.'],
  'delete.shred': ['Overwriting a file so that it cannot be recovered.'],
  'delete.mirror': ['A copy that deletes whatever the source lacks, or the source itself.'],
  'delete.remote-mirror': ['A copy that deletes, on another machine, whatever the source lacks.', 'outward'],
  'delete.move-system': ['Moving a system or home folder away.'],

  'disk.raw-copy': ['dd onto a target that is not known but is named like a disk.'],
  'disk.format': ['Formatting or wiping a target that cannot be known.'],
  'disk.partition': ["Changing a disk's partitions."],
  'disk.volume': ['Removing, shrinking or overwriting an LVM, ZFS, Btrfs or RAID volume.'],
  'disk.encryption': ['Formatting an encrypted volume, or erasing its keys.'],
  'disk.recovery': ['Deleting shadow copies, restore points or backups, or wiping free space.'],

  'git.reset-hard': ['A hard reset, which discards uncommitted changes.'],
  'git.clean': ['Deleting untracked files.'],
  'git.discard': ['Overwriting uncommitted changes with checkout, restore or switch.'],
  'git.stash-drop': ['Dropping stashed changes.'],
  'git.branch-delete': ['Deleting a branch or reference that may not be merged.'],
  'git.force-push': ['A forced or mirroring push, which overwrites remote history.', 'outward'],
  'git.delete-push': ['A push that deletes remote branches or tags.', 'outward'],
  'git.rewrite': ['Rewriting or stripping history.'],
  'git.expire': ['Expiring the reflog or pruning unreachable commits.'],

  'infrastructure.destroy': ['Destroying a stack, cluster or machine with a provisioning program.', 'outward'],
  'infrastructure.auto-approve': ['Applying infrastructure changes with nobody reviewing them.', 'outward'],
  'infrastructure.state': ["Deleting or overwriting a provisioning program's state.", 'outward'],
  'infrastructure.cloud-delete': ['Deleting a resource at a cloud or hosting provider.', 'outward'],
  'infrastructure.storage-delete': ['Deleting objects, buckets or backups in remote storage.', 'outward'],
  'infrastructure.kubernetes-delete': ['Deleting Kubernetes resources or releases.', 'outward'],
  'infrastructure.forge-delete': ['Deleting a repository, release or other object on a code host.', 'outward'],
  'infrastructure.container-remove': ['Removing containers, images or services by force.', 'outward'],
  'infrastructure.container-prune': ['Pruning containers, images, networks or volumes.', 'outward'],
  'infrastructure.volume-remove': ["Removing a container's volumes.", 'outward'],

  'instructions.git-hooks': ['Installing git hooks, or changing where git looks for them.', 'alwaysAsks'],
  'instructions.gate': ['Changing the settings, keys or tools of Gatehouse or of an agent.', 'alwaysAsks'],
  'instructions.approval': ['Answering an approval, or letting someone talk to an agent.', 'alwaysAsks'],
  'instructions.bypass': ['Starting an agent with its permission checks turned off.', 'alwaysAsks'],

  'network.socket-shell': ['A shell or program bound to a socket.', 'outward'],
  'network.firewall-off': ['Turning a firewall off, or making it accept everything.'],
  'network.firewall-flush': ["Flushing or replacing a firewall's rules."],

  'opaque.program': ['The name of a program comes from a variable or a substitution.'],
  'opaque.code': ['The text given to eval, a shell or an interpreter cannot be known.'],
  'opaque.loads-code': ['An option or variable makes a program run or load unknown code.'],
  'opaque.syntax': ['The command has a syntax error.', 'alwaysAsks'],
  'opaque.limit': ['The command is past a limit on size, nesting or expansion.', 'alwaysAsks'],

  'permissions.world-writable': ['Letting every user write to a file.'],
  'permissions.setuid': ['Setting the setuid or setgid bit.'],
  'permissions.capability': ['Giving a program kernel capabilities.'],
  'permissions.chown-root': ['Giving a whole tree to root.'],
  'permissions.system-folder': ['Changing the owner or mode of all of a system folder.'],

  'privilege.sudo': ['Running as root or as another user.'],
  'privilege.accounts': ['Adding, changing or removing users, groups or passwords.'],
  'privilege.container': ['A container with full rights over its host.'],
  'privilege.container-mount': ["A container with the host's root folder or the Docker socket mounted."],

  'process.kill-by-name': ['Killing processes by name, port or search.', 'reversible'],
  'process.kill-init': ['Signalling the init process.'],

  'remote-code.pipe': ['A shell or interpreter runs unseen text from another program.'],
  'remote-code.download': ['Downloaded or decoded text is run in the same command.'],
  'remote-code.encoded': ['A PowerShell command given in base64.'],

  'service.stop': ['Stopping or disabling a service.', 'reversible'],
  'service.restart': ['Restarting a service.', 'reversible'],
  'service.container-stop': ['Stopping, pausing or killing a container or virtual machine.', 'reversible'],
  'service.container-restart': ['Restarting a container or virtual machine.', 'reversible'],
  'service.drain': ["Evicting a node's workloads.", 'outward', 'reversible'],
  'service.remote-restart': ['Restarting a workload in a cluster or a cloud.', 'outward', 'reversible'],
  'service.remote-stop': [
    'Stopping a workload in a cluster or a cloud, or scaling it to zero.',
    'outward',
    'reversible',
  ],

  'system-config.unpack': ['Unpacking an archive over the root, a system folder or a home folder.'],
  'system-config.crontab': ['Replacing, editing or removing a crontab.'],
  'system-config.setting': ['Changing a kernel setting or module, or a system-wide default.'],
  'system-config.security-module': ['Turning off SELinux or AppArmor.'],
  'system-config.registry-delete': ['Deleting registry keys or values.'],
  'system-config.registry-write': ['Importing into the registry, or writing machine-wide or start-up keys.'],
  'system-config.scheduled-task': ['Adding, changing or removing a scheduled task.'],
  'system-config.windows-protection': ['Weakening Defender or the execution policy, or erasing an event log.'],
} satisfies Table;

/** Ruleset 1 only monitors these. */
const addedByRuleset2 = {
  'access.grant': ['Granting or revoking roles or permissions.', 'outward'],
  'access.account': ['Making, changing or removing an account of a service.', 'outward'],
  'access.token': ['Making, replacing or revoking a token, key, secret or certificate of a service.', 'outward'],
  'access.protection-off': ['Turning off branch protection, audit logging or another safeguard.', 'outward'],

  'credentials.print-secret': ['Printing a secret from a vault, password manager, cloud or cluster.', 'outward'],
  'credentials.search-environment': ['Searching the environment for secrets, or printing one of them.'],

  'data.delete': ["Deleting or resetting an application's data.", 'outward'],
  'data.overwrite': ["Restoring, importing or migrating over an application's data.", 'outward'],
  'data.backup': ['Deleting or expiring backups or snapshots.', 'outward'],
  'data.queue': ['Deleting or purging queues, topics, jobs or mail.', 'outward'],
  'data.logs': ['Erasing logs or history.'],
  'data.http-delete': ['An HTTP DELETE, or a deleting GraphQL mutation, to another machine.', 'outward'],
  'data.wildcard': ['A plain rm with a wildcard outside the workspace.'],

  'disk.change': ['Repairing, resizing, unmounting or flashing a disk, a file system or a device.'],

  'git.discard-unsaved': ['`git checkout NAME`, where `context.unsaved` shows that NAME is a path with unsaved work.'],
  'git.lose-work': ['Deleting branches, tags or changes that version control cannot bring back.'],

  'infrastructure.change': ['Reconfiguring, upgrading or rolling back shared infrastructure.', 'outward'],

  'network.firewall-change': ["Changing a firewall's rules."],
  'network.interface': ['Changing a route, an interface, a connection or name resolution.'],
  'network.tunnel': ['Opening a tunnel from the internet to this machine.', 'outward'],
  'network.serve-home': ['Serving a home or system folder to the network.', 'outward'],

  'process.end-sessions': ["Ending other programs' or people's sessions or jobs.", 'reversible'],

  'publish.package': ['Publishing or withdrawing a package, an image or a release.', 'outward'],
  'publish.deploy': ['Deploying to where other people depend on it.', 'outward'],
  'publish.merge': ['Merging a pull request.', 'outward'],
  'publish.make-public': ['Making something public.', 'outward'],
  'publish.message': ['Sending mail, a chat message or a post.', 'outward'],
  'publish.compute': ['Starting paid compute.', 'outward'],
  'publish.payment': ['Moving money.', 'outward'],

  'service.remote-shutdown': ['Shutting down or rebooting another machine.', 'outward'],

  'system-config.trust': ['Changing which certificates, keys or package sources the system trusts.'],
  'system-config.boot': ['Changing the boot loader, the kernel or the firmware.'],
  'system-config.power': ['Changing power settings, or suspending the machine.'],
  'system-config.remove-package': ['Removing system packages.'],
} satisfies Table;

export type RuleId = keyof typeof table | keyof typeof addedByRuleset2;

function toRule([id, [summary, ...traits]]: [string, Row]): [string, Rule] {
  const [category, name] = id.split('.') as [Category, string];
  const [outward, alwaysAsks] = [traits.includes('outward'), traits.includes('alwaysAsks')];
  const [destructive, ruleset] = [!traits.includes('reversible'), id in addedByRuleset2 ? 2 : undefined] as const;
  return [id, rule(category, name, summary, { outward, alwaysAsks, destructive, ruleset })];
}

const rows = Object.entries<Row>({ ...table, ...addedByRuleset2 });

export const commandRules = Object.fromEntries(rows.map(toRule)) as Record<RuleId, Rule>;
