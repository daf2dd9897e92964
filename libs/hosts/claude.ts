/** Claude Code. Other hosts borrow its tools and its form of reply. */
import { join } from 'node:path';
import { folderFrom } from '#files';
import { ending } from './calls/endings.js';
import { sampleCallOf, textOf, valueAt } from './calls/payload.js';
import { byToolName, fetchUrls, listMatching, read, search, shell, toolCall, write, type Tool } from './calls/tools.js';
import { changesStart, choosesPrograms, disablesHooks, movesSettings } from './environment/risks.js';
import type { Host } from './host.js';

export const claudeTools: Record<string, Tool> = {
  Bash: shell('bash'),
  PowerShell: shell('powershell'),
  Monitor: (input, context) =>
    'command' in input ? shell('bash')(input, context) : toolCall('claude', 'Monitor', input),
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

export const claudeReply = (permissionDecision: 'ask' | 'deny') => (permissionDecisionReason: string) => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason },
});

export const claude: Host = {
  name: 'claude',
  title: 'Claude Code',
  beforeCall: {
    defaultTimeout: 600,
    replies: { pass: undefined, deny: claudeReply('deny'), ask: claudeReply('ask') },
    actions: byToolName('claude', claudeTools),
    isAttended: ({ permission_mode: mode }) => mode === 'default' || mode === 'acceptEdits' || mode === 'plan',
  },
  ending: ({ hook_event_name: event, error, tool_response: response }) =>
    event === 'PostToolUseFailure'
      ? ending(true, /^Exit code (\d+)/.exec(textOf(error) ?? '')?.[1])
      : ending(valueAt(response, 'interrupted') === true),
  amendsOwnTools: true,
  settings: {
    files: {
      user: () => join(folderFrom('CLAUDE_CONFIG_DIR', '.claude'), 'settings.json'),
      project: '.claude/settings.json',
      local: '.claude/settings.local.json',
    },
    events: { beforeCall: 'PreToolUse', afterCall: ['PostToolUse', 'PostToolUseFailure'], sessionEnd: 'SessionEnd' },
    inBackground: { async: true },
    matchAll: '*',
    handler: (command) => ({ type: 'command', command }),
    timeout: { key: 'timeout' },
    failClosed: { onFailure: 'block' },
    needsExitGuard: true,
    offSwitch: ({ disableAllHooks }) => (disableAllHooks === true ? 'disableAllHooks' : undefined),
    nextSteps: () => ['Restart Claude Code, and check that /hooks lists the hook.'],
  },
  environment: {
    riskyVariables: {
      CLAUDE_CONFIG_DIR: movesSettings,
      CLAUDE_CODE_SIMPLE: disablesHooks,
      CLAUDE_CODE_SHELL: choosesPrograms,
      CLAUDE_CODE_SHELL_PREFIX: changesStart,
    },
    movedFolder: () => ({ folder: process.env.CLAUDE_CONFIG_DIR, usualName: '.claude' }),
    projectVariable: 'CLAUDE_PROJECT_DIR',
  },
  doctor: { sampleCall: sampleCallOf('Bash') },
};
