/** cmd's own file commands, and the Windows programs that copy, search and change the permissions of files. */
import { joinWords, literal, withText, type Invocation, type Word } from '../../invocation.js';
import { pathOf } from '../../paths.js';
import type { Program, Report } from '../../program.js';
import { criticalFolder } from '../../system-paths.js';
import { always } from '../common.js';
import { copyFile, renameFile } from './file-cmdlets.js';
import { itemsOf } from './listings.js';
import { windowsProgram, type Switches } from './switches.js';

const inCmd = { shells: ['cmd'], dashes: false } as const;
const anyUse = /^/;
const everyone =
  /^(?:everyone|\*?s-1-1-0|(?:builtin\\)?users|(?:nt authority\\)?authenticated users):.*\b(?:f|m|w|c|ga|gw)\b/i;
const systemPath = /^[a-z]:(?:\/?$|\/(?:windows|program files[^/]*)(?:\/|$))/i;

const remove = (names: string, traits: { shells?: readonly 'cmd'[]; dashes: false }) =>
  windowsProgram(
    names,
    (switches, report, invocation) => {
      const recurse = switches.find('s');
      if (switches.operands.length === 0) return;
      for (const { path, walked } of itemsOf(switches.operands, invocation)) {
        report.deletes(path, { recursive: recurse !== undefined || walked, cause: recurse && [recurse] });
      }
    },
    traits,
  );

function searches(switches: Switches, report: Report, { program }: Invocation): void {
  const hasPatternSwitch = program === 'findstr' && switches.has('c');
  for (const path of switches.operands.slice(hasPatternSwitch ? 0 : 1)) report.reads(path);
}

const permissions = windowsProgram(
  'icacls cacls takeown',
  (switches, report, invocation) => {
    const target = switches.value('f') ?? switches.operands[0];
    if (!target) return;
    const grant = switches.has('grant', 'g', 'p') ? invocation.args.find(({ text }) => everyone.test(text)) : undefined;
    const change =
      invocation.program === 'takeown'
        ? target
        : switches.find('grant', 'deny', 'reset', 'setowner', 'remove', 'inheritance', 'g', 'p');
    const path = pathOf(target, invocation);
    if (grant) report.danger('permissions.world-writable', `Lets every user change ${target.text}.`, [grant]);
    else if (change && (systemPath.test(path) || criticalFolder(path, target.glob ?? false) === 'system')) {
      const reason = `Changes the owner or permissions of ${target.text}, which belongs to the system.`;
      report.danger('permissions.system-folder', reason, [target]);
    }
  },
  { valued: ['f'], dashes: false },
);

const robocopy = windowsProgram(
  'robocopy',
  (switches, report) => {
    const [source, destination, ...files] = switches.operands;
    if (!source || !destination || switches.has('l')) return;
    const mirror = switches.find('mir', 'purge');
    const within = (file: Word) => withText(file, `${source.text}\\${file.text}`);
    if (switches.has('xf', 'xd') || files.length === 0) {
      report.reads(source, { recursive: true });
      report.writes(destination);
    } else {
      for (const file of files) copyFile(within(file), destination, report);
    }
    if (mirror) report.deletes(destination, { recursive: true, cause: [mirror] });
  },
  { dashes: false },
);

const forfiles = windowsProgram(
  'forfiles',
  (switches, report) => {
    const command = switches.value('c');
    if (!command) return;
    const found = `${switches.value('p')?.text ?? '.'}\\${switches.value('m')?.text.replace(/^\*(?:\.\*)?$/, '%file%') ?? '%file%'}`;
    // It is `find -exec`: deleting what it finds is a sweep, with or without /s.
    const text = command.text
      .replace(/\b(?:del|erase)\b/i, 'del /s')
      .replace(/@(?:path|file|relpath|fname)/gi, () => `"${found}"`);
    report.evaluates('cmd', withText(command, text));
  },
  { valued: ['p', 'm', 'c', 'd'] },
);

export const filePrograms: readonly Program[] = [
  remove('rd del erase', { dashes: false }),
  remove('rmdir', inCmd),
  windowsProgram(
    'copy move',
    ({ operands }, report, { program }) => {
      const destination = (operands.length > 1 && operands.at(-1)) || literal('.');
      for (const source of operands.length > 1 ? operands.slice(0, -1) : operands) {
        copyFile(source, destination, report);
        if (program === 'move') report.deletes(source);
      }
    },
    inCmd,
  ),
  windowsProgram(
    'xcopy',
    (switches, report) => {
      const [source, destination = literal('.')] = switches.operands;
      if (source && !switches.has('l')) copyFile(source, destination, report, switches.has('s', 'e'));
    },
    { dashes: false },
  ),
  windowsProgram(
    'ren rename',
    ({ operands: [source, name] }, report) => source && name && renameFile(source, name, report),
    inCmd,
  ),
  windowsProgram(
    'mklink',
    ({ operands: [link, target] }, report) => link && target && report.copies(target, link, { link: true }),
    inCmd,
  ),
  windowsProgram(
    'type more fc comp',
    ({ operands }, report) => {
      for (const path of operands) report.reads(path);
      const content = operands.length === 1 ? report.contentOf(operands[0]) : undefined;
      if (content) report.prints(content);
    },
    { ...inCmd, queries: anyUse },
  ),
  windowsProgram('findstr', searches, { queries: anyUse }),
  windowsProgram('find', searches, { shells: inCmd.shells, queries: anyUse }),
  windowsProgram('notepad', ({ operands }, report) => {
    for (const path of operands) report.writes(path);
  }),
  {
    names: 'echo',
    shells: ['cmd'],
    inspect: ({ args }, report) => report.prints(withText(joinWords(args), `${joinWords(args).text}\n`)),
    readOnly: always,
  },
  {
    names: 'set',
    shells: ['cmd'],
    inspect: ({ args }, report) => (args.length === 0 ? report.printsEnvironment() : undefined),
    readOnly: ({ args }) => !/^(?:path|pathext|comspec)=/i.test(args[0]?.text ?? ''),
  },
  permissions,
  robocopy,
  forfiles,
];
