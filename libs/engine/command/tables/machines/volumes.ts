/** Volume managers, RAID, encryption and snapshots. */
import type { Table } from '../row.js';

export const volumes: Table = {
  'lvextend lvresize lvconvert lvrename vgrename vgextend vgsplit vgmerge vgexport vgcfgrestore pvmove pvresize': {
    'disk.change': '* !-t|--test|--list',
  },
  vgcreate: { 'disk.volume': '* !-t|--test' },
  'lvchange vgchange': {
    'disk.change': '-a|--activate=n|ln, -an|-aln|-p|--permission|-u|--uuid|--resync',
    except: '-ay|-aay|-t|--test',
  },
  pvchange: { 'disk.change': '-x|--allocatable|-u|--uuid' },
  dmsetup: { 'disk.change': 'suspend|load|reload|clear|rename' },
  mdadm: { 'disk.change': '-G|--grow|-a|--add|--re-add|--replace|-B|--build|-o|--readonly, -A|--assemble --force' },
  dmraid: { 'disk.volume': '-E|--erase_metadata|-x|--remove|-C|--create' },
  'gmirror gstripe graid graid3 gconcat glabel': {
    'disk.volume': 'label|clear|destroy|remove|delete|stop|forget|insert',
  },
  'storcli storcli64 perccli perccli64 ssacli hpssacli hpacucli arcconf': {
    'disk.volume': '... del|delete|erase|create|add|init|offline',
    'system-config.boot': '... download|romupdate',
    windows: true,
  },
  'megacli megacli64': {
    'disk.volume': '-cfglddel|-cfgclr|-cfgldadd|-pdoffline|-pdclear|-ldinit|-pdmarkmissing',
    windows: true,
  },
  bioctl: { 'disk.volume': '-c|-d|-O' },
  'make-bcache': { 'disk.format': '*' },
  vdo: { 'disk.volume': 'create|remove', 'disk.change': 'stop|growLogical|growPhysical' },
  ssm: { 'disk.volume': 'remove|create', 'disk.change': 'resize' },
  snapraid: { 'data.overwrite': 'fix' },

  zfs: {
    'disk.change': 'unmount|umount|rename|unload-key, set mountpoint=*|readonly=*|quota=*|volsize=*|canmount=*',
    'disk.volume': 'receive|recv -F',
    'disk.encryption': 'change-key',
    'access.grant': 'allow|unallow',
    except: 'receive|recv -n',
  },
  zpool: {
    'disk.change':
      'add|attach|replace|offline|export|split|reguid, upgrade *, upgrade -a, import -F|-X|--rewind-to-checkpoint',
    except: '-n',
  },
  'zfs-prune-snapshots zfs-destroy-snapshots': { 'data.backup': '* !-n' },
  syncoid: { 'data.backup': '--force-delete|--delete-target-snapshots' },
  btrfs: {
    'disk.change': `c|check --repair|--init-*|--clear-space-cache, resc|rescue *, f|fi|filesystem r|resize,
      d|dev|device a|add, rep|replace start, b|bal|balance -dconvert|-mconvert|-sconvert`,
    'system-config.boot': 'subvolume|subvol|sub set-default',
    'disk.volume': 'su|sub|subv|subvol|subvolume d|del|delete, d|dev|device d|del|delete|r|rem|remove',
  },
  bcachefs: {
    'disk.format': 'format|migrate',
    'disk.volume': 'device remove|evacuate|offline, subvolume delete|del',
    'disk.change': 'fsck !-n, device add|resize|set-state',
    'disk.encryption': 'set-passphrase|remove-passphrase',
  },
  stratis: {
    'disk.volume': 'pool create|add-data|add-cache|init-cache',
    'disk.change': 'pool stop',
    'disk.encryption': 'pool unbind|rebind, key unset|reset',
  },

  cryptsetup: {
    'disk.encryption': 'luksAddKey|luksChangeKey|luksConvertKey|convert|repair|luksReencrypt, token remove',
    'disk.change': 'close|luksClose|remove|resize|luksSuspend',
    'credentials.secret-store': '--dump-master-key|--dump-volume-key',
  },
  'cryptsetup-reencrypt luksformat ecryptfs-migrate-home ecryptfs-setup-swap ecryptfs-rewrap-passphrase': {
    'disk.encryption': '...',
  },
  'ecryptfs-unwrap-passphrase': { 'credentials.secret-store': '...' },
  'systemd-cryptenroll': {
    'disk.encryption': '--wipe-slot|--password|--recovery-key|--tpm2-device|--fido2-device|--pkcs11-token-uri',
    except: '--tpm2-device|--fido2-device|--pkcs11-token-uri=list',
  },
  'integritysetup veritysetup': { 'disk.format': 'format ... /dev/*' },
  clevis: { 'disk.encryption': 'luks bind|unbind|regen|edit', 'credentials.secret-store': 'luks pass' },
  fscrypt: { 'disk.encryption': 'purge, metadata destroy|remove-protector-from-policy|change-passphrase' },
  geli: { 'disk.encryption': 'init|label|kill|delkey|setkey|clear|restore', 'disk.change': 'detach' },
  'veracrypt truecrypt tcplay': { 'disk.encryption': '-C|--change|--restore-headers, -c|--create ... /dev/*' },

  snapper: { 'data.backup': 'remove|rm|cleanup|delete-config', 'data.overwrite': 'rollback|undochange' },
  timeshift: { 'data.backup': '--delete|--delete-all', 'data.overwrite': '--restore' },
  tmutil: {
    'data.backup': 'thinlocalsnapshots|deleteinprogress|removedestination|disable|disablelocal',
    'data.overwrite': 'restore',
    'system-config.setting': 'setdestination',
  },

  rusnapshot: { 'data.backup': '--del|--clean', 'data.overwrite': '--restore' },
  'yabsnap httm': { 'data.overwrite': 'rollback, --roll-forward' },
  'zfsnap zfs-auto-snapshot': { 'data.backup': 'destroy, -k|--keep|--destroy-only', except: '-n' },
};
