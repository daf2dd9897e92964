/** Formatting, wiping and partitioning disks. The same work on an image file is harmless. */
import type { Word } from '../../invocation.js';
import type { Option } from '../../options.js';
import { pathOf } from '../../paths.js';
import type { Report, Program } from '../../program.js';
import { anyOf, named, type Call } from '../call.js';
import { asks, defineProgram, type Inspect, type Subcommand } from '../define.js';

const DEVICE = /^\/dev\/(?!null$|zero$|shm\/|std|fd\/)./;

const devicesOf = ({ operands, invocation }: Call): Word[] =>
  operands.filter((word) => DEVICE.test(pathOf(word, invocation)));

const isImage = ({ text, known }: Word): boolean => known && /\.[a-z][a-z\d]*$|^\.?\//i.test(text);

function erases(call: Call, report: Report, cause?: Option): void {
  const devices = devicesOf(call);
  // Beside an image file, an unknown word is a size or an option's value.
  const unknown = call.operands.some(isImage) ? [] : call.operands.filter(({ known }) => !known);
  if (devices.length > 0) {
    call.danger(
      report,
      'hardline.format-device',
      `Erases the disk ${named(devices, '')}; everything on it is lost.`,
      cause,
    );
  } else if (unknown.length > 0) {
    call.danger(report, 'disk.format', `Erases ${named(unknown, '')}, which may be a disk.`, cause);
  } else if (call.operands[0]) {
    report.writes(call.operands[0]);
  }
}

const erasesWith =
  (...switches: string[]): Inspect =>
  (call, report) => {
    const option = call.find(...switches);
    if (option) erases(call, report, option);
  };

/** A partitioning program, which changes the disk unless `lists` says that this use only looks. */
const partitions = (programs: string[], options: string, lists: (call: Call) => boolean): Program => {
  const command: Subcommand = {
    readOnly: lists,
    inspect(call, report) {
      const devices = devicesOf(call);
      const onImage = devices.length === 0 && call.operands.slice(0, 1).some(isImage);
      if (onImage || lists(call) || call.flag('version')) return;
      call.danger(
        report,
        'disk.partition',
        `Changes the partitions of ${named(devices, 'a disk')}; the data on them can be lost.`,
      );
    },
  };
  return defineProgram({
    programs,
    options: `V|version ${options}`,
    style: { abbreviations: true },
    commands: { '': command },
  });
};

const SGDISK_LOOKS = anyOf(`print print-mbr info verify list-types backup display-alignment first-in-largest
  end-of-largest first-aligned-in-largest`);
const PARTED_CHANGES = /^(?:mk|rm$|res|set$|toggle|name$|disk_|type$|move)/;

const partitioners = [
  partitions(
    ['fdisk', 'gdisk', 'cfdisk', 'cgdisk', 'fixparts', 'gparted'],
    'l|list x|list-details s|getsz b|sector-size= o|output= t|type=',
    (call) => !!call.find('list', 'list-details', 'getsz'),
  ),
  partitions(
    ['sfdisk'],
    `l|list d|dump J|json s|show-size g|show-geometry F|list-free T|list-types V|verify v|version n|no-act|dry-run
      N|partno= X|label= delete`,
    (call) => !!call.find('list', 'dump', 'json', 'show-size', 'show-geometry', 'list-free', 'list-types', 'verify'),
  ),
  partitions(
    ['sgdisk'],
    `h|hybrid= p|print O|print-mbr i|info= v|verify L|list-types b|backup= D|display-alignment
      F|first-aligned-in-largest f|first-in-largest E|end-of-largest P|pretend|dry-run n|new= d|delete= t|typecode=
      c|change-name=`,
    ({ options }) => options.all.every(({ name }) => SGDISK_LOOKS.test(name)),
  ),
  partitions(['parted'], 'l|list s|script a|align= v|version', (call) => {
    const words = call.operands.slice(1).flatMap(({ text }) => text.split(/\s+/));
    const looks = words.some((word) => /^(?:p|print|align-check|help|version)$/.test(word));
    return (
      !!call.find('list') ||
      (looks &&
        call.operands.every(({ known }, at) => known || at === 0) &&
        !words.some((word) => PARTED_CHANGES.test(word)))
    );
  }),
  partitions(['partx'], 'a|add d|delete u|update n|nr=', (call) => !call.find('add', 'delete', 'update')),
  partitions(['growpart'], 'N|dry-run', () => false),
];

const formatters = defineProgram({
  programs: [
    /^(?:mkfs|newfs)(?:[._].+)?$/,
    'mke2fs',
    'mkswap',
    'mkdosfs',
    'mkntfs',
    'mkexfatfs',
    'mkreiserfs',
    'mkudffs',
  ],
  options: 't|type= L|label= U|uuid= E= O= T= d= h',
  commands: {
    ''(call, report) {
      // -n is a dry run for the ext family and -N for XFS; for FAT, -n gives the label.
      const family = call.value('type')?.text ?? call.invocation.program;
      const isDryRun = /ext[234]$|mke2fs/.test(family) ? call.flag('n') : /xfs$|newfs/.test(family) && call.flag('N');
      if (!isDryRun) erases(call, report);
    },
  },
});

const wipers: Program[] = [
  defineProgram({
    programs: ['wipefs'],
    options: 'a|all o|offset= n|no-act|dry-run t|types= O|output= f|force',
    style: { abbreviations: true },
    commands: { '': { inspect: erasesWith('all', 'offset'), readOnly: (call) => !call.find('all', 'offset') } },
  }),
  defineProgram({
    programs: ['blkdiscard', 'sg_format', 'sg_sanitize'],
    options: 'o|offset= l|length= p|step=',
    commands: { '': erases },
  }),
  defineProgram({ programs: ['badblocks'], options: 'b= c= o= t=', commands: { '': erasesWith('w') } }),
  defineProgram({
    programs: ['hdparm'],
    commands: {
      '': erasesWith(
        'security-erase',
        'security-erase-enhanced',
        'trim-sector-ranges',
        'write-sector',
        'sanitize-block-erase',
        'sanitize-crypto-scramble',
      ),
    },
  }),
  defineProgram({
    programs: ['nvme'],
    readOnly: 'list, smart-log, id-ctrl',
    commands: { 'format, sanitize, write-zeroes, delete-ns': erases },
  }),
];

const diskutil = defineProgram({
  programs: ['diskutil'],
  commands: {
    '': {
      stopAtOperand: true,
      inspect(call, report) {
        const [first, second] = call.operands;
        const verb = /^(?:ap|apfs|cs|corestorage|ar|appleraid)$/i.test(first?.text ?? '') ? second : first;
        const disk = call.operands.find(({ text }) => /disk\d|^\/Volumes\//.test(text))?.text ?? 'a disk';
        if (/^(?:erase(?:disk|volume)|(?:zero|random)disk|secureerase|reformat)$/i.test(verb?.text ?? '')) {
          call.danger(report, 'hardline.format-device', `Erases ${disk}; everything on it is lost.`, verb);
        } else if (/^(?:(?:partition|delete|resize|merge|split)\w*|(?:add|erase)partition)$/i.test(verb?.text ?? '')) {
          call.danger(
            report,
            'disk.partition',
            `Changes the partitions of ${disk}; the data on them can be lost.`,
            verb,
          );
        }
      },
      readOnly: ({ operands }) => /^(?:list|info)$/.test(operands[0]?.text ?? ''),
    },
  },
});

const gpart = defineProgram({
  programs: ['gpart'],
  readOnly: 'show, list, status',
  commands: {
    'create, add, delete, destroy, resize': asks(
      'disk.partition',
      'Changes the partitions of a disk; the data on them can be lost.',
    ),
  },
});

export const diskPrograms: readonly Program[] = [...partitioners, formatters, ...wipers, diskutil, gpart];
