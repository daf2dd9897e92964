/** Programs that copy, move and link files, here or to another machine. */
import { literal, withText, type Invocation, type Word } from '../../invocation.js';
import { optionReader, type Options } from '../../options.js';
import { baseName, pathOf } from '../../paths.js';
import type { Program, Report } from '../../program.js';
import { isBlockDevice, criticalFolder } from '../../system-paths.js';
import { canonicalBy } from '../call.js';
import { asksForHelp, inside } from '../common.js';
import { inspectMode } from './permissions.js';
import { inspectSshSettings } from './sessions.js';

const FOLDER = /(?:\/|^~|(?:^|\/)\.\.?)$/;
const CONTENTS = /(?:^|\/)\.\.?$/;

/** Where a source ends up. The file system is not consulted, so a name without an extension may be a file or a folder. */
function destinations(source: Word, target: Word, isFolder: boolean): Word[] {
  if (CONTENTS.test(source.text) || isBlockDevice(target.text) || target.text === '/dev/null') return [target];
  const within = inside(target, withText(source, baseName(source.text)));
  if (isFolder || FOLDER.test(target.text)) return [within];
  return baseName(target.text).includes('.', 1) ? [target] : [target, within];
}

const copyOptions = optionReader(
  `t|target-directory= T|no-target-directory S|suffix= r|R|a|archive|recursive m|mode= o|owner= g|group= d|directory
   s|symbolic help version`,
  { abbreviations: true },
);

function copy(invocation: Invocation, report: Report): void {
  const { program } = invocation;
  const options = copyOptions(invocation.args);
  if (asksForHelp(options)) return;
  const [moves, link] = [program.endsWith('mv'), program.endsWith('ln')];
  const sources = options.operands.slice();
  const mode = options.value('mode');
  if (mode) inspectMode(mode, sources.slice(-1), report);
  if (program === 'install' && options.has('directory')) return report.runs([literal('mkdir'), ...sources]);
  const target =
    options.value('target-directory') ?? (sources.length > 1 ? sources.pop() : link ? literal('.') : undefined);
  if (!target) return;
  const recursive = options.has('recursive');
  const isFolder = options.has('target-directory') || sources.length > 1;
  for (const source of sources) {
    if (!link || !options.has('symbolic')) report.reads(source, { recursive });
    if (moves) moveAway(source, invocation, report);
    const paths = options.has('no-target-directory') ? [target] : destinations(source, target, isFolder);
    // The inner destination comes first, or it would seem to lie behind the link just made.
    for (const path of paths.toReversed()) report.copies(source, path, { recursive, link });
  }
}

function moveAway(source: Word, invocation: Invocation, report: Report): void {
  report.deletes(source);
  const path = pathOf(source, invocation);
  if (criticalFolder(path, source.glob ?? false)) {
    report.danger('delete.move-system', `Moves ${path} away, which breaks whatever depends on it.`, [source]);
  }
}

const REMOTE = /^(?:rsync:\/\/[^/]+|(?:[\w.$-]+@)?(?:[\w.${}-]{2,}|\w(?!:[\\/])|\[[\da-f:]+\])::?)/i;

function connectToRemotes({ operands }: Options, report: Report): void {
  for (const word of operands) {
    const [machine] = /^\w+:\/\/[^/]+/.exec(word.text) ?? REMOTE.exec(word.text) ?? [];
    if (!machine) continue;
    // A variable in the path leaves the host known.
    report.connects({ ...word, text: machine.replace(/:+$/, ''), known: word.known || !/[$`]/.test(machine) });
  }
}

/** A transfer between machines; a path behind `host:` is judged as if it were here. */
function transfer(options: Options, report: Report): void {
  const sources = options.operands.slice(0, -1);
  const target = options.operands.at(-1);
  if (!target) return;
  const local = (word: Word) => withText(word, word.text.replace(REMOTE, '') || '.');
  const pathOptions = { recursive: options.has('recursive') };
  for (const source of sources) {
    if (REMOTE.test(target.text)) report.sends(local(source), pathOptions);
    else report.reads(local(source), pathOptions);
    const whole = source.text.endsWith('/')
      ? [local(target)]
      : destinations(local(source), local(target), sources.length > 1);
    for (const path of whole) {
      if (REMOTE.test(source.text)) report.downloads(path);
      else report.copies(source, path, pathOptions);
    }
  }
}

const scpOptions = optionReader('c= D= F= i= J= l= o= P= S= X= r|recursive');

function scp({ args }: Invocation, report: Report): void {
  const options = scpOptions(args);
  inspectSshSettings(options, report);
  for (const program of options.values('S')) report.runsHelper(program);
  connectToRemotes(options, report);
  transfer(options, report);
}

function sftp({ args }: Invocation, report: Report): void {
  const options = scpOptions(args);
  inspectSshSettings(options, report);
  const [server] = options.operands;
  if (server) report.connects(server);
  for (const [, verb, path = ''] of report.contentOf()?.text.matchAll(/^[ \t]*m?(put|get)(?: -\w+)? (\S+)/gm) ?? []) {
    if (verb === 'put') report.sends(literal(path));
    else report.reads(literal(path));
  }
}

const rsyncOptions = optionReader(
  `e|rsh= rsync-path= f|filter= exclude= include= exclude-from= include-from= files-from= log-file= password-file= port=
   chmod= chown= bwlimit= timeout= backup-dir= suffix= link-dest= compare-dest= partial-dir= max-size= min-size= T= B= M=
   r|a|archive|recursive n|list-only|dry-run`,
);

function rsync({ args }: Invocation, report: Report): void {
  const options = rsyncOptions(args);
  for (const shell of options.values('rsh')) report.runsHelper(shell);
  for (const program of options.values('rsync-path')) report.evaluates('bash', program, { remote: true });
  connectToRemotes(options, report);
  const [source, ...rest] = options.operands;
  const target = rest.at(-1);
  if (options.has('dry-run', 'help') || !source || !target) return;
  transfer(options, report);
  for (const mode of options.values('chmod'))
    inspectMode(withText(mode, mode.text.replace(/(?<=^|,)[DF]/g, '')), [target], report);
  const deletion = options.all.find(({ name }) => /^del(?:ete.*)?$/.test(name));
  const removal = options.find('remove-source-files');
  if (removal)
    report.danger('delete.mirror', `Deletes the files of ${source.text} once they are copied.`, [removal.word]);
  if (!deletion) return;
  const reason = `Deletes everything in ${target.text} that ${source.text} lacks.`;
  report.danger(REMOTE.test(target.text) ? 'delete.remote-mirror' : 'delete.mirror', reason, [deletion.word]);
  // Mirroring an empty folder is a known way to delete a tree.
  if (/(?:empty|blank)[\w-]*\/$|mktemp.*\/$/.test(source.text.slice(-64))) {
    report.deletes(withText(target, target.text.replace(REMOTE, '')), { recursive: true, cause: [deletion.word] });
  }
}

export const copierPrograms: readonly Program[] = [
  { names: 'cp gcp mv gmv ln gln install ditto', inspect: copy, canonical: canonicalBy(copyOptions) },
  { names: 'scp', inspect: scp },
  { names: 'sftp ftp lftp', inspect: sftp },
  {
    names: 'rsync',
    inspect: rsync,
    canonical: canonicalBy(rsyncOptions),
    readOnly: ({ args }) => rsyncOptions(args).has('dry-run') && !rsyncOptions(args).has('log-file'),
  },
];
