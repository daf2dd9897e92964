/** Cursor's `preToolUse`, and its narrower events for shells, reads and MCP. */
import { argumentsOf, required, textOf, textsAt, type Fields } from './calls/payload.js';
import { actionsOf, nativeShell, patch, read, remove, shell, toolCall, write } from './calls/tools.js';
import { claudeTools } from './claude.js';
import type { Host } from './host.js';

const tools = {
  ...claudeTools,
  Shell: shell(nativeShell, 'working_directory', 'cwd'),
  StrReplace: write,
  Delete: remove,
  ApplyPatch: patch,
};

/** Cursor seldom tells a server's name. */
function serverOf(payload: Fields): string {
  const url = textOf(payload.url);
  return (
    textsAt(payload, 'mcp_server_name', 'server_name')[0] ??
    (url && URL.canParse(url) ? textOf(new URL(url).hostname) : undefined) ??
    'mcp'
  );
}

export const cursor: Host = {
  title: 'Cursor',
  // Cursor documents none, so this is the shortest that any host has.
  defaultTimeout: 30,
  actions(payload) {
    const cwd = textsAt(payload, 'cwd', 'workspace_roots')[0] ?? process.cwd();
    const event = payload.hook_event_name;
    if (event === 'beforeShellExecution') return tools.Shell(payload, cwd);
    if (event === 'beforeReadFile' || event === 'beforeTabFileRead') return read(payload, cwd);
    const [name] = required(payload, 'tool_name');
    const input = argumentsOf(payload.tool_input);
    if (event === 'beforeMCPExecution' || name.startsWith('MCP:'))
      return toolCall(serverOf(payload), name.replace(/^MCP:/, ''), input);
    return actionsOf('cursor', tools, name, input, cwd);
  },
};
