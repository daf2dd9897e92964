/** Disks and file systems: repairing, resizing, unmounting, imaging and erasing. */
import type { Table } from '../row.js';

/** A file system in a file is a build product, not a disk. */
const IMAGE = '*.img|*.raw|*.ext[234]|*.image';

export const disks: Table = {
  'fsck fsck.* fsck_* e2fsck dosfsck reiserfsck ntfsfix exfatfsck xfs_repair jfs_fsck': {
    'disk.change': '!-n|-N|--no-action|--readonly|--check|-V',
    except: `${IMAGE} $`,
  },
  btrfsck: { 'disk.change': '--repair|--init-*' },
  'resize2fs resize.f2fs resize_reiserfs ntfsresize fatresize xfs_growfs growfs resizepart': {
    'disk.change': '* !-P|-i|--info|-n|--no-action|-N',
    except: IMAGE,
  },
  'tune2fs tunefs tune.exfat btrfstune reiserfstune': { 'disk.change': '* !-l|-p', except: IMAGE },
  xfs_admin: { 'disk.change': '-L|-U|-c|-O|--UUID' },
  'xfs_db debugfs': { 'disk.change': '-x|-w', except: IMAGE },
  'e2label fatlabel dosfslabel ntfslabel exfatlabel': { 'disk.change': '* *', except: IMAGE },
  swaplabel: { 'disk.change': '-L|--label|-U|--uuid' },
  'e2undo btrfs-convert zerofree xfs_copy xfs_mdrestore xfsrestore fstransform': {
    'disk.change': '*',
    except: `${IMAGE} $`,
  },
  e2image: { 'disk.change': '-I' },
  fsfreeze: { 'disk.change': '-f|--freeze' },
  xfs_freeze: { 'disk.change': '-f' },
  'addpart delpart mac-fdisk fdasd': { 'disk.partition': '*' },
  'disklabel bsdlabel': { 'disk.partition': '-w|-e|-E|-R|-B' },
  gpt: { 'disk.partition': 'add|create|destroy|remove|label|migrate|recover' },
  gpart: { 'disk.partition': 'modify|bootcode|set|unset|restore|recover|commit' },
  'systemd-repart': { 'disk.partition': '--dry-run=no|false|0, --factory-reset|--empty' },
  kpartx: { 'disk.change': '-d' },
  blockdev: { 'disk.change': '--setro|--setrw|--setbsz|--rereadpt' },
  blkzone: { 'disk.format': 'reset' },

  'umount umount.* pumount udiskie-umount': { 'disk.change': '*, -a|--all', except: '--fake' },
  'systemd-umount': { 'disk.change': '*' },
  'systemd-mount': { 'disk.change': '-u|--umount' },
  mount: { 'disk.change': '-o|--options=*remount*, -u|--move|-M' },
  udisksctl: { 'disk.change': 'unmount|power-off|lock|loop-delete' },
  losetup: { 'disk.change': '-d|--detach|-D|--detach-all' },
  mdconfig: { 'disk.change': '-d' },
  'nbd-client qemu-nbd': { 'disk.change': '-d|--disconnect' },
  swapoff: { 'disk.change': '...' },
  swapctl: { 'disk.change': '-d|-U' },
  zramctl: { 'disk.change': '-r|--reset' },
  'dphys-swapfile': { 'disk.change': 'swapoff|uninstall|setup' },
  'pivot_root switch_root': { 'disk.change': '*' },
  'edquota setquota quotaoff': { 'system-config.setting': '...' },
  xfs_quota: { 'system-config.setting': '-c=limit*|disable*|off*|remove*' },
  iscsiadm: { 'disk.change': '-u|--logout|-U|--logoutall, -o|--op=delete' },
  multipath: { 'disk.change': '-f|-F' },
  'targetcli tgtadm': { 'disk.volume': '... delete|clearconfig, --op=delete' },

  hdparm: {
    'disk.encryption': '--security-set-pass|--security-disable',
    'disk.change':
      '--dco-restore|--dco-setmax|--fwdownload*|--make-bad-sector|--repair-sector|--yes-i-know-what-i-am-doing',
    'system-config.power': '-y|-Y|-S, -B|-W|-M * *',
  },
  sdparm: { 'disk.change': '-s|--set|-c|--clear, -C|--command=stop|eject' },
  nvme: {
    'disk.change': `write|write-uncor|dsm|fw-commit|fw-activate|fw-download,
      create-ns|detach-ns|reset|subsystem-reset|set-feature|disconnect|disconnect-all`,
  },
  'nvmecontrol camcontrol': {
    'disk.format': 'format|sanitize, security -e|-h',
    'disk.change': 'fwdownload|firmware|stop|eject|reset',
  },
  'sg_unmap sg_write_same sg_write_buffer dasdfmt fdformat ufiformat mformat ubiformat flash_erase flash_eraseall': {
    'disk.format': '*',
  },
  'sedutil-cli': {
    'disk.encryption':
      '--initial[sS]etup|--revert*|--yesIreallywanttoERASE*|--set*|--enableLockingRange|--disableLockingRange',
  },
  ndctl: { 'disk.format': 'destroy-namespace|create-namespace|sanitize-dimm|zero-labels|init-labels' },
  mmc: { 'disk.format': 'erase|sanitize' },
  mt: { 'disk.format': 'erase|weof' },
  f3probe: { 'disk.format': '--destructive' },
  f3fix: { 'disk.partition': '*' },
  fio: { 'disk.change': '--filename=/dev/[shvnx][dv]* --rw|--readwrite=*write*|*rw*|*trim*' },

  [`etcher balena-etcher woeusb woeusb-ng ventoy2disk.sh mkusb dus livecd-iso-to-disk unetbootin usbimager popsicle
  caligula mintstick ocs-sr rpi-clone flashcp nandwrite ubiupdatevol`]: { 'disk.change': '*', except: '-l' },
  ventoy: { 'disk.change': '-i|-I|-u' },
  'rpi-imager': { 'disk.change': '--cli' },
  isohybrid: { 'disk.change': '/dev/*' },
  'partclone.*': { 'disk.change': '-r|--restore|-b|--dev-to-dev, -o|--output|-O|--overwrite=/dev/*' },
  ntfsclone: { 'disk.change': '-r|--restore-image, -O|--overwrite=/dev/*' },
  'fsarchiver partimage': { 'disk.change': 'restfs|restore|restmbr' },
  'wimlib-imagex': { 'disk.change': 'apply ... /dev/*' },
  mtd: { 'disk.change': 'write|erase' },
  'cdrecord wodim cdrskin': { 'disk.change': '... blank=*' },
  'dvd+rw-format': { 'disk.format': '*' },
};
