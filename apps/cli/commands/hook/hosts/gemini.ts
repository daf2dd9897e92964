/** Gemini CLI's `BeforeTool`. */
import { argumentsOf, required, textOf } from '../payload.js';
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
} from '../tools.js';
import { cwdOf, type Host } from './host.js';

const tools = {
  run_shell_command: shell(nativeShell),
  read_file: read,
  read_many_files: readMany,
  glob: listMatching,
  grep_search: search,
  search_file_content: search,
  list_directory: search,
  write_file: write,
  replace: write,
  web_fetch: fetchFromPrompt,
};

export const gemini: Host = {
  title: 'Gemini CLI',
  defaultTimeout: 60,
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
