/** Claude Code. Other hosts borrow its tools and its form of reply. */
import { dirname, join } from 'node:path';
import { folderFrom } from '#files';
import { ending } from './calls/endings.js';
import { sampleCallOf, textOf, valueAt } from './calls/payload.js';
import { byToolName, fetchUrls, listMatching, read, search, shell, toolCall, write, type Tool } from './calls/tools.js';
import { redirects, turnsOff } from './doctor/gap.js';
import { changesStart, choosesPrograms, disablesHooks, movesSettings } from './environment/risks.js';
import type { Host } from './host.js';
import { jsonFilesIn } from './managed/places.js';
import { withoutPreloading } from './managed/start-variables.js';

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
  managed: {
    // A file of its own, so that a device manager can replace it and managed-settings.json apart.
    files: {
      linux: '/etc/claude-code/managed-settings.d/gatehouse.json',
      macos: '/Library/Application Support/ClaudeCode/managed-settings.d/gatehouse.json',
      windows: 'C:\\Program Files\\ClaudeCode\\managed-settings.d\\gatehouse.json',
    },
    otherFiles: (path) => [join(path, '../../managed-settings.json'), ...jsonFilesIn(dirname(path))],
    // An administrator's variable wins over the user's and the project's.
    settings: (platform) => Object.entries(withoutPreloading(platform)).map(([name, value]) => [['env', name], value]),
    // With `args` it starts no shell, so neither a shell's variables nor `CLAUDE_CODE_SHELL_PREFIX` apply.
    handler: ({ platform, script, args }) =>
      platform === 'windows'
        ? { command: 'C:\\Windows\\System32\\cmd.exe', args: ['/d', '/c', script, ...args] }
        : { command: script, args },
    onlyManagedHooks: 'allowManagedHooksOnly',
    nextSteps: () => [
      'If Claude Code gets its managed settings from a server or a device profile, add these there: it then reads no file.',
    ],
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
    placeVariables: ['CLAUDE_CONFIG_DIR'],
  },
  doctor: {
    sampleCall: sampleCallOf('Bash'),
    gaps: () => [
      redirects('project', 'NODE_OPTIONS, PATH or LD_PRELOAD, under "env" in its settings', { closedBy: 'pin' }),
      redirects('user', 'LD_LIBRARY_PATH, which acts before the hook can clear it', { platform: 'linux' }),
      turnsOff('project', '"disableAllHooks" in its settings', { closedBy: 'managed' }),
      turnsOff('user', '"disableAllHooks" in their settings, --bare, --safe-mode or CLAUDE_CONFIG_DIR', {
        closedBy: 'managed',
      }),
    ],
  },
};
