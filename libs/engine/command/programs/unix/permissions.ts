/** Programs that change who may do what with a file. */
import type { Invocation, Word } from '../../invocation.js';
import { optionReader } from '../../options.js';
import { pathOf } from '../../paths.js';
import type { Program, Report } from '../../program.js';
import { criticalFolder } from '../../system-paths.js';
import { canonicalBy } from '../call.js';
import { asksForHelp, listed, unixProgram } from '../common.js';

const SYSTEM_TREE =
  /^\/(?:root|opt|srv|(?:etc|boot|s?bin|lib(?:64)?|dev|System|usr\/(?:s?bin|lib(?:64)?))\/.*|usr\/[^/]+|var\/(?:lib|log|run|spool|cache))(?:\/\*)?$/;
/** Where a mode or an owner is itself configuration. Elsewhere, as on a key, changing one shows and alters no content. */
const CONFIGURED_BY_MODE = /^\/(?:etc|boot|s?bin|usr\/s?bin)(?:\/|$)|(?:^|\/)\.git\/hooks\/./;

export function inspectMode(mode: Word, paths: readonly Word[], report: Report): void {
  let worldWritable = false;
  let setId = false;
  if (/^[+=]?[0-7]+$/.test(mode.text)) {
    const bits = parseInt(mode.text.replace(/^[+=]/, '').slice(-4), 8);
    worldWritable = (bits & 0o2) !== 0;
    setId = (bits & 0o6000) !== 0;
  }
  for (const clause of mode.text.split(',')) {
    const [, who = '', actions = ''] = /^([ugoa]*)([-+=][-+=rwxXstugo]*)$/.exec(clause) ?? [];
    for (const [, operator, granted = ''] of actions.matchAll(/([-+=])(\w*)/g)) {
      const writes = /[wug]/.test(granted);
      if (/[oa]/.test(who) && (writes || operator === '=')) worldWritable = writes && operator !== '-';
      if (granted.includes('s') && who !== 'o' && operator !== '-') setId = true;
    }
  }
  if (worldWritable)
    report.danger('permissions.world-writable', `Lets every user on the machine change ${listed(paths)}.`, [mode]);
  if (setId)
    report.danger('permissions.setuid', `Makes ${listed(paths)} run with its owner's or group's rights.`, [mode]);
}

function changesMetadata(paths: readonly Word[], recursive: Word | undefined, invocation: Invocation, report: Report) {
  for (const word of paths.filter(({ text }) => text !== '')) {
    const path = pathOf(word, invocation);
    const tree = path.replace(/\/\*\*\/\$file$/, '') || '/';
    const isSystem = criticalFolder(tree, word.glob ?? false) === 'system' || SYSTEM_TREE.test(tree);
    if (isSystem && (recursive || tree !== path)) {
      const reason = `Changes the owner or mode of everything under ${tree}, which can break the system.`;
      report.danger('permissions.system-folder', reason, recursive && [recursive]);
    } else if (path === '/' || CONFIGURED_BY_MODE.test(path)) {
      report.writes(word);
    }
  }
}

const options = optionReader('R|recursive reference= from= help version', { abbreviations: true });
const REMOVING_MODE = /^-[rwxXst]+(?:[-+=,].*)?$/;

function chmod(invocation: Invocation, report: Report): void {
  const removing = invocation.args.find(({ text }) => REMOVING_MODE.test(text));
  const given = options(invocation.args.filter((word) => word !== removing));
  if (asksForHelp(given)) return;
  const mode = removing ?? (given.has('reference') ? undefined : given.operands.shift());
  if (mode && given.operands.length > 0) inspectMode(mode, given.operands, report);
  changesMetadata(given.operands, given.find('recursive')?.word, invocation, report);
}

function chown(invocation: Invocation, report: Report): void {
  const given = options(invocation.args);
  if (asksForHelp(given)) return;
  const owner = given.has('reference') ? undefined : given.operands.shift();
  const recursive = given.find('recursive')?.word;
  if (recursive && owner && /^(?:\+?0|root)(?:[:.]|$)|^:(?:root|0)$/.test(owner.text)) {
    report.danger('permissions.chown-root', `Gives ${listed(given.operands)} and everything under it to root.`, [
      recursive,
      owner,
    ]);
  }
  changesMetadata(given.operands, recursive, invocation, report);
}

const setfacl = unixProgram(
  'setfacl',
  'R|recursive m|modify= x|remove= set= M= X= test',
  (given, report, invocation) => {
    if (asksForHelp(given) || given.has('test')) return;
    const open = given.values('modify', 'set').find(({ text }) => /(?:^|[,:])o(?:ther)?::?(?:r?-?w|[2367])/.test(text));
    if (open)
      report.danger('permissions.world-writable', `Lets every user on the machine change ${listed(given.operands)}.`, [
        open,
      ]);
    changesMetadata(given.operands, given.find('recursive')?.word, invocation, report);
  },
);

function setcap({ args }: Invocation, report: Report): void {
  const given = options(args);
  const [capabilities, ...files] = given.operands;
  if (!capabilities || files.length === 0 || given.has('v', 'r')) return;
  report.danger('permissions.capability', `Gives ${listed(files)} the kernel privileges ${capabilities.text}.`, [
    capabilities,
  ]);
}

function chattr(invocation: Invocation, report: Report): void {
  const paths = invocation.args.filter(({ text }) => !/^[-+=]/.test(text));
  const recursive = invocation.args.find(({ text }) => text === '-R');
  changesMetadata(paths, recursive, invocation, report);
}

const mkdir = unixProgram('mkdir mkfifo', 'm|mode=', (given, report, invocation) => {
  const mode = given.value('mode');
  if (mode) inspectMode(mode, given.operands, report);
  changesMetadata(given.operands, undefined, invocation, report);
});

export const permissionPrograms: readonly Program[] = [
  { names: 'chmod gchmod', inspect: chmod, canonical: canonicalBy(options) },
  { names: 'chown gchown chgrp', inspect: chown, canonical: canonicalBy(options) },
  setfacl,
  { names: 'setcap', inspect: setcap },
  { names: 'chattr', inspect: chattr },
  mkdir,
];
