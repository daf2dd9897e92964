/** Gemini CLI's `BeforeTool`. */
import { existsSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { argumentsOf, required, textOf } from '../calls/payload.js';
import { geminiInActions } from '../settings/layouts.js';
import {
  actionsOf,
  fetchFromPrompt,
  listMatching,
  nativeShell,
  read,
  readMany,
  search,
  shell,
  toolCall,
  write,
  type Tool,
} from '../calls/tools.js';
import { cwdOf, type Host } from '../host.js';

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
  (input, cwd) => {
    const written = textOf(input[name]);
    if (!written) return tool(input, cwd);
    const clean = written.replaceAll('\0', '');
    const opened = [clean, clean.replace(/^@[/\\]*(?=.)/s, '')].map((path) => decoded(path, cwd));
    return [...new Set([written, ...opened])].flatMap((path) => tool({ ...input, [name]: path }, cwd));
  };

/** Given a relative path that is not there, Gemini edits whichever file of the workspace ends in it. */
const replace: Tool = (input, cwd) => {
  const path = textOf(input.file_path);
  if (path && !isAbsolute(path) && !existsSync(join(cwd, path)))
    throw new Error(
      `There is no ${path} in ${cwd}, so Gemini would guess which file is meant. Give its absolute path.`,
    );
  return cleaning('file_path', write)(input, cwd);
};

/** Gemini fetches a file's page on GitHub from another host. */
const fetchPages: Tool = (input, cwd) =>
  fetchFromPrompt(input, cwd).flatMap((action) => {
    const url = action.kind === 'url' && URL.canParse(action.url) ? new URL(action.url) : undefined;
    if (url?.hostname !== 'github.com' || !url.pathname.includes('/blob/')) return action;
    const raw = `${url.protocol}//raw.githubusercontent.com${url.pathname.replace('/blob/', '/')}`;
    return [action, { kind: 'url', url: raw }];
  });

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

export const gemini: Host = {
  title: 'Gemini CLI',
  defaultTimeout: 60,
  keyAdvice: geminiInActions,
  actions(payload) {
    const [name] = required(payload, 'tool_name');
    const input = argumentsOf(payload.tool_input);
    // `mcp_SERVER_TOOL` can be split in several ways, so the context is believed first.
    const context = argumentsOf(payload.mcp_context);
    const [, namedServer, namedTool = name] = /^mcp_+([^_]+)_+(.+)$/s.exec(name) ?? [];
    const server = textOf(context.server_name) ?? namedServer;
    return server
      ? toolCall(server, textOf(context.tool_name) ?? namedTool, input)
      : actionsOf('gemini', tools, name, input, cwdOf(payload));
  },
};
