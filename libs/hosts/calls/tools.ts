/** Turns each kind of tool call into the actions that it would take. The hosts differ mostly in what they call things. */
import { isAbsolute, join } from 'node:path';
import type { Action, FileAction, Shell } from '#contract';
import { shellJoin } from '#engine/shell-quote';
import { expandHome, followLinks } from '#files';
import { patchTargets } from './patch.js';
import { realPathOf, variantsOf, type CallContext } from './path-variants.js';
import { argumentsOf, isFields, required, textsAt, type Fields } from './payload.js';

export type Tool = (input: Fields, context: CallContext) => Action[];

const pathNames = ['file_path', 'path', 'notebook_path', 'absolute_path', 'target_file', 'filePath'] as const;
const fragmentNames = ['new_string', 'new_str', 'new_source'];
const contentNames = ['content', 'contents', 'file_text', ...fragmentNames];
const replacedNames = ['old_string', 'old_str'];
export const folderNames = ['workdir', 'working_directory', 'dir_path', 'directory', 'cwd'];
const longestPath = 4096;

/** What hosts without a shell of their own choosing run commands in. */
export const nativeShell: Shell = process.platform === 'win32' ? 'powershell' : 'bash';

const under = (cwd: string, path: string): string =>
  isAbsolute(path) || /^(?:~|[a-z]:[/\\])/i.test(path) ? path : join(cwd, path);

const inFolder = (folder: string, context: CallContext): CallContext => ({
  ...context,
  cwd: under(context.cwd, folder),
});

type Change = Pick<FileAction, 'content' | 'replaces'>;

function file(operation: FileAction['operation'], written: string, context: CallContext, change?: Change): Action[] {
  if (written.length > longestPath)
    throw new Error(`A path in the tool call is longer than ${longestPath} characters.`);
  const { cwd } = context;
  return variantsOf(written, context).map((path) => ({
    kind: 'file',
    operation,
    path,
    cwd,
    real_path: realPathOf(path, cwd),
    ...change,
  }));
}

const patched = (text: string, context: CallContext): Action[] =>
  patchTargets(text).flatMap(({ operation, path, ...change }) => file(operation, path, context, change));

/** A folder as it was named, and where it leads. */
const placesOf = (folder: string, context: CallContext): string[] =>
  variantsOf(folder, context).flatMap((variant) => {
    const named = under(context.cwd, variant);
    return isAbsolute(expandHome(named)) ? [named, followLinks(expandHome(named))] : named;
  });

/** Codex also takes a patch as a here-document to a command that only it knows, with or without one `cd` before it. */
function patchedBy(command: string, context: CallContext): Action[] {
  if (!/\bapply_?patch\b/.test(command)) return [];
  const folder = /^\s*cd\s([^&]+)&&/.exec(command)?.[1]?.trim();
  return patched(command, folder ? inFolder(folder.replace(/^(["'])(.*)\1$/s, '$2'), context) : context);
}

/** `ownNames` are the host's arguments for a folder. It may ignore one of another name, so that only adds a reading. */
export const shell =
  (dialect: Shell, ...ownNames: string[]): Tool =>
  (input, context) => {
    const command = Array.isArray(input.command) ? shellJoin(input.command.map(String)) : input.command;
    if (typeof command !== 'string') throw new Error('The tool call has no "command".');
    const own = textsAt(input, ...ownNames);
    const named = [...own, ...textsAt(input, ...folderNames)].flatMap((folder) => placesOf(folder, context));
    return [...new Set(own.length > 0 ? named : [context.cwd, ...named])].flatMap((cwd): Action[] => [
      { kind: 'command', command, shell: dialect, cwd },
      ...patchedBy(command, { ...context, cwd }),
    ]);
  };

export const read: Tool = (input, context) =>
  required(input, ...pathNames).flatMap((path) => file('read', path, context));

export const remove: Tool = (input, context) =>
  required(input, ...pathNames).flatMap((path) => file('delete', path, context));

/** Writes and edits alike: what is scanned is the text that goes in. */
export const write: Tool = (input, context) => {
  const changes = [input, ...(Array.isArray(input.edits) ? input.edits.filter(isFields) : [])];
  const has = (names: string[]) => changes.some((change) => names.some((name) => typeof change[name] === 'string'));
  const joined = (names: string[]) => changes.flatMap((change) => textsAt(change, ...names)).join('\n');
  const isPart = changes.length > 1 || has([...fragmentNames, ...replacedNames]) || input.command === 'insert';
  const content = has(contentNames) || has(replacedNames) ? joined(contentNames) : undefined;
  const replaces = isPart && content !== undefined ? joined(replacedNames) : undefined;
  return required(input, ...pathNames).flatMap((path) => file('write', path, context, { content, replaces }));
};

export const patch: Tool = (input, context) => {
  const actions = required(input, 'patch', 'command', 'input').flatMap((text) => patched(text, context));
  if (actions.length === 0) throw new Error('The patch names no file.');
  return actions;
};

const wildcard = /[*?[{]/;

/** A file action takes its path literally, so a pattern goes as a tool's argument, where it is matched as one. */
export function readMatching(pattern: string, context: CallContext): Action[] {
  if (!wildcard.test(pattern)) return file('read', pattern, context);
  const { cwd } = context;
  return variantsOf(pattern, context).flatMap((path) =>
    toolCall('files', 'read', { path, cwd, real_path: realPathOf(path, cwd) }),
  );
}

function foldersOf(input: Fields): string[] {
  const named = textsAt(input, 'path', 'paths', 'dir_path', 'target_directory');
  return named.length > 0 ? named : ['.'];
}

/** Listing or searching a folder reads it, and the files that the search is narrowed to. */
export const search: Tool = (input, context) => {
  const filters = textsAt(input, 'glob', 'file_glob', 'include', 'include_pattern').filter(
    (glob) => !glob.startsWith('!'),
  );
  return foldersOf(input).flatMap((folder) => [
    ...file('read', folder, context),
    ...filters.flatMap((glob) => readMatching(glob, inFolder(folder, context))),
  ]);
};

/** Finding files by name lists the folder in which the pattern starts, which need not be the one that the call names. */
export const listMatching: Tool = (input, context) => {
  const starts = textsAt(input, 'pattern').flatMap(
    (pattern) => /^.*[/\\]/s.exec(pattern.split(wildcard)[0] ?? '') ?? [],
  );
  return [
    ...search(input, context),
    ...foldersOf(input).flatMap((folder) => starts.flatMap((start) => file('read', start, inFolder(folder, context)))),
  ];
};

export const fetchUrls: Tool = (input) => required(input, 'url', 'urls').map((url) => ({ kind: 'url', url }));

export const toolCall = (server: string, name: string, input: Fields): Action[] => [
  { kind: 'tool', server, name, arguments: input },
];

export function mcpNameOf(toolName: string): { server: string; name: string } | undefined {
  const [, server, name] = /^mcp__(.+?)__(.+)$/s.exec(toolName) ?? [];
  return server && name ? { server, name } : undefined;
}

/** A tool that is neither in the table nor named `mcp__SERVER__TOOL` is judged as `HOST/TOOL`, so a new one never slips by. */
export function toolNamed(name: string, host: string, tools: Readonly<Record<string, Tool>>): Tool {
  const known = Object.hasOwn(tools, name) ? tools[name] : undefined;
  if (known) return known;
  const mcp = mcpNameOf(name) ?? { server: host, name };
  return (input) => toolCall(mcp.server, mcp.name, input);
}

/** Reads a payload that has the tool in `tool_name` and its arguments in `tool_input`, as most hosts send it. */
export const byToolName =
  (host: string, tools: Readonly<Record<string, Tool>>) =>
  (payload: Fields, context: CallContext): Action[] =>
    toolNamed(required(payload, 'tool_name')[0], host, tools)(argumentsOf(payload.tool_input), context);
