/** Programs that delete or destroy files. */
import { joinWords, type Invocation, type Word } from '../../invocation.js';
import { nameSet } from '../../name-lists.js';
import { optionReader, type Options } from '../../options.js';
import { pathOf } from '../../paths.js';
import type { Program, Report } from '../../program.js';
import { criticalFolder } from '../../system-paths.js';
import { canonicalBy } from '../call.js';
import { asksForHelp, listed, startedBy, unixProgram } from '../common.js';

const BATCH_RUNNERS = nameSet('xargs gxargs parallel find gfind bfs fd fdfind');
const SEARCHES = nameSet('find gfind fd fdfind locate');

const rmOptions = optionReader(
  'r|R|recursive f|force d|dir v|verbose interactive? one-file-system no-preserve-root preserve-root? help version',
  { abbreviations: true },
);

/** BSD programs take `--help` after an operand for a file's name, and go on. */
const onlyHelps = (options: Options, args: readonly Word[]): boolean =>
  asksForHelp(options) &&
  args.findIndex(({ text }) => /^--[hv]/.test(text)) <= args.findIndex(({ text }) => text[0] !== '-') >>> 0;

function remove(invocation: Invocation, report: Report): void {
  const options = rmOptions(invocation.args);
  const { operands } = options;
  if (onlyHelps(options, invocation.args)) return;
  const unprotected = options.find('no-preserve-root');
  if (unprotected) {
    report.danger('hardline.no-preserve-root', 'Turns off the protection that keeps rm from deleting /.', [
      unprotected.word,
    ]);
  }
  const recursive = options.find('recursive');
  // An unknown word may be `-r`.
  const mayRecurse = operands.length > 1 && operands[0]?.indirect === true && options.separator !== 0;
  for (const path of operands) {
    const isCritical = mayRecurse && criticalFolder(pathOf(path, invocation), path.glob ?? false) !== undefined;
    report.deletes(path, { recursive: recursive !== undefined || isCritical, cause: recursive && [recursive.word] });
  }
  if (recursive) return;
  const source =
    startedBy(invocation, BATCH_RUNNERS) ??
    operands.flatMap((word) => word.from ?? []).find(({ program }) => SEARCHES.has(program));
  if (source) {
    report.danger('delete.matches', `Deletes every file that ${source.program} gives it; this cannot be undone.`);
  }
}

const shredOptions = optionReader('n|iterations= s|size= random-source= remove? help version', { abbreviations: true });

export const removalPrograms: readonly Program[] = [
  { names: 'rm grm unlink', inspect: remove, canonical: canonicalBy(rmOptions) },
  unixProgram('rmdir trash trash-put', '', ({ operands }, report) => operands.forEach((path) => report.deletes(path))),
  unixProgram('rimraf del-cli premove', '', (options, report) => {
    if (asksForHelp(options) || options.has('dry-run')) return;
    for (const path of options.operands)
      report.deletes({ ...path, glob: path.text.includes('*') }, { recursive: true });
  }),
  {
    names: 'shred gshred srm wipe scrub nwipe',
    inspect({ args }, report) {
      const options = shredOptions(args);
      if (onlyHelps(options, args) || options.operands.length === 0) return;
      report.danger('delete.shred', `Overwrites ${listed(options.operands)} so that nothing can be recovered.`);
      for (const path of options.operands) {
        report.writes(path);
        if (options.has('r', 'R')) report.deletes(path, { recursive: true });
      }
    },
  },
  unixProgram('truncate fallocate', 's|size= r|reference= l|length= o|offset=', (options, report, invocation) => {
    const { program, name, args } = invocation;
    if (options.all.length > 0) for (const path of options.operands) report.writes(path);
    // The Unix program needs a size, so this is SQL.
    else if (program === 'truncate' && args.length > 0) report.evaluates('sql', joinWords([name, ...args]));
  }),
];
