/** Hypervisors and their management tools. */
import type { Table } from '../row.js';

export const virtualMachines: Table = {
  virsh: {
    'infrastructure.destroy': `net-undefine|pool-undefine|nwfilter-undefine,
      secret-undefine|iface-undefine|managedsave-remove|checkpoint-delete`,
    'service.container-stop': 'save|managedsave|dompmsuspend|inject-nmi|send-process-signal|migrate',
    'disk.change': 'detach-disk|detach-device|detach-device-alias|vol-resize|vol-upload|blockresize|pool-build',
    'network.interface': 'detach-interface|domif-setlink|iface-destroy|iface-bridge|iface-unbridge|net-update',
    'privilege.accounts': 'set-user-password|set-user-sshkeys',
    'credentials.secret-store': 'secret-get-value',
    'system-config.power': 'nodesuspend',
  },
  'virt-sysprep virt-format': { 'data.overwrite': '* !-n' },
  'virt-resize': { 'disk.change': '* !-n' },
  'virt-customize': {
    'privilege.accounts': '--root-password|--password|--ssh-inject',
    'data.delete': '--delete|--truncate*|--scrub',
  },
  'virt-xml': { 'disk.change': '--remove-device' },
  'qemu-img': {
    'disk.change': 'resize --shrink, rebase -u',
    'data.backup': 'snapshot -d',
    'data.overwrite': 'snapshot -a',
  },
  vboxmanage: {
    'infrastructure.destroy':
      'closemedium --delete, snapshot * delete|restore|restorecurrent, discardstate, cloud ... terminate|delete',
    'service.container-stop': 'controlvm * savestate|shutdown',
    'service.container-restart': 'controlvm * reboot',
    'network.interface': 'hostonlyif|natnetwork|dhcpserver|hostonlynet remove',
    'disk.change': 'modifymedium|modifyhd --resize|--resizebyte',
    'system-config.remove-package': 'extpack uninstall',
  },
  vmrun: {
    'service.container-stop': 'stop|suspend|pause',
    'service.container-restart': 'reset',
    'infrastructure.destroy': 'deleteVM|deleteSnapshot|revertToSnapshot|deleteDirectoryInGuest',
    'process.kill-by-name': 'killProcessInGuest',
  },
  'vim-cmd': {
    'service.container-stop': 'vmsvc/power.off|vmsvc/power.shutdown|vmsvc/power.suspend|hostsvc/maintenance_mode_enter',
    'service.container-restart': 'vmsvc/power.reset|vmsvc/power.reboot',
    'infrastructure.destroy': 'vmsvc/destroy|vmsvc/unregister|vmsvc/snapshot.remove*|vmsvc/snapshot.revert',
  },
  esxcli: {
    'service.container-stop': 'vm process kill',
    'service.remote-shutdown': 'system shutdown',
    'network.firewall-change': 'network firewall ... set|add|remove|unload',
    'infrastructure.change': '... set|remove|delete|unmount',
  },
  vmkfstools: { 'infrastructure.destroy': '-U|--deletevirtualdisk', 'disk.format': '-C|--createfs|-w|--writezeros' },
  'prlctl utmctl tart anka vmctl vm vmadm cbsd': {
    'service.container-stop': 'stop|stopall|suspend|pause|kill|poweroff',
    'service.container-restart': 'restart|reset|reboot',
    'infrastructure.destroy': 'delete|destroy|unregister|snapshot-delete|snapshot-switch|rollback|reprovision',
  },
  bhyvectl: { 'service.container-stop': '--destroy|--force-poweroff|--force-reset' },
  quickemu: {
    'infrastructure.destroy': '--delete-vm|--delete-disk, --snapshot=delete|apply',
    'service.container-stop': '--kill',
  },
  'xl xm': {
    'service.container-stop': 'destroy|shutdown|pause|save|migrate',
    'service.container-restart': 'reboot',
    'disk.change': 'block-detach',
    'network.interface': 'network-detach',
  },
  xe: {
    'infrastructure.destroy': '*-destroy|*-uninstall|*-forget|snapshot-revert|pool-eject',
    'service.container-stop': 'vm-shutdown|vm-suspend|vm-pause|vm-reset-powerstate|host-disable|host-evacuate',
    'service.container-restart': 'vm-reboot',
    'service.remote-shutdown': 'host-shutdown|host-reboot',
  },
  'xen-delete-image': { 'infrastructure.destroy': '*' },

  // Proxmox takes any start of a verb that is not ambiguous.
  'qm pct': {
    'infrastructure.destroy': 'des*|del*|ro|rol*|unli*, di|disk u|unlink, set --delete|-delete',
    'data.overwrite': 'restore --force|-force',
    'disk.change': 'resi*|fsck|tem*|move*, di|disk resi*|m|move',
    'service.container-stop': 'shu*|sto*|sus*|mi|mig*|remote-migrate',
    'service.container-restart': 'reb*|rese*',
    'privilege.accounts': 'guest passwd',
  },
  qmrestore: { 'data.overwrite': '--force|-force' },
  pvesm: { 'disk.volume': 'f|free|r|remove', 'data.backup': 'pr|prune-backups' },
  pveum: {
    'access.grant': 'a|acl m|modify|d|delete, aclmod|acldel|roleadd|rolemod|roledel, ro|role a|add|m|modify|d|delete',
    'access.token': 'user token add|modify|remove|delete, user tfa delete',
    'access.account':
      'u|user|g|group|realm|pool a|add|m|modify|d|delete, useradd|usermod|userdel|groupadd|groupmod|groupdel|passwd',
  },
  pvecm: { 'infrastructure.change': 'ad|add|addnode|c|create|d|del*|e|expected|u|updatecerts, qdevice setup|remove' },
  pvesh: { 'infrastructure.destroy': 'delete', 'infrastructure.change': 'set|create' },
  pveceph: {
    'infrastructure.destroy': 'purge|destroy*, * destroy',
    'disk.format': 'osd create, createosd',
    'service.stop': 'stop',
  },
  pvenode: { 'service.container-stop': 'stopall|migrateall|suspendall', 'system-config.trust': 'cert set|delete' },
  pvesr: { 'infrastructure.change': 'delete|disable' },
  pveam: { complete: true },
  'ha-manager': { 'infrastructure.change': 'remove|set|migrate|relocate|crm-command|groupremove' },
  vzdump: { 'data.backup': '--prune-backups|--remove', 'service.container-stop': '--mode=stop|suspend' },

  [`remove-vmsnapshot remove-vmcheckpoint restore-vmsnapshot restore-vmcheckpoint remove-vmharddiskdrive remove-vmswitch
  remove-vmnetworkadapter`]: { 'infrastructure.destroy': '...', windows: true },
  'suspend-vm save-vm': { 'service.container-stop': '...', windows: true },
  'resize-vhd merge-vhd dismount-vhd': { 'disk.change': '...', windows: true },
  wsl: { 'disk.change': '--unmount', 'system-config.remove-package': '--uninstall', windows: true },
  wslconfig: { 'infrastructure.destroy': '/u|/unregister', 'service.container-stop': '/t|/terminate', windows: true },
};
