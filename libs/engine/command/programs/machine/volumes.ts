/** Volume managers: LVM, ZFS, Btrfs, software RAID, LUKS and Ceph. */
import type { Program } from '../../program.js';
import { harmless } from '../common.js';
import { danger, dangerWith, defineProgram } from '../define.js';

const removes = danger('disk.volume', 'Removes {a volume} with the data on it; this cannot be undone.');
const overwrites = danger('disk.volume', 'Sets up {a volume} anew, overwriting what is on the disks.');
const shrinks = danger('disk.volume', 'May shrink {a volume}, which destroys the data past its new end.');
const LVM_OPTIONS = 't|test|dry-run L|size= l|extents= f|force y|yes';

export const volumePrograms: readonly Program[] = [
  defineProgram({
    names: 'lvremove vgremove pvremove vgreduce',
    options: LVM_OPTIONS,
    default: removes,
  }),
  defineProgram({ names: 'pvcreate', options: LVM_OPTIONS, default: overwrites }),
  defineProgram({
    names: 'lvreduce lvresize',
    options: LVM_OPTIONS,
    default: (call, report) => call.value('size', 'extents')?.text.startsWith('+') || shrinks(call, report),
  }),
  { names: 'lvm', inspect: ({ args }, report) => report.runs(args) },
  harmless('lvs vgs pvs lvdisplay vgdisplay pvdisplay'),
  defineProgram({
    names: 'zfs zpool',
    options: 'o= O= m=',
    readOnly: 'list, get, status, history, diff',
    commands: {
      'destroy, labelclear, remove, detach': { options: 'n|dry-run', inspect: removes },
      rollback: danger('disk.volume', 'Rolls back to {what it is given}, discarding everything written since.'),
      create: {
        options: 'n|dry-run',
        inspect: (call, report) => call.invocation.program === 'zpool' && overwrites(call, report),
      },
    },
  }),
  defineProgram({
    names: 'btrfs',
    readOnly:
      'subvolume|subvol|sub list, subvolume|subvol|sub show, filesystem|fi show, filesystem|fi df, filesystem|fi usage',
    commands: { 'subvolume|subvol|sub|su delete|del, device|dev remove|delete|del': removes },
  }),
  defineProgram({
    names: 'mdadm',
    options: `C|create S|stop r|remove f|set-faulty|fail zero-superblock D|detail E|examine Q|query l|level= n|raid-devices=
      force`,
    style: { abbreviations: true },
    default: {
      inspect: dangerWith(
        'create stop remove fail zero-superblock',
        'disk.volume',
        'Takes apart or overwrites the RAID array on {the disks}.',
      ),
      readOnly: ({ options }) => options.all.every(({ name }) => /^(?:detail|examine|query|scan)$/.test(name)),
    },
  }),
  defineProgram({
    names: 'cryptsetup',
    options: `c|cipher= h|hash= s|key-size= d|key-file= S|key-slot= M|type= i|iter-time= header= pbkdf= label=
      test-args|dry-run`,
    readOnly: 'status, isLuks, luksUUID',
    commands: {
      'luksFormat, reencrypt': danger('disk.encryption', 'Encrypts {a disk} anew; what is on it can be lost.'),
      'erase|luksErase, luksKillSlot, luksRemoveKey, luksHeaderRestore': danger(
        'disk.encryption',
        'Erases keys of {a disk}; without one, its data is lost for good.',
      ),
    },
  }),
  defineProgram({
    names: 'dmsetup stratis tmutil snapper',
    options: 'c|config=',
    readOnly: 'ls, list, info, status, listbackups',
    commands: {
      'remove, remove_all, wipe_table, pool destroy, filesystem|fs destroy, delete, deletelocalsnapshots': removes,
    },
  }),
  defineProgram({
    names: 'ceph rbd gluster',
    options: 'p|pool= cluster= c|conf=',
    commands: {
      'rm|remove, snap purge, osd pool delete|rm, osd purge, osd destroy, fs rm, fs volume rm, volume delete': danger(
        'infrastructure.storage-delete',
        'Deletes {what it is given} from the storage cluster; this cannot be undone.',
      ),
    },
  }),
];
