/** The cmdlets that read, write, copy and delete files, and the registry keys that PowerShell treats alike. */
import { joinWords, withText, type Word } from '../../invocation.js';
import { baseName, pathOf } from '../../paths.js';
import type { Program, Report } from '../../program.js';
import { cmdlet, type Inspect } from './cmdlet.js';
import { itemsOf } from './listings.js';
import { deletesKey, isRegistryKey, writesKey } from './registry.js';

const path = 'path|literalpath|lp|pspath|filepath@';
const filters = 'filter= include= exclude= credential= encoding= stream=';
const sessionDrive = /^(?:env|variable|function|alias):/i;

const removeItem: Inspect = (parameters, report, invocation) => {
  const recurse = parameters.find('recurse');
  const pattern = parameters.values('filter', 'include')[0]?.text;
  for (const item of itemsOf(parameters.values('path', 'rest'), invocation)) {
    const resolved = pathOf(item.path, invocation);
    if (isRegistryKey(resolved)) deletesKey(item.path, report);
    else if (!sessionDrive.test(item.path.text)) {
      const target = pattern
        ? { ...item.path, text: `${item.path.text.replace(/[\\/]?\*?$/, '')}\\${pattern}`, glob: true }
        : item.path;
      report.deletes(target, { recursive: recurse !== undefined || item.walked, cause: recurse && [recurse] });
    }
  }
};

const readFiles: Inspect = (parameters, report, invocation) => {
  const piped = invocation.input?.kind === 'pipe' || invocation.program !== 'select-string';
  const items = parameters.has('path') || piped ? itemsOf(parameters.values('path', 'rest'), invocation) : [];
  for (const { path } of items) if (!sessionDrive.test(path.text)) report.reads(path);
  const content =
    invocation.program === 'get-content' && items.length === 1 ? report.contentOf(items[0]?.path) : undefined;
  if (content) report.prints(content);
};

const writeFiles: Inspect = (parameters, report, invocation) => {
  const given = parameters.values('value');
  const text = given.length > 0 ? joinWords(given, '\n') : report.contentOf();
  const append = invocation.program === 'add-content' || parameters.has('append');
  const name = parameters.value('name');
  const paths = parameters.values('path');
  const piped = paths.length === 0 && !name && (given.length > 0 || invocation.program === 'clear-content');

  for (const folder of piped
    ? itemsOf([], invocation).map((item) => item.path)
    : paths.length > 0 || !name
      ? paths
      : [withText(name, '.')]) {
    const target = name ? withText(folder, `${folder.text}\\${name.text}`) : folder;
    if (isRegistryKey(target.text)) writesKey(target, report);
    else if (!sessionDrive.test(target.text) && !/^dir/i.test(parameters.value('itemtype')?.text ?? '')) {
      report.saves(target, { text: text && withText(text, `${text.text}\n`), append });
    }
  }
};

/** The destination may be a folder, in which the file keeps its name. */
export function copyFile(source: Word, destination: Word, report: Report, recursive = false): void {
  report.reads(source, { recursive });
  report.copies(source, destination);
  const name = baseName(source.text.replaceAll('\\', '/'));
  if (!/\w\.\w+$/.test(destination.text))
    report.copies(source, { ...withText(destination, `${destination.text}\\${name}`), glob: source.glob });
}

export function renameFile(source: Word, name: Word, report: Report): void {
  report.deletes(source);
  report.copies(
    source,
    withText(
      name,
      source.text.replace(/[^\\/]{0,255}$/, () => name.text),
    ),
  );
}

const copyItem: Inspect = (parameters, report, invocation) => {
  const piped = invocation.input !== undefined && !parameters.has('destination');
  const destination = parameters.value(piped ? 'path' : 'destination') ?? { text: '.', known: true };
  for (const { path } of itemsOf(piped ? [] : parameters.values('path'), invocation)) {
    if (invocation.program === 'rename-item') renameFile(path, destination, report);
    else copyFile(path, destination, report, parameters.has('recurse'));
    if (invocation.program === 'move-item') report.deletes(path);
    if (parameters.has('tosession')) report.sends(path);
  }
};

const newObject: Inspect = (parameters, report) => {
  const type = parameters.value('typename')?.text.toLowerCase() ?? '';
  const [first, ...rest] = parameters.values('argumentlist', 'rest');
  if (!first) return;
  if (type.endsWith('io.streamreader')) report.reads(first);
  else if (type.endsWith('io.streamwriter')) report.writes(first);
  else if (
    type.endsWith('accessrule') &&
    /^everyone$/i.test(first.text) &&
    /full|modify|write/i.test(rest[0]?.text ?? '')
  ) {
    if (!/deny/i.test(rest.at(-1)?.text ?? ''))
      report.danger('permissions.world-writable', 'Makes an access rule that lets every user write.', [first]);
  }
};

export const fileCmdlets: readonly Program[] = [
  cmdlet('new-object', 'typename@ argumentlist|args@ comobject= property=', newObject),
  cmdlet('remove-item', `${path} recurse|rf|fr ${filters}`, removeItem),
  cmdlet(
    'get-content import-csv import-clixml format-hex',
    `${path} totalcount|first|head= tail|last= delimiter= readcount= ${filters}`,
    readFiles,
    true,
  ),
  cmdlet('select-string', `pattern@ ${path} context= inputobject= ${filters}`, readFiles, true),
  cmdlet('set-content add-content clear-content set-item', `${path} value@ ${filters}`, writeFiles),
  cmdlet(
    'out-file tee-object export-csv export-clixml',
    `${path} value|inputobject= variable= append width= delimiter= ${filters}`,
    writeFiles,
  ),
  cmdlet('new-item', `${path} name= itemtype|type= value|target=`, writeFiles),
  cmdlet(
    'copy-item move-item rename-item',
    `${path} destination|newname@ recurse tosession= fromsession= ${filters}`,
    copyItem,
  ),
  cmdlet(
    'compress-archive expand-archive',
    `${path} destinationpath@ compressionlevel=`,
    (parameters, report, { program }) => {
      for (const source of parameters.values('path')) report.reads(source, { recursive: true });
      for (const target of parameters.values('destinationpath'))
        report[program === 'expand-archive' ? 'unpacks' : 'writes'](target);
    },
  ),
  cmdlet(
    'get-childitem get-item',
    `${path} ${filters}`,
    (parameters, report) => {
      if (/^env:[\\/]?\*?$/i.test(parameters.value('path')?.text ?? '')) report.printsEnvironment();
    },
    true,
  ),
  cmdlet(
    'write-output',
    'noenumerate',
    (_parameters, report, { args }) => (args.length > 0 ? report.prints(joinWords(args, '\n')) : undefined),
    true,
  ),
];
