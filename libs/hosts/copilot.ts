/** GitHub Copilot CLI, which calls in its own style or in Claude Code's. */
import { dirname, join } from 'node:path';
import { folderFrom } from '#files';
import { ending, failure, skipped } from './calls/endings.js';
import { argumentsOf, required, valueAt } from './calls/payload.js';
import {
  fetchUrls,
  listMatching,
  nativeShell,
  patch,
  read,
  search,
  shell,
  toolCall,
  toolNamed,
  write,
  type Tool,
} from './calls/tools.js';
import { claude, claudeReply, claudeTools } from './claude.js';
import { turnsOff } from './doctor/gap.js';
import { movesSettings } from './environment/risks.js';
import type { Host, Replies } from './host.js';
import { jsonFilesIn } from './managed/places.js';
import { cleanShell } from './managed/start-variables.js';

const edit: Tool = (input, context) => {
  if ('input' in input || 'patch' in input) return patch(input, context);
  return (input.command === 'view' ? read : write)(input, context);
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

const reply = (permissionDecision: 'ask' | 'deny') => (permissionDecisionReason: string) => ({
  permissionDecision,
  permissionDecisionReason,
});

const replies: Replies = { pass: undefined, deny: reply('deny'), ask: reply('ask') };

/** For a call in Claude Code's style, which either of the two may have sent. */
const repliesForEither: Replies = {
  pass: undefined,
  deny: (reason) => ({ ...claudeReply('deny')(reason), ...reply('deny')(reason) }),
};

export const copilot: Host = {
  name: 'copilot',
  title: 'Copilot CLI',
  beforeCall: {
    defaultTimeout: 30,
    replies,
    // It also runs the hooks in Claude Code's settings.
    recognise(named, payload) {
      if (named === claude.name && 'toolName' in payload) return replies;
      const mayBeCopilot =
        named === copilot.name || (named === claude.name && 'timestamp' in payload && !('permission_mode' in payload));
      return mayBeCopilot && 'tool_name' in payload ? repliesForEither : undefined;
    },
    actions(payload, context) {
      const [name] = required(payload, 'toolName', 'tool_name');
      const input = argumentsOf(payload.toolArgs ?? payload.tool_input);
      // An MCP tool is `SERVER-TOOL`, and either may hold a dash: every reading is judged.
      const dashes = name.startsWith('mcp__') ? [] : [...name.matchAll(/(?<=.)-(?=.)/g)];
      const readings = dashes.flatMap(({ index }) => toolCall(name.slice(0, index), name.slice(index + 1), input));
      return readings.length > 0 ? readings : toolNamed(name, 'copilot', tools)(input, context);
    },
  },
  ending({ error, toolResult, tool_result }) {
    const type = valueAt(toolResult, 'resultType') ?? valueAt(tool_result, 'result_type');
    if (type === 'denied' || type === 'rejected') return skipped;
    const text = valueAt(toolResult, 'textResultForLlm') ?? valueAt(tool_result, 'text_result_for_llm');
    return error != null || type === 'failure' ? failure(error ?? text) : ending(false);
  },
  settings: {
    files: {
      user: () => join(folderFrom('COPILOT_HOME', '.copilot'), 'hooks', 'gatehouse.json'),
      project: '.github/hooks/gatehouse.json',
    },
    events: { beforeCall: 'preToolUse', afterCall: ['postToolUse', 'postToolUseFailure'] },
    required: { version: 1 },
    handler: (command) => ({ type: 'command', bash: command, powershell: `& ${command}` }),
    timeout: { key: 'timeoutSec' },
    offSwitch: claude.settings.offSwitch,
    nextSteps: () => ['Restart Copilot CLI.'],
  },
  managed: {
    files: {
      linux: '/etc/github-copilot/policy.d/gatehouse.json',
      macos: '/etc/github-copilot/policy.d/gatehouse.json',
      windows: 'C:\\ProgramData\\GitHub\\Copilot\\policy.d\\gatehouse.json',
    },
    otherFiles: (path) => jsonFilesIn(dirname(path)),
    handler: cleanShell,
  },
  environment: {
    riskyVariables: { COPILOT_HOME: movesSettings },
    movedFolder: () => ({ folder: process.env.COPILOT_HOME, usualName: '.copilot' }),
    placeVariables: ['COPILOT_HOME'],
  },
  doctor: {
    sampleCall: (sessionId, command) => ({ sessionId, toolName: 'bash', toolArgs: { command } }),
    gaps: () => [
      turnsOff('project', '"disableAllHooks" in its settings', { closedBy: 'managed' }),
      turnsOff('user', '"disableAllHooks" in their settings, or COPILOT_HOME', { closedBy: 'managed' }),
      turnsOff('user', 'suspending the hook, since Copilot lets a call through when its hook times out'),
    ],
  },
};
