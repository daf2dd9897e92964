/** Claude Code's `PreToolUse`. */
import { argumentsOf, required } from './calls/payload.js';
import { actionsOf, fetchUrls, listMatching, read, search, shell, toolCall, write, type Tool } from './calls/tools.js';
import { cwdOf, type Host } from './host.js';

export const claudeTools: Record<string, Tool> = {
  Bash: shell('bash'),
  PowerShell: shell('powershell'),
  Monitor: (input, cwd) => ('command' in input ? shell('bash')(input, cwd) : toolCall('claude', 'Monitor', input)),
  Read: read,
  NotebookRead: read,
  Grep: search,
  Glob: listMatching,
  LS: search,
  Write: write,
  Edit: write,
  MultiEdit: write,
  NotebookEdit: write,
  WebFetch: fetchUrls,
};

export const claude: Host = {
  title: 'Claude Code',
  defaultTimeout: 600,
  actions: (payload) =>
    actionsOf(
      'claude',
      claudeTools,
      required(payload, 'tool_name')[0],
      argumentsOf(payload.tool_input),
      cwdOf(payload),
    ),
  isAttended: ({ permission_mode: mode }) => mode === 'default' || mode === 'acceptEdits' || mode === 'plan',
};
