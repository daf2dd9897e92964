/** Volume managers: LVM, ZFS, Btrfs, software RAID, LUKS and Ceph. */
import type { Program } from '../../program.js';
import { asks, asksWith, defineProgram } from '../define.js';

const removes = asks('disk.volume', 'Removes $ with the data on it; this cannot be undone.', 'a volume');
const overwrites = asks('disk.volume', 'Sets up $ anew, overwriting what is on the disks.', 'a volume');
const LVM_OPTIONS = 't|test|dry-run L|size= l|extents= f|force y|yes';

const lvm: Program[] = [
  defineProgram({
    programs: ['lvremove', 'vgremove', 'pvremove', 'vgreduce'],
    options: LVM_OPTIONS,
    commands: { '': removes },
  }),
  defineProgram({ programs: ['pvcreate'], options: LVM_OPTIONS, commands: { '': overwrites } }),
  defineProgram({
    programs: ['lvreduce', 'lvresize'],
    options: LVM_OPTIONS,
    commands: {
      ''(call, report) {
        if (call.value('size', 'extents')?.text.startsWith('+')) return;
        call.danger(
          report,
          'disk.volume',
          `May shrink ${call.targets('a volume')}, which destroys the data past its new end.`,
        );
      },
    },
  }),
  { programs: ['lvm'], inspect: ({ args }, report) => report.runs(args), readOnly: () => false },
  { programs: ['lvs', 'vgs', 'pvs', 'lvdisplay', 'vgdisplay', 'pvdisplay'], inspect() {}, readOnly: () => true },
];

const zfs = defineProgram({
  programs: ['zfs', 'zpool'],
  options: 'o= O= m=',
  readOnly: 'list, get, status, history, diff',
  commands: {
    'destroy, labelclear, remove, detach': { options: 'n|dry-run', inspect: removes },
    rollback: asks('disk.volume', 'Rolls back to $, discarding everything written since.'),
    create: {
      options: 'n|dry-run',
      inspect: (call, report) => call.invocation.program === 'zpool' && overwrites(call, report),
    },
  },
});

const btrfs = defineProgram({
  programs: ['btrfs'],
  readOnly:
    'subvolume|subvol|sub list, subvolume|subvol|sub show, filesystem|fi show, filesystem|fi df, filesystem|fi usage',
  commands: { 'subvolume|subvol|sub|su delete|del, device|dev remove|delete|del': removes },
});

const mdadm = defineProgram({
  programs: ['mdadm'],
  options: `C|create S|stop r|remove f|set-faulty|fail zero-superblock D|detail E|examine Q|query l|level= n|raid-devices=
      force`,
  style: { abbreviations: true },
  commands: {
    '': {
      inspect: asksWith(
        'create stop remove fail zero-superblock',
        'disk.volume',
        'Takes apart or overwrites the RAID array on $.',
        'the disks',
      ),
      readOnly: ({ options }) => options.all.every(({ name }) => /^(?:detail|examine|query|scan)$/.test(name)),
    },
  },
});

const cryptsetup = defineProgram({
  programs: ['cryptsetup'],
  options: `c|cipher= h|hash= s|key-size= d|key-file= S|key-slot= M|type= i|iter-time= header= pbkdf= label=
      test-args|dry-run`,
  readOnly: 'status, isLuks, luksUUID',
  commands: {
    'luksFormat, reencrypt': asks('disk.encryption', 'Encrypts $ anew; what is on it can be lost.', 'a disk'),
    'erase|luksErase, luksKillSlot, luksRemoveKey, luksHeaderRestore': asks(
      'disk.encryption',
      'Erases keys of $; without one, its data is lost for good.',
      'a disk',
    ),
  },
});

const others = defineProgram({
  programs: ['dmsetup', 'stratis', 'tmutil', 'snapper'],
  options: 'c|config=',
  readOnly: 'ls, list, info, status, listbackups',
  commands: {
    'remove, remove_all, wipe_table, pool destroy, filesystem|fs destroy, delete, deletelocalsnapshots': removes,
  },
});

const clustered = defineProgram({
  programs: ['ceph', 'rbd', 'gluster'],
  options: 'p|pool= cluster= c|conf=',
  commands: {
    'rm|remove, snap purge, osd pool delete|rm, osd purge, osd destroy, fs rm, fs volume rm, volume delete': asks(
      'infrastructure.storage-delete',
      'Deletes $ from the storage cluster; this cannot be undone.',
    ),
  },
});

export const volumePrograms: readonly Program[] = [...lvm, zfs, btrfs, mdadm, cryptsetup, others, clustered];
