/** Hermes Agent, through its shell hooks. */
import { isAbsolute, join } from 'node:path';
import { expandHome } from '#files';
import { ending, failure, inResult, skipped } from '../calls/endings.js';
import { argumentsOf, cwdOf, sampleCallOf, textOf } from '../calls/payload.js';
import { byToolName } from '../calls/tools.js';
import { redirects, turnsOff } from '../doctor/gap.js';
import { disablesHooks, movesSettings } from '../environment/risks.js';
import type { Host } from '../host.js';
import { checks, consentStep, unguardedProfiles } from './checks.js';
import { hermesHome, hermesRoot } from './home.js';
import { tools } from './tools.js';

const managedOnWindows = 'C:\\ProgramData\\hermes';

export const hermes: Host = {
  name: 'hermes',
  title: 'Hermes Agent',
  beforeCall: {
    defaultTimeout: 60,
    // Its ask is ignored by older versions and approved unseen in yolo mode.
    replies: { pass: {}, deny: (message) => ({ action: 'block', message }) },
    actions: byToolName('hermes', tools),
    shellSession: {
      // The call names the folder of Hermes' own process. Its `terminal.cwd` setting reaches the hook as a variable.
      startFolder(payload) {
        const configured = expandHome(process.env.TERMINAL_CWD?.trim() ?? '');
        return isAbsolute(configured) ? configured : cwdOf(payload);
      },
      useBy({ tool_name, tool_input }) {
        const { background, workdir } = argumentsOf(tool_input);
        return tool_name === 'terminal' && background !== true ? { hasOwnFolder: Boolean(textOf(workdir)) } : undefined;
      },
    },
  },
  ending({ extra }) {
    const { status, result, error_message } = argumentsOf(extra);
    if (status === 'blocked') return skipped;
    if (status === 'cancelled') return undefined;
    const code = inResult(result, 'exit_code');
    const error = error_message ?? inResult(result, 'error');
    // Older versions give no status.
    return status === 'error' || (status === undefined && error) ? failure(error, code) : ending(false, code);
  },
  settings: {
    files: { user: () => join(hermesHome(), 'config.yaml') },
    events: { beforeCall: 'pre_tool_call', afterCall: ['post_tool_call'] },
    handler: (command) => ({ command }),
    timeout: { key: 'timeout', max: 300 },
    overallTimeout: { place: ['plugins', 'hook_callback_timeout'], byDefault: 30 },
    failClosed: { fail_closed: true },
    nextSteps: (path, readSettings) => [
      consentStep,
      'Do not set HERMES_SAFE_MODE, and do not rely on the hook under "hermes serve" or in the desktop app: they skip it.',
      ...unguardedProfiles(path, readSettings),
    ],
  },
  managed: {
    files: {
      linux: '/etc/hermes/config.yaml',
      macos: '/etc/hermes/config.yaml',
      windows: `${managedOnWindows}\\config.yaml`,
    },
    // Or else it skips the hook until each user has accepted it.
    settings: () => [[['hooks_auto_accept'], true]],
    nextSteps: (platform) => [
      ...(platform === 'windows'
        ? [`Set HERMES_MANAGED_DIR=${managedOnWindows} for the whole machine: Hermes has no such folder on Windows.`]
        : []),
      "Move users' own pre_tool_call and post_tool_call hooks into Hermes' managed file, whose lists replace theirs.",
    ],
  },
  environment: {
    riskyVariables: { HERMES_MANAGED_DIR: movesSettings, HERMES_SAFE_MODE: disablesHooks },
    movedFolder: () => ({ folder: process.env.HERMES_HOME && hermesRoot(), usualName: '.hermes' }),
    placeVariables: ['HERMES_HOME', 'TERMINAL_CWD'],
    userEnvFiles: () => [join(hermesHome(), '.env')],
    exportsSettings: true,
  },
  doctor: {
    sampleCall: sampleCallOf('terminal'),
    checks,
    gaps: () => [
      redirects('user', 'LD_PRELOAD, which acts before the hook can clear it', {
        variables: ['LD_PRELOAD'],
        platform: 'linux',
      }),
      turnsOff('user', 'another profile, or not accepting the hook', { closedBy: 'managed' }),
      turnsOff('user', 'HERMES_SAFE_MODE or HERMES_MANAGED_DIR', {
        variables: ['HERMES_SAFE_MODE', 'HERMES_MANAGED_DIR'],
      }),
      turnsOff('user', '"hermes serve" or the desktop app, which call no hooks'),
    ],
  },
};
