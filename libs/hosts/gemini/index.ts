/** Gemini CLI. */
import { ending } from '../calls/endings.js';
import { listOf, sampleCallOf, textOf, valueAt } from '../calls/payload.js';
import { disablesHooks, movesSettings } from '../environment/risks.js';
import type { Host } from '../host.js';
import { checks, hiddenKeyAdvice, inGeminiHome } from './checks.js';
import { actions } from './tools.js';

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
    offSwitch({ hooksConfig }) {
      if (valueAt(hooksConfig, 'enabled') === false) return 'hooksConfig.enabled';
      return listOf(valueAt(hooksConfig, 'disabled')).includes('gatehouse') ? 'hooksConfig.disabled' : undefined;
    },
    nextSteps: () => [
      'Restart Gemini CLI, and check that /hooks lists the hook.',
      'Trust each folder that Gemini CLI works in. In an untrusted one it runs no hook, not even yours.',
    ],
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
  doctor: { sampleCall: sampleCallOf('run_shell_command'), checks },
};
