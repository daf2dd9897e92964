/** Gemini CLI. */
import { ending } from '../calls/endings.js';
import { listOf, sampleCallOf, textOf, valueAt, type Fields } from '../calls/payload.js';
import { redirects, turnsOff } from '../doctor/gap.js';
import { disablesHooks, movesSettings } from '../environment/risks.js';
import type { Host } from '../host.js';
import { cleanShell } from '../managed/start-variables.js';
import { checks, hiddenKeyAdvice, inGeminiHome } from './checks.js';
import { actions } from './tools.js';

/** The lists of all files add up. */
const disabledByName = ({ hooksConfig }: Fields): string | undefined =>
  listOf(valueAt(hooksConfig, 'disabled')).includes('gatehouse') ? 'hooksConfig.disabled' : undefined;

const trustStep = 'Trust each folder that Gemini CLI works in. In an untrusted one it runs no hook, not even yours.';

export const gemini: Host = {
  name: 'gemini',
  title: 'Gemini CLI',
  beforeCall: {
    defaultTimeout: 60,
    // Its ask would turn a deny of Gemini's own policy into a prompt.
    replies: { pass: {}, deny: (reason) => ({ decision: 'deny', reason }) },
    actions,
  },
  ending({ tool_name, tool_response: response }) {
    // The line follows the command's output, and is there only if the code is not 0.
    const text = tool_name === 'run_shell_command' ? textOf(valueAt(response, 'llmContent')) : undefined;
    const code = [...(text ?? '').matchAll(/^Exit Code: (\d+)$/gm)].at(-1)?.[1];
    return ending(valueAt(response, 'error') != null, code);
  },
  settings: {
    files: { user: () => inGeminiHome('.gemini/settings.json'), project: '.gemini/settings.json' },
    events: { beforeCall: 'BeforeTool', afterCall: ['AfterTool'], sessionEnd: 'SessionEnd' },
    readsComments: true,
    matchAll: '.*',
    handler: (command) => ({
      name: ['gatehouse', ...(/(?<= hook )end-(?:session|call)/.exec(command) ?? [])].join('-'),
      type: 'command',
      command,
    }),
    timeout: { key: 'timeout', perSecond: 1000 },
    needsExitGuard: true,
    offSwitch: (settings) =>
      valueAt(settings, 'hooksConfig', 'enabled') === false ? 'hooksConfig.enabled' : disabledByName(settings),
    nextSteps: () => ['Restart Gemini CLI, and check that /hooks lists the hook.', trustStep],
  },
  managed: {
    files: {
      linux: '/etc/gemini-cli/settings.json',
      macos: '/Library/Application Support/GeminiCli/settings.json',
      windows: 'C:\\ProgramData\\gemini-cli\\settings.json',
    },
    settings: () => [[['hooksConfig', 'enabled'], true]],
    handler: cleanShell,
    offSwitch: disabledByName,
    nextSteps: () => [trustStep],
  },
  environment: {
    riskyVariables: {
      GEMINI_CLI_HOME: movesSettings,
      GEMINI_CLI_SYSTEM_SETTINGS_PATH: movesSettings,
      GEMINI_RESTRICTED_MODE: disablesHooks,
    },
    projectVariable: 'GEMINI_PROJECT_DIR',
    isCaller: () => Boolean(process.env.GEMINI_PROJECT_DIR),
    userEnvFiles: () => ['.gemini/.env', '.env'].map(inGeminiHome),
    projectEnvFiles: ['.gemini/.env', '.env'],
    keyAdvice: hiddenKeyAdvice,
  },
  doctor: {
    sampleCall: sampleCallOf('run_shell_command'),
    checks,
    gaps: () => [
      redirects('project', 'NODE_OPTIONS or LD_PRELOAD in its .env or .gemini/.env', { closedBy: 'pin' }),
      turnsOff('project', '"hooksConfig.enabled" in its settings', { closedBy: 'managed' }),
      turnsOff('project', '"hooksConfig.disabled" in its settings, or a hook with the same name and command'),
      turnsOff('project', 'GEMINI_CLI_SYSTEM_SETTINGS_PATH or GEMINI_RESTRICTED_MODE in its .env', {
        variables: ['GEMINI_CLI_SYSTEM_SETTINGS_PATH', 'GEMINI_RESTRICTED_MODE'],
      }),
      turnsOff('user', '"hooksConfig.disabled" in their settings, or GEMINI_CLI_SYSTEM_SETTINGS_PATH'),
      turnsOff('user', 'not trusting the folder, where Gemini CLI then runs no hook'),
    ],
  },
};
