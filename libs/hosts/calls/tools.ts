/** Turns each kind of tool call into the actions that it would take. The hosts differ mostly in what they call things. */
import { isAbsolute, join } from 'node:path';
import type { Action, FileAction, Shell } from '#contract';
import { joinWords } from '../../../apps/cli/shell-words.js';
import { expandHome, followLinks, realPathOf } from '../../platform/files/links.js';
import { patchTargets } from './patch.js';
import { isFields, required, textOf, textsAt, type Fields } from './payload.js';
import { spellingsOf } from './path-variants.js';

export type Tool = (input: Fields, cwd: string) => Action[];

const pathNames = ['file_path', 'path', 'notebook_path', 'absolute_path', 'target_file', 'filePath'] as const;
const contentNames = ['content', 'contents', 'file_text', 'new_string', 'new_str', 'new_source'];
const folderNames = ['workdir', 'working_directory', 'dir_path', 'directory', 'cwd'];
const longestPath = 4096;

/** What hosts without a shell of their own choosing run commands in. */
export const nativeShell: Shell = process.platform === 'win32' ? 'powershell' : 'bash';

const under = (cwd: string, path: string): string =>
  isAbsolute(path) || /^(?:~|[a-z]:[/\\])/i.test(path) ? path : join(cwd, path);

function file(operation: FileAction['operation'], path: string, cwd: string, content?: string): Action[] {
  if (path.length > longestPath) throw new Error(`A path in the tool call is longer than ${longestPath} characters.`);
  return spellingsOf(path, cwd).map((spelling) => ({
    kind: 'file',
    operation,
    path: spelling,
    cwd,
    real_path: realPathOf(spelling, cwd),
    content,
  }));
}

const patched = (text: string, cwd: string): Action[] =>
  patchTargets(text).flatMap(({ operation, path, content }) => file(operation, path, cwd, content));

/** A folder as it was named, and where it leads. */
const placesOf = (folder: string, base: string): string[] =>
  spellingsOf(folder, base).flatMap((spelling) => {
    const named = under(base, spelling);
    return isAbsolute(expandHome(named)) ? [named, followLinks(expandHome(named))] : named;
  });

/** Codex also takes a patch as a here-document to a command that only it knows, with or without one `cd` before it. */
function patchedBy(command: string, cwd: string): Action[] {
  if (!/\bapply_?patch\b/.test(command)) return [];
  const folder = /^\s*cd\s([^&]+)&&/.exec(command)?.[1]?.trim();
  return patched(command, folder ? under(cwd, folder.replace(/^(["'])(.*)\1$/s, '$2')) : cwd);
}

/** `ownNames` are the host's arguments for a folder. It may ignore one of another name, so that only adds a reading. */
export const shell =
  (dialect: Shell, ...ownNames: string[]): Tool =>
  (input, base) => {
    const command = Array.isArray(input.command) ? joinWords(input.command.map(String)) : input.command;
    if (typeof command !== 'string') throw new Error('The tool call has no "command".');
    const own = textsAt(input, ...ownNames);
    const named = [...own, ...textsAt(input, ...folderNames)].flatMap((folder) => placesOf(folder, base));
    return [...new Set(own.length > 0 ? named : [base, ...named])].flatMap((cwd): Action[] => [
      { kind: 'command', command, shell: dialect, cwd },
      ...patchedBy(command, cwd),
    ]);
  };

export const python: Tool = (input, cwd) => [
  { kind: 'command', command: joinWords(['python3', '-c', required(input, 'code')[0]]), cwd },
];

export const read: Tool = (input, cwd) => required(input, ...pathNames).flatMap((path) => file('read', path, cwd));

export const remove: Tool = (input, cwd) => required(input, ...pathNames).flatMap((path) => file('delete', path, cwd));

/** Writes and edits alike: what is scanned is the text that goes in. */
export const write: Tool = (input, cwd) => {
  const changes = [input, ...(Array.isArray(input.edits) ? input.edits.filter(isFields) : [])];
  const content = textOf(changes.flatMap((change) => textsAt(change, ...contentNames)).join('\n'));
  return required(input, ...pathNames).flatMap((path) => file('write', path, cwd, content));
};

export const patch: Tool = (input, cwd) => {
  const actions = required(input, 'patch', 'command', 'input').flatMap((text) => patched(text, cwd));
  if (actions.length === 0) throw new Error('The patch names no file.');
  return actions;
};

const wildcard = /[*?[{]/;

/** A file action takes its path literally, so a pattern goes as a tool's argument, where it is matched as one. */
const readMatching = (pattern: string, cwd: string): Action[] =>
  wildcard.test(pattern)
    ? spellingsOf(pattern, cwd).flatMap((path) =>
        toolCall('files', 'read', { path, cwd, real_path: realPathOf(path, cwd) }),
      )
    : file('read', pattern, cwd);

export const readMany: Tool = (input, cwd) =>
  required(input, 'include', 'paths').flatMap((pattern) => readMatching(pattern, cwd));

function foldersOf(input: Fields): string[] {
  const named = textsAt(input, 'path', 'paths', 'dir_path', 'target_directory');
  return named.length > 0 ? named : ['.'];
}

/** Listing or searching a folder reads it, and the files that the search is narrowed to. */
export const search: Tool = (input, cwd) => {
  const filters = textsAt(input, 'glob', 'file_glob', 'include', 'include_pattern').filter(
    (glob) => !glob.startsWith('!'),
  );
  return foldersOf(input).flatMap((folder) => [
    ...file('read', folder, cwd),
    ...filters.flatMap((glob) => readMatching(glob, under(cwd, folder))),
  ]);
};

/** Finding files by name lists the folder in which the pattern starts, which need not be the one that the call names. */
export const listMatching: Tool = (input, cwd) => {
  const starts = textsAt(input, 'pattern').flatMap(
    (pattern) => /^.*[/\\]/s.exec(pattern.split(wildcard)[0] ?? '') ?? [],
  );
  return [
    ...search(input, cwd),
    ...foldersOf(input).flatMap((folder) => starts.flatMap((start) => file('read', start, under(cwd, folder)))),
  ];
};

export const fetchUrls: Tool = (input) => required(input, 'url', 'urls').map((url) => ({ kind: 'url', url }));

/** URLs in a sentence, without the punctuation around them. */
function urlsIn(text: string): string[] {
  return text.split(/\s+|(?:[,;]|\]\()(?=https?:\/\/)/i).flatMap((word) => {
    const scheme = word.includes('://') ? /(?<![a-z\d])[a-z][a-z\d+]{0,31}:\/\//i.exec(word) : null;
    if (!scheme) return [];
    const closers = `.,;:!?'"\`*>)}${word.includes('[', scheme.index) ? '' : ']'}`;
    let end = word.length;
    while (closers.includes(word.charAt(end - 1))) end--;
    return word.slice(scheme.index, end);
  });
}

export const fetchFromPrompt: Tool = (input) => {
  const urls = [...textsAt(input, 'url'), ...textsAt(input, 'prompt').flatMap(urlsIn)];
  if (urls.length === 0) throw new Error('The tool call names no URL. Write each in full, with https:// in front.');
  return urls.map((url) => ({ kind: 'url', url }));
};

export const toolCall = (server: string, name: string, input: Fields): Action[] => [
  { kind: 'tool', server, name, arguments: input },
];

/** A tool that is neither in the table nor named `mcp__SERVER__TOOL` is judged as `HOST/TOOL`, so a new one never slips by. */
export function actionsOf(
  host: string,
  tools: Readonly<Record<string, Tool>>,
  name: string,
  input: Fields,
  cwd: string,
): Action[] {
  const tool = Object.hasOwn(tools, name) ? tools[name] : undefined;
  if (tool) return tool(input, cwd);
  const [, server = host, mcpName = name] = /^mcp__(.+?)__(.+)$/s.exec(name) ?? [];
  return toolCall(server, mcpName, input);
}
