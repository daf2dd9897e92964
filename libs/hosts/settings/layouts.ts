/** Where each host keeps its hooks, and how it spells one. */
import { homedir } from 'node:os';
import { join } from 'node:path';
import { hermesHome } from '../hermes/home.js';
import { isFields, type Fields } from '../calls/payload.js';
import type { HostName } from '../replies.js';

export interface Layout {
  readonly userFile: () => string;
  readonly projectFile?: string;
  /** A project's settings that are not shared. */
  readonly localFile?: string;
  /** The env files that the host loads into its own environment, and so into the hook's. */
  readonly userEnvFiles?: () => string[];
  readonly projectEnvFiles?: readonly string[];
  /** The event whose hooks can set variables for all later hooks. */
  readonly exportingEvent?: string;
  readonly readsComments?: boolean;
  /** Top-level settings without which the host ignores the file. */
  readonly required?: Fields;
  readonly event: string;
  readonly sessionEndEvent?: string;
  /** For hosts that put handlers into groups: the matcher that takes every tool. */
  readonly matchAll?: string;
  readonly handler: (command: string) => Fields;
  readonly timeout: { readonly key: string; readonly perSecond?: number; readonly max?: number };
  /** A setting that limits all hooks, whatever their own time-outs. In seconds, and 0 for no limit. */
  readonly overallTimeout?: { readonly place: readonly [section: string, key: string]; readonly byDefault: number };
  readonly failClosed?: Fields;
  /** It lets the call through when the hook cannot start, but runs it in a shell and blocks on exit code 2. */
  readonly needsExitGuard?: boolean;
  /** The setting, if any, that turns all hooks off. */
  readonly offSwitch?: (settings: Fields) => string | undefined;
  readonly nextSteps: readonly string[];
}

const home = (variable: string, folder: string): string => process.env[variable] || join(homedir(), folder);
const codexHome = () => home('CODEX_HOME', '.codex');
const geminiHome = () => home('GEMINI_CLI_HOME', '.');
const typed = (command: string) => ({ type: 'command', command });
const allDisabled = ({ disableAllHooks }: Fields) => (disableAllHooks === true ? 'disableAllHooks' : undefined);

export const geminiInActions =
  'In GitHub Actions, Gemini CLI hides GATEHOUSE_URL, GATEHOUSE_KEY and XDG_CONFIG_HOME from hooks. Run "gatehouse login" in an earlier step, with XDG_CONFIG_HOME unset, or name the variables in security.environmentVariableRedaction.allowed, which also shows them to the agent.';

export const layouts: Record<HostName, Layout> = {
  hermes: {
    userFile: () => join(hermesHome(), 'config.yaml'),
    userEnvFiles: () => [join(hermesHome(), '.env')],
    event: 'pre_tool_call',
    handler: (command) => ({ command }),
    timeout: { key: 'timeout', max: 300 },
    overallTimeout: { place: ['plugins', 'hook_callback_timeout'], byDefault: 30 },
    failClosed: { fail_closed: true },
    nextSteps: [
      'Start hermes once at a terminal and accept the hook. Until then gateway and cron runs skip it, unless HERMES_ACCEPT_HOOKS=1 is set.',
      'Do not set HERMES_SAFE_MODE, and do not rely on the hook under "hermes serve" or in the desktop app: they skip it.',
    ],
  },
  claude: {
    userFile: () => join(home('CLAUDE_CONFIG_DIR', '.claude'), 'settings.json'),
    projectFile: '.claude/settings.json',
    localFile: '.claude/settings.local.json',
    event: 'PreToolUse',
    sessionEndEvent: 'SessionEnd',
    matchAll: '*',
    handler: typed,
    timeout: { key: 'timeout' },
    failClosed: { onFailure: 'block' },
    needsExitGuard: true,
    offSwitch: allDisabled,
    nextSteps: ['Restart Claude Code, and check that /hooks lists the hook.'],
  },
  codex: {
    userFile: () => join(codexHome(), 'hooks.json'),
    userEnvFiles: () => [join(codexHome(), '.env')],
    projectFile: '.codex/hooks.json',
    event: 'PreToolUse',
    matchAll: '*',
    handler: typed,
    timeout: { key: 'timeout' },
    needsExitGuard: true,
    nextSteps: [
      'Start codex and trust the hook in /hooks. Until then Codex skips it, and again after every change to it.',
    ],
  },
  gemini: {
    userFile: () => join(geminiHome(), '.gemini', 'settings.json'),
    userEnvFiles: () => [join(geminiHome(), '.gemini', '.env'), join(geminiHome(), '.env')],
    projectFile: '.gemini/settings.json',
    projectEnvFiles: ['.gemini/.env', '.env'],
    readsComments: true,
    event: 'BeforeTool',
    sessionEndEvent: 'SessionEnd',
    matchAll: '.*',
    handler: (command) => ({
      name: command.includes('end-session') ? 'gatehouse-end-session' : 'gatehouse',
      ...typed(command),
    }),
    timeout: { key: 'timeout', perSecond: 1000 },
    needsExitGuard: true,
    offSwitch({ hooksConfig: config }) {
      if (!isFields(config)) return undefined;
      if (config.enabled === false) return 'hooksConfig.enabled';
      return Array.isArray(config.disabled) && config.disabled.includes('gatehouse')
        ? 'hooksConfig.disabled'
        : undefined;
    },
    nextSteps: [
      'Restart Gemini CLI, and check that /hooks lists the hook.',
      'Trust each folder that Gemini CLI works in. In an untrusted one it runs no hook, not even yours.',
    ],
  },
  cursor: {
    userFile: () => join(homedir(), '.cursor', 'hooks.json'),
    projectFile: '.cursor/hooks.json',
    required: { version: 1 },
    event: 'preToolUse',
    sessionEndEvent: 'sessionEnd',
    exportingEvent: 'sessionStart',
    handler: (command) => ({ command }),
    timeout: { key: 'timeout' },
    failClosed: { failClosed: true },
    nextSteps: ["Restart Cursor, and check that its settings' Hooks tab lists the hook."],
  },
  copilot: {
    userFile: () => join(home('COPILOT_HOME', '.copilot'), 'hooks', 'gatehouse.json'),
    projectFile: '.github/hooks/gatehouse.json',
    required: { version: 1 },
    event: 'preToolUse',
    handler: (command) => ({ type: 'command', bash: command, powershell: `& ${command}` }),
    timeout: { key: 'timeoutSec' },
    offSwitch: allDisabled,
    nextSteps: ['Restart Copilot CLI.'],
  },
};
