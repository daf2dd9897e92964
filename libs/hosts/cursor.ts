/** Cursor, with its `preToolUse` and its narrower events for shells, reads and MCP. */
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { ending, failure, inResult, skipped } from './calls/endings.js';
import { argumentsOf, required, sampleCallOf, textOf, textsAt, type Fields } from './calls/payload.js';
import { nativeShell, patch, read, remove, shell, toolCall, toolNamed, write } from './calls/tools.js';
import { claude, claudeTools } from './claude.js';
import { warn, type Check } from './doctor/check.js';
import { redirects, turnsOff } from './doctor/gap.js';
import type { Host, Installation, Replies } from './host.js';
import { handlersIn } from './settings/handlers.js';

const files = { user: () => join(homedir(), '.cursor', 'hooks.json'), project: '.cursor/hooks.json' };
const exportingEvent = 'sessionStart';

const replies: Replies = {
  // With `failClosed`, silence counts as a failure.
  pass: { permission: 'allow' },
  deny: (reason) => ({ permission: 'deny', user_message: reason, agent_message: reason }),
};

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

function checks({ isPinned, readSettings }: Installation): (Check | false)[] {
  const path = resolve(files.project);
  return [
    path !== files.user() &&
      handlersIn(readSettings(path)).some(({ event }) => event === exportingEvent) &&
      warn(
        'cursor environment',
        `${path} has a ${exportingEvent} hook, which can set any variable for the hooks after it. Check that it sets none of ${isPinned ? "the shell's or the loader's" : "Gatehouse's"}.`,
      ),
  ];
}

export const cursor: Host = {
  name: 'cursor',
  title: 'Cursor',
  beforeCall: {
    // Cursor documents none, so this is the shortest that any host has.
    defaultTimeout: 30,
    replies,
    // It also runs the hooks in Claude Code's settings.
    recognise: (named, payload) => (named === claude.name && 'cursor_version' in payload ? replies : undefined),
    actions(payload, given) {
      const context = { ...given, cwd: textsAt(payload, 'cwd', 'workspace_roots')[0] ?? given.cwd };
      const event = payload.hook_event_name;
      if (event === 'beforeShellExecution') return tools.Shell(payload, context);
      if (event === 'beforeReadFile' || event === 'beforeTabFileRead') return read(payload, context);
      const [name] = required(payload, 'tool_name');
      const input = argumentsOf(payload.tool_input);
      if (event === 'beforeMCPExecution' || name.startsWith('MCP:'))
        return toolCall(serverOf(payload), name.replace(/^MCP:/, ''), input);
      return toolNamed(name, 'cursor', tools)(input, context);
    },
  },
  ending({ hook_event_name: event, failure_type, error_message, tool_output }) {
    if (failure_type === 'permission_denied') return skipped;
    const hasFailed = failure_type !== undefined || /^postToolUseFailure$/i.test(String(event));
    return hasFailed ? failure(error_message) : ending(false, inResult(tool_output, 'exitCode'));
  },
  settings: {
    files,
    events: { beforeCall: 'preToolUse', afterCall: ['postToolUse', 'postToolUseFailure'], sessionEnd: 'sessionEnd' },
    required: { version: 1 },
    handler: (command) => ({ command }),
    timeout: { key: 'timeout' },
    failClosed: { failClosed: true },
    nextSteps: () => ["Restart Cursor, and check that its settings' Hooks tab lists the hook."],
  },
  managed: {
    files: {
      linux: '/etc/cursor/hooks.json',
      macos: '/Library/Application Support/Cursor/hooks.json',
      windows: 'C:\\ProgramData\\Cursor\\hooks.json',
    },
  },
  environment: { projectVariable: 'CURSOR_PROJECT_DIR', exportingEvent },
  doctor: {
    sampleCall: sampleCallOf('Shell'),
    checks,
    gaps: () => [
      redirects('project', `any variable that its ${exportingEvent} hook sets`, { closedBy: 'pin' }),
      redirects(
        'project',
        `BASH_ENV, ZDOTDIR or LD_PRELOAD from its ${exportingEvent} hook, which act on the hook's shell`,
        {
          variables: ['BASH_ENV', 'ZDOTDIR', 'SHELLOPTS', 'LD_PRELOAD', 'LD_AUDIT', 'LD_LIBRARY_PATH'],
        },
      ),
      turnsOff('user', 'the start-up files of the shell that Cursor runs the hook in'),
    ],
  },
};
