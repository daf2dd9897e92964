/** Programs that pack, unpack, compress and encrypt files. */
import { literal, withText, type Invocation, type Word } from '../../invocation.js';
import { optionReader, type Options } from '../../options.js';
import { inspectArguments } from '../../unknown-programs.js';
import { isAnchored } from '../../paths.js';
import type { Program, Report } from '../../program.js';
import { asksForHelp, inside, listed, unixProgram } from '../common.js';
import { pipedFromGit } from '../version-control/git-work-tree.js';

const CURRENT = literal('.');
const ROOT = literal('/');
const recursive = { recursive: true };

const tarOptions = optionReader(
  `f|file= C|directory= T|files-from= X|exclude-from= exclude= I|use-compress-program= to-command= checkpoint-action=
   F|info-script= rsh-command= b= H|format= g= N= strip-components= transform= owner= group= mode= mtime= x|get|extract t|list
   c|create r|append u|update O|to-stdout P|absolute-names remove-files`,
  { abbreviations: true },
);

/** In `tar czf a.tgz`, the first word is a cluster whose values follow in order. */
function readTar([first, ...rest]: readonly Word[]): Options {
  if (!first || !/^[a-zA-Z]{1,16}$/.test(first.text)) return tarOptions(first ? [first, ...rest] : []);
  const spelled = first.text
    .split('')
    .flatMap((letter) => [withText(first, `-${letter}`), ...('fCTXIbFg'.includes(letter) ? rest.splice(0, 1) : [])]);
  return tarOptions([...spelled, ...rest]);
}

function tar(invocation: Invocation, report: Report): void {
  const options = readTar(invocation.args);
  if (asksForHelp(options)) return;
  for (const helper of options.values('use-compress-program', 'to-command', 'info-script', 'rsh-command'))
    report.runsHelper(helper);
  for (const action of options.values('checkpoint-action')) {
    if (action.text.startsWith('exec=')) report.runsHelper(withText(action, action.text.slice(5)), [action]);
  }
  const [archive, folder] = [options.value('file'), options.value('directory')];
  const members = options.operands.map((word) => (folder && !isAnchored(word.text) ? inside(folder, word) : word));
  if (options.has('create', 'append', 'update')) {
    for (const member of members) report.reads(member, recursive);
    if (archive) report.writes(archive);
    if (options.has('remove-files')) for (const member of members) report.deletes(member, recursive);
    return;
  }
  if (archive) report.reads(archive);
  if (!options.has('extract') || options.has('to-stdout')) return;
  report.unpacks(folder ?? CURRENT, members);
  const commit = pipedFromGit(invocation, 'archive');
  const isInPlace =
    (folder ?? CURRENT).text === '.' &&
    !options.has('k', 'keep-old-files', 'skip-old-files', 'one-top-level', 'transform');
  if (commit && isInPlace && !commit.some(({ text }) => /^--(?:prefix|remote)/.test(text)))
    report.danger('git.lose-work', 'Unpacks a commit over the work tree; uncommitted changes cannot be recovered.');
  if (options.has('absolute-names')) report.unpacks(ROOT, members);
  for (const member of members) report.writes(member);
}

const zipOptions = optionReader('r|R|recurse-paths m|move b= n= t= P|password= unzip-command=');

function zip({ args }: Invocation, report: Report): void {
  const patterns = args.findIndex(({ text }) => /^(?:-[xi]|--exclude|--include)$/.test(text));
  const options = zipOptions(patterns < 0 ? args : args.slice(0, patterns));
  const [archive, ...members] = options.operands;
  if (archive) report.writes(archive);
  for (const member of members) report.reads(member, { recursive: options.has('recurse-paths') });
  const moves = options.find('move');
  if (moves && options.has('recurse-paths')) {
    report.danger('delete.mirror', `Deletes ${listed(members)} once it is in the archive.`, [moves.word]);
  }
  const tester = args[args.findIndex(({ text }) => text === '-TT') + 1];
  if (tester && tester !== args[0]) report.runsHelper(tester);
}

const unzipOptions = optionReader('d= x= P=');
const onlyLists = (options: Options) => options.has('l', 't', 'v', 'p', 'c', 'z', 'Z') || options.operands.length === 0;

function unzip({ args }: Invocation, report: Report): void {
  const options = unzipOptions(args);
  const [archive, ...members] = options.operands;
  const folder = options.value('d') ?? CURRENT;
  if (archive) report.reads(archive);
  if (onlyLists(options)) return;
  report.unpacks(folder, members);
  for (const member of members) report.writes(inside(folder, member));
}

function sevenZip({ args }: Invocation, report: Report): void {
  const [verb, archive, ...members] = args.filter(({ text }) => text[0] !== '-');
  if (!verb || !archive) return;
  if (/^[au]$/.test(verb.text)) {
    report.writes(archive);
    for (const member of members) report.reads(member, recursive);
    return;
  }
  report.reads(archive);
  const folder = args.find(({ text }) => text.startsWith('-o'));
  if (/^[xe]$/.test(verb.text)) report.unpacks(folder ? withText(folder, folder.text.slice(2)) : CURRENT);
}

/** A lesser archiver. `target` gives the folder that a use unpacks into, and nothing for any other use. */
const unpacker = (names: string, definitions: string, target: (options: Options) => Word | false | undefined) =>
  unixProgram(names, definitions, (options, report, invocation) => {
    inspectArguments(invocation, report);
    const folder = !asksForHelp(options) && target(options);
    if (folder) report.unpacks(folder);
  });

const hasVerb = ({ operands }: Options, verb: RegExp): boolean => verb.test(operands[0]?.text ?? '');

const compressorOptions = optionReader(
  'c|to-stdout|stdout d|uncompress|decompress l|list t|test k|keep r|recursive S= T= o=',
);

function compressor({ program, args }: Invocation, report: Report): void {
  const options = compressorOptions(args);
  const expands = options.has('decompress') || program.includes('un');
  for (const file of options.operands) {
    report.reads(file, { recursive: options.has('recursive') });
    if (options.has('stdout', 'list', 'test')) continue;
    const result = expands ? file.text.replace(/\.\w+$/, '') : `${file.text}.gz`;
    report.copies(file, options.value('o') ?? withText(file, result));
  }
}

const opensslOptions = optionReader(
  'in= out= keyout= key= inkey= connect= passin= passout= subj= config= CAkey= signkey=',
  { singleDash: true },
);

function openssl({ args }: Invocation, report: Report): void {
  const options = opensslOptions(args);
  const showsNoKey = options.has('pubout', 'pubin') || /^(?:x509|req|verify|crl)$/.test(args[0]?.text ?? '');
  if (!showsNoKey) for (const file of options.values('in')) report.reads(file);
  if (options.has('d', 'decrypt')) report.decodes();
  if (!showsNoKey) for (const file of options.values('out')) report.saves(file);
  for (const file of options.values('keyout')) report.writes(file);
  for (const address of options.values('connect')) {
    report.transmits();
    report.fetches(address);
  }
}

const gpg = unixProgram(
  'gpg gpg2 age',
  'o|output= r|recipient= u|local-user= homedir= keyserver= passphrase= passphrase-file= i= d|decrypt',
  (options, report) => {
    const exported = options.find('export-secret-keys', 'export-secret-key', 'export-secret-subkeys');
    if (exported) report.danger('credentials.secret-store', 'Exports private keys from the keyring.', [exported.word]);
    if (options.has('decrypt')) report.decodes();
    for (const file of options.operands) report.reads(file);
    for (const file of options.values('output')) report.saves(file);
  },
);

export const archivePrograms: readonly Program[] = [
  {
    names: 'tar gtar bsdtar',
    inspect: tar,
    readOnly: ({ args }) =>
      readTar(args).has('list') && !readTar(args).has('extract', 'create', 'append', 'update', 'delete'),
  },

  unpacker(
    'cpio bsdcpio',
    'i|extract t|list D|directory= F|I|file= H= to-stdout',
    (options) => options.has('extract') && !options.has('list', 'to-stdout') && (options.value('directory') ?? CURRENT),
  ),
  unpacker('pax', 'f= s= x= p=', (options) => options.has('r') && !options.has('w') && CURRENT),
  unpacker(
    'jar ar',
    'x|extract f|file= C|dir|output=',
    (options) =>
      (options.has('extract') || hasVerb(options, /^[vfo]*x[vfo]*$/)) && (options.value('output') ?? CURRENT),
  ),
  unpacker(
    'unrar rar',
    '',
    (options) =>
      hasVerb(options, /^[xe]$/) &&
      (options.operands.slice(2).findLast(({ text }) => /^~$|^\/\w+$|[/\\]$/.test(text)) ?? CURRENT),
  ),
  unpacker(
    'unar cabextract unsquashfs',
    'o|d|output-directory|directory|dest= l|list',
    (options) => !options.has('list') && options.value('dest'),
  ),
  unpacker('dpkg dpkg-deb', 'x|X|R|extract', (options) => options.has('extract') && options.operands[1]),
  unpacker('zipfile tarfile', 'e|extract', (options) => options.has('extract') && (options.operands[1] ?? CURRENT)),
  { names: 'zip', inspect: zip },
  { names: 'unzip', inspect: unzip, readOnly: ({ args }) => onlyLists(unzipOptions(args)) },
  { names: '7z 7za 7zz 7zr', inspect: sevenZip },
  {
    names: 'gzip gunzip pigz bzip2 bunzip2 xz unxz zstd unzstd lz4 brotli',
    inspect: compressor,
    readOnly: ({ args }) => compressorOptions(args).has('stdout', 'list', 'test') && !compressorOptions(args).has('o'),
  },
  { names: 'openssl', inspect: openssl },
  gpg,
];
