/** Formatting, wiping and partitioning disks. The same work on an image file is harmless. */
import type { Word } from '../../invocation.js';
import { anyOf, nameList } from '../../name-lists.js';
import type { Option } from '../../options.js';
import { pathOf } from '../../paths.js';
import type { Program, Report } from '../../program.js';
import type { Call } from '../call.js';
import { listed } from '../common.js';
import { danger, defineProgram, type Inspect } from '../define.js';

const DEVICE = /^\/dev\/(?!null$|zero$|shm\/|std|fd\/)./;

const devicesOf = ({ operands, invocation }: Call): Word[] =>
  operands.filter((word) => DEVICE.test(pathOf(word, invocation)));

const isImage = ({ text, known }: Word): boolean => known && /\.[a-z][a-z\d]*$|^\.?\//i.test(text);

function erases(call: Call, report: Report, cause?: Option): void {
  const devices = devicesOf(call);
  // Beside an image file, an unknown word is a size or an option's value.
  const unknown = call.operands.some(isImage) ? [] : call.operands.filter(({ known }) => !known);
  if (devices.length > 0) {
    const reason = `Erases the disk ${listed(devices)}; everything on it is lost.`;
    call.danger(report, 'hardline.format-device', reason, cause);
  } else if (unknown.length > 0) {
    call.danger(report, 'disk.format', `Erases ${listed(unknown)}, which may be a disk.`, cause);
  } else if (call.operands[0]) {
    report.writes(call.operands[0]);
  }
}

const erasesWith =
  (switches: string): Inspect =>
  (call, report) => {
    const option = call.find(...nameList(switches));
    if (option) erases(call, report, option);
  };

/** A partitioning program, which changes the disk unless `lists` says that this use only looks. */
const partitions = (names: string, options: string, lists: (call: Call) => boolean): Program =>
  defineProgram({
    names,
    options: `V|version ${options}`,
    style: { abbreviations: true },
    default: {
      readOnly: lists,
      inspect(call, report) {
        const devices = devicesOf(call);
        const onImage = devices.length === 0 && call.operands.slice(0, 1).some(isImage);
        if (onImage || lists(call) || call.flag('version')) return;
        const reason = `Changes the partitions of ${listed(devices, 'a disk')}; the data on them can be lost.`;
        call.danger(report, 'disk.partition', reason);
      },
    },
  });

const SGDISK_LOOKS = anyOf(`print print-mbr info verify list-types backup display-alignment first-in-largest
  end-of-largest first-aligned-in-largest`);
const PARTED_CHANGES = /^(?:mk|rm$|res|set$|toggle|name$|disk_|type$|move)/;

export const diskPrograms: readonly Program[] = [
  partitions(
    'fdisk gdisk cfdisk cgdisk fixparts gparted',
    'l|list x|list-details s|getsz b|sector-size= o|output= t|type=',
    (call) => !!call.find('list', 'list-details', 'getsz'),
  ),
  partitions(
    'sfdisk',
    `l|list d|dump J|json s|show-size g|show-geometry F|list-free T|list-types V|verify v|version n|no-act|dry-run
      N|partno= X|label= delete`,
    (call) => !!call.find('list', 'dump', 'json', 'show-size', 'show-geometry', 'list-free', 'list-types', 'verify'),
  ),
  partitions(
    'sgdisk',
    `h|hybrid= p|print O|print-mbr i|info= v|verify L|list-types b|backup= D|display-alignment
      F|first-aligned-in-largest f|first-in-largest E|end-of-largest P|pretend|dry-run n|new= d|delete= t|typecode=
      c|change-name=`,
    ({ options }) => options.all.every(({ name }) => SGDISK_LOOKS.test(name)),
  ),
  partitions('parted', 'l|list s|script a|align= v|version', (call) => {
    const words = call.operands.slice(1).flatMap(({ text }) => text.split(/\s+/));
    const looks = words.some((word) => /^(?:p|print|align-check|help|version)$/.test(word));
    return (
      !!call.find('list') ||
      (looks &&
        call.operands.every(({ known }, at) => known || at === 0) &&
        !words.some((word) => PARTED_CHANGES.test(word)))
    );
  }),
  partitions('partx', 'a|add d|delete u|update n|nr=', (call) => !call.find('add', 'delete', 'update')),
  partitions('growpart', 'N|dry-run', () => false),
  defineProgram({
    names: 'mke2fs mkswap mkdosfs mkntfs mkexfatfs mkreiserfs mkudffs',
    pattern: /^(?:mkfs|newfs)(?:[._].+)?$/,
    options: 't|type= L|label= U|uuid= E= O= T= d= h',
    default(call, report) {
      // -n is a dry run for the ext family and -N for XFS; for FAT, -n gives the label.
      const family = call.value('type')?.text ?? call.invocation.program;
      const isDryRun = /ext[234]$|mke2fs/.test(family) ? call.flag('n') : /xfs$|newfs/.test(family) && call.flag('N');
      if (!isDryRun) erases(call, report);
    },
  }),
  defineProgram({
    names: 'wipefs',
    options: 'a|all o|offset= n|no-act|dry-run t|types= O|output= f|force',
    style: { abbreviations: true },
    default: { inspect: erasesWith('all offset'), readOnly: (call) => !call.find('all', 'offset') },
  }),
  defineProgram({
    names: 'blkdiscard sg_format sg_sanitize',
    options: 'o|offset= l|length= p|step=',
    default: erases,
  }),
  defineProgram({ names: 'badblocks', options: 'b= c= o= t=', default: erasesWith('w') }),
  defineProgram({
    names: 'hdparm',
    default: erasesWith(`security-erase security-erase-enhanced trim-sector-ranges write-sector sanitize-block-erase
      sanitize-crypto-scramble`),
  }),
  defineProgram({
    names: 'nvme',
    readOnly: 'list, smart-log, id-ctrl',
    commands: { 'format, sanitize, write-zeroes, delete-ns': erases },
  }),
  defineProgram({
    names: 'diskutil',
    default: {
      stopAtOperand: true,
      inspect(call, report) {
        const [first, second] = call.operands;
        const verb = /^(?:ap|apfs|cs|corestorage|ar|appleraid)$/i.test(first?.text ?? '') ? second : first;
        const disk = call.operands.find(({ text }) => /disk\d|^\/Volumes\//.test(text))?.text ?? 'a disk';
        if (/^(?:erase(?:disk|volume)|(?:zero|random)disk|secureerase|reformat)$/i.test(verb?.text ?? '')) {
          call.danger(report, 'hardline.format-device', `Erases ${disk}; everything on it is lost.`, verb);
        } else if (/^(?:(?:partition|delete|resize|merge|split)\w*|(?:add|erase)partition)$/i.test(verb?.text ?? '')) {
          const reason = `Changes the partitions of ${disk}; the data on them can be lost.`;
          call.danger(report, 'disk.partition', reason, verb);
        }
      },
      readOnly: ({ operands }) => /^(?:list|info)$/.test(operands[0]?.text ?? ''),
    },
  }),
  defineProgram({
    names: 'gpart',
    readOnly: 'show, list, status',
    commands: {
      'create, add, delete, destroy, resize': danger(
        'disk.partition',
        'Changes the partitions of a disk; the data on them can be lost.',
      ),
    },
  }),
];
