/** GitHub Copilot CLI's `preToolUse`, in its own style or in Claude Code's. */
import { argumentsOf, required } from './calls/payload.js';
import {
  actionsOf,
  fetchUrls,
  listMatching,
  nativeShell,
  patch,
  read,
  search,
  shell,
  toolCall,
  write,
  type Tool,
} from './calls/tools.js';
import { claudeTools } from './claude.js';
import { cwdOf, type Host } from './host.js';

const edit: Tool = (input, cwd) => {
  if ('input' in input || 'patch' in input) return patch(input, cwd);
  return (input.command === 'view' ? read : write)(input, cwd);
};

const tools = {
  ...claudeTools,
  Bash: shell(nativeShell),
  Edit: edit,
  bash: shell('bash'),
  powershell: shell('powershell'),
  view: read,
  grep: search,
  rg: search,
  glob: listMatching,
  create: write,
  edit,
  str_replace_editor: edit,
  apply_patch: patch,
  web_fetch: fetchUrls,
};

export const copilot: Host = {
  title: 'Copilot CLI',
  defaultTimeout: 30,
  actions(payload) {
    const [name] = required(payload, 'toolName', 'tool_name');
    const input = argumentsOf(payload.toolArgs ?? payload.tool_input);
    // An MCP tool is `SERVER-TOOL`, and either may hold a dash: every reading is judged.
    const dashes = name.startsWith('mcp__') ? [] : [...name.matchAll(/(?<=.)-(?=.)/g)];
    const readings = dashes.flatMap(({ index }) => toolCall(name.slice(0, index), name.slice(index + 1), input));
    return readings.length > 0 ? readings : actionsOf('copilot', tools, name, input, cwdOf(payload));
  },
};
