/** .NET calls, each judged as the command that does the same. */
import { literal, type Word } from '../invocation.js';
import { nameMap } from '../name-lists.js';
import type { Argument } from './parameters.js';
import { concatenated, derived, joined, known, replaced, single, textOf, type Value } from './values.js';

interface MethodCall {
  readonly target: Value;
  /** In lower case. */
  readonly method: string;
  readonly args: readonly Value[];
}

/** Command lines in which `0`, `1`… stand for the call's arguments. A key with no type fits any target. */
const equivalents = nameMap({
  'io.file.delete': 'remove-item 0',
  'io.file.readalltext io.file.readalllines io.file.readallbytes io.file.readlines io.file.openread io.file.opentext':
    'get-content 0',
  'io.file.writealltext io.file.writealllines io.file.writeallbytes io.file.create io.file.openwrite':
    'set-content 0 1',
  'io.file.appendalltext io.file.appendalllines': 'add-content 0 1',
  'io.file.copy': 'copy-item 0 1',
  'io.file.move io.directory.move': 'move-item 0 1',
  '.deletedirectory .deletefolder': 'remove-item -Recurse 0',
  '.downloadstring .downloaddata .getstringasync .downloadstringasync': 'invoke-webrequest 0',
  '.downloadfile .downloadfileasync': 'invoke-webrequest 0 -OutFile 1',
  '.uploadfile': 'invoke-webrequest 0 -InFile 1',
  '.uploadstring .uploaddata': 'invoke-webrequest 0 -Body 1',
  'convert.frombase64string': 'base64 --decode',
  'scriptblock.create management.automation.scriptblock.create .invokescript .newscriptblock .addscript reflection.assembly.load':
    'invoke-expression 0',
  'diagnostics.process.start .shellexecute': 'start-process 0 1',
  '.run .exec': 'cmd /c 0',
  '.deletesubkey .deletesubkeytree .regdelete': 'reg delete 0',
  '.win32shutdown': 'stop-computer',
  '.reboot': 'restart-computer',
  '.kill .terminate': 'stop-process',
  '.stopservice': 'stop-service',
});

const pure =
  /^(?:to\w+|trim\w*|split|substring|replace|contains\w*|(?:starts|ends)with|(?:last)?indexof|pad\w+|equals|is\w+|exists|format|join|concat|combine|round|floor|ceiling|min|max|abs|parse|add(?:days|hours|minutes|seconds|months|years)?|get(?:type|string|bytes|enumerator|filename\w*|extension|directoryname|fullpath|folderpath|environmentvariable)|match(?:es)?|where|foreach|newguid)$/;

/** The command that a call amounts to; none for a call that only computes. One that is not known keeps its name. */
export function commandFor({ target, method, args }: MethodCall): Argument[] | undefined {
  const line =
    equivalents.get(`${target.type}.${method}`) ?? equivalents.get(`.${method}`) ?? special(target, method, args);
  if (line === undefined) return pure.test(method) ? undefined : [literal(`${target.type ?? ''}.${method}()`)];
  return line.split(' ').flatMap((word): Argument[] => {
    if (!/^\d$/.test(word)) return [literal(word)];
    return args[Number(word)]?.words.map((value, at) => ({ ...value, isValue: true, continues: at > 0 })) ?? [];
  });
}

function special(target: Value, method: string, args: readonly Value[]): string | undefined {
  if (method === 'new' && target.type) return `new-object ${target.type.replaceAll(' ', '')} 0 1 2`;
  const last = args.at(-1)?.words[0]?.text.toLowerCase();
  const from = target.words[0]?.from?.[0];
  if (method === 'setenvironmentvariable' && last?.endsWith('machine')) return 'setx 0 1 /m';
  if (method === 'stop' && from?.program === 'get-service') return 'stop-service';
  if (method !== 'delete') return undefined;
  if (from?.program === 'get-wmiobject') return 'remove-wmiobject';
  return `remove-item${last === '$true' || last === '1' ? ' -Recurse' : ''}${target.type === 'io.directory' ? ' 0' : ''}`;
}

const folders = new Map([
  ['userprofile', '~'],
  ['windows', 'C:\\Windows'],
  ['system', 'C:\\Windows\\System32'],
  ['programfiles', 'C:\\Program Files'],
]);

/** What a call that only computes returns. */
export function resultOf({ target, method, args }: MethodCall): Value {
  const [first, second] = args;
  const words: readonly Word[] = args.flatMap((arg) => arg.words);
  const folder = method === 'getfolderpath' ? folders.get(textOf(first)?.toLowerCase() ?? '') : undefined;
  if (folder) return known(folder);
  const variable = method === 'getenvironmentvariable' ? textOf(first) : undefined;
  if (variable) return derived([], `$env:${variable}`);
  if (method === 'combine') return concatenated(args, '\\');
  if (method === 'concat') return single(joined(words, ''));
  if (method === 'join') return single(joined(words.slice(1), textOf(first) ?? ' '));
  if (method === 'replace' && !target.type && second?.words[0])
    return replaced(target, textOf(first) ?? '', second.words[0]);
  if (/^(?:trim|tostring|tolower|toupper)$/.test(method) && args.length === 0) return target;
  return derived([target, ...args]);
}
