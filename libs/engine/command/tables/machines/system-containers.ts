/** System containers, jails and low-level container runtimes. */
import type { Table } from '../row.js';

export const systemContainers: Table = {
  'lxc incus': {
    'infrastructure.destroy': `restore|rebuild, snapshot restore, storage volume restore,
      storage volume snapshot delete|restore, storage bucket delete, image|profile|project|network delete|rm,
      file delete, cluster remove`,
    'service.drain': 'cluster evacuate',
    'system-config.trust': 'config trust add|add-certificate|remove',
    'privilege.container': '... security.privileged=true, config set * security.privileged true',
    'service.container-stop': 'admin shutdown',
  },
  lxd: { 'service.container-stop': 'shutdown' },
  'lxc-destroy': { 'infrastructure.destroy': '*' },
  'lxc-stop lxc-freeze': { 'service.container-stop': '*' },
  'lxc-snapshot': { 'infrastructure.destroy': '-d|--destroy|-r|--restore' },
  'lxc-autostart': { 'service.container-stop': '-s|--shutdown|-k|--kill|-r|--reboot' },
  machinectl: {
    'infrastructure.destroy': 'clean',
    'service.container-stop': 'disable',
    'privilege.sudo': 'shell $, shell .host|*@.host|*@',
  },
  multipass: { 'infrastructure.destroy': 'restore' },
  limactl: { 'infrastructure.destroy': 'disk delete|remove|rm, snapshot apply' },
  rdctl: {
    'infrastructure.destroy': 'factory-reset|reset, snapshot delete|restore',
    'service.container-stop': 'shutdown',
  },
  'nixos-container vzctl pot ezjail-admin bastille iocage appjail qjail': {
    'infrastructure.destroy': 'destroy|delete|clean|rollback|snapshot-delete|snapremove',
    'service.container-stop': 'stop|terminate|suspend',
    'service.container-restart': 'restart',
  },
  jail: { 'service.container-stop': '-r|-R' },
  zoneadm: {
    'infrastructure.destroy': 'uninstall',
    'service.container-stop': 'halt|shutdown',
    'service.container-restart': 'reboot',
  },
  zonecfg: { 'infrastructure.destroy': 'delete' },
  distrobox: {
    'infrastructure.destroy': 'rm, assemble rm, assemble create --replace',
    'service.container-stop': 'stop',
  },
  'distrobox-rm': { 'infrastructure.destroy': '...' },
  'distrobox-stop': { 'service.container-stop': '...' },
  toolbox: { 'infrastructure.destroy': 'rm|reset', 'infrastructure.container-remove': 'rmi -a|--all|-f|--force' },
  'proot-distro': { 'infrastructure.destroy': 'remove|rm|uninstall|reset|restore', complete: true },
  schroot: { 'process.end-sessions': '--end-session|-e --all-sessions', complete: true },
  waydroid: {
    'service.container-stop': 'container stop|freeze',
    'service.container-restart': 'container restart',
    'system-config.remove-package': 'app remove',
  },
  'runc crun runsc youki': {
    'service.container-stop': 'kill|pause',
    'infrastructure.container-remove': 'delete -f|--force',
    complete: true,
  },
  ctr: {
    'infrastructure.container-remove':
      'c|container|containers|snapshot|snapshots|content|namespace|namespaces|ns|t|task|tasks delete|del|remove|rm',
    'infrastructure.container-prune': 'i|image|images|content prune',
    'service.container-stop': 't|task|tasks pause',
    'publish.package': 'i|image|images push',
  },
  buildah: { 'publish.package': 'push, manifest push' },
  'apptainer singularity': {
    'publish.package': 'push|delete',
    'permissions.capability': 'capability add|drop',
    'system-config.setting': 'config fakeroot, config global -s|--set|-u|--unset|-r|--reset',
    'system-config.trust': 'key remove|import|pull, keyserver add|remove',
    'service.container-stop': 'oci kill',
  },
  enroot: { 'infrastructure.destroy': 'remove' },
};
