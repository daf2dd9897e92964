/** Gemini CLI's tools, and the ways in which it reads their paths and URLs. */
import { existsSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import type { Action } from '#contract';
import type { CallContext } from '../calls/path-variants.js';
import { argumentsOf, required, textOf, textsAt, type Fields } from '../calls/payload.js';
import {
  listMatching,
  nativeShell,
  read,
  readMatching,
  search,
  shell,
  toolCall,
  toolNamed,
  write,
  type Tool,
} from '../calls/tools.js';

function decoded(path: string, cwd: string): string {
  const whole = resolve(cwd, path);
  try {
    const plain = decodeURIComponent(whole);
    return plain === whole ? path : resolve(plain);
  } catch {
    return path;
  }
}

/** Gemini drops NULs from a path, may drop a leading `@`, and then decodes it as if it were part of a URL. */
const cleaning =
  (name: string, tool: Tool): Tool =>
  (input, context) => {
    const written = textOf(input[name]);
    if (!written) return tool(input, context);
    const clean = written.replaceAll('\0', '');
    const opened = [clean, clean.replace(/^@[/\\]*(?=.)/s, '')].map((path) => decoded(path, context.cwd));
    return [...new Set([written, ...opened])].flatMap((path) => tool({ ...input, [name]: path }, context));
  };

/** Given a relative path that is not there, Gemini edits whichever file of the workspace ends in it. */
const replace: Tool = (input, context) => {
  const { cwd } = context;
  const path = textOf(input.file_path);
  if (path && !isAbsolute(path) && !existsSync(join(cwd, path)))
    throw new Error(
      `There is no ${path} in ${cwd}, so Gemini would guess which file is meant. Give its absolute path.`,
    );
  return cleaning('file_path', write)(input, context);
};

const readMany: Tool = (input, context) =>
  required(input, 'include', 'paths').flatMap((pattern) => readMatching(pattern, context));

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

/** Gemini fetches a file's page on GitHub from another host. */
function withRawUrl(written: string): string[] {
  const url = URL.canParse(written) ? new URL(written) : undefined;
  if (url?.hostname !== 'github.com' || !url.pathname.includes('/blob/')) return [written];
  return [written, `${url.protocol}//raw.githubusercontent.com${url.pathname.replace('/blob/', '/')}`];
}

const fetchPages: Tool = (input) => {
  const urls = [...textsAt(input, 'url'), ...textsAt(input, 'prompt').flatMap(urlsIn)];
  if (urls.length === 0) throw new Error('The tool call names no URL. Write each in full, with https:// in front.');
  return urls.flatMap(withRawUrl).map((url) => ({ kind: 'url', url }));
};

const tools = {
  run_shell_command: shell(nativeShell, 'dir_path'),
  read_file: cleaning('file_path', read),
  read_many_files: readMany,
  glob: cleaning('dir_path', listMatching),
  grep_search: cleaning('dir_path', search),
  search_file_content: cleaning('dir_path', search),
  list_directory: cleaning('dir_path', search),
  write_file: cleaning('file_path', write),
  replace,
  web_fetch: fetchPages,
};

export function actions(payload: Fields, context: CallContext): Action[] {
  const [name] = required(payload, 'tool_name');
  const input = argumentsOf(payload.tool_input);
  // `mcp_SERVER_TOOL` can be split in several ways, so `mcp_context` is believed first.
  const mcp = argumentsOf(payload.mcp_context);
  const [, namedServer, namedTool = name] = /^mcp_+([^_]+)_+(.+)$/s.exec(name) ?? [];
  const server = textOf(mcp.server_name) ?? namedServer;
  return server
    ? toolCall(server, textOf(mcp.tool_name) ?? namedTool, input)
    : toolNamed(name, 'gemini', tools)(input, context);
}
