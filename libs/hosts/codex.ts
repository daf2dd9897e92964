/** Codex CLI. It reads files through its shell. */
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { folderFrom } from '#files';
import { ending } from './calls/endings.js';
import { sampleCallOf, textOf, valueAt } from './calls/payload.js';
import { byToolName, nativeShell, patch, read, shell, type Tool } from './calls/tools.js';
import { claudeReply } from './claude.js';
import { fail, noConsent, type Check } from './doctor/check.js';
import { turnsOff } from './doctor/gap.js';
import { movesSettings } from './environment/risks.js';
import type { Host, Installation } from './host.js';

const inHome = (name: string): string => join(folderFrom('CODEX_HOME', '.codex'), name);
const textIn = (path: string): string => (existsSync(path) ? readFileSync(path, 'utf8') : '');

const consentStep =
  'Start codex and trust the hook in /hooks. Until then Codex skips it, and again after every change to it.';

/**
 * The model may run a command in any folder, and Codex does not tell the hook which. So the command goes with no folder,
 * and with the session's as a second reading, which counts if it finds more.
 */
const runCommand: Tool = (input, context) => {
  const actions = shell(nativeShell, 'workdir')(input, context);
  const [first] = actions;
  return first?.kind === 'command' && !textOf(input.workdir) ? [{ ...first, cwd: undefined }, ...actions] : actions;
};

function checks({ isManaged, settings }: Installation): (Check | false)[] {
  if (isManaged && valueAt(settings, 'features', 'hooks') === true) return [];
  const own = inHome('config.toml');
  const switchedOff = [own, resolve('.codex/config.toml')].find((path) =>
    /^(?:\s*|[^#\n]*[{,]\s*)(?:features\.)?(?:codex_)?hooks\s*=\s*false/m.test(textIn(path)),
  );
  if (switchedOff)
    return [fail('codex consent', `"hooks = false" in ${switchedOff} turns every hook off. Take it out.`)];
  return [!isManaged && !textIn(own).includes('trusted_hash') && noConsent('codex', consentStep)];
}

export const codex: Host = {
  name: 'codex',
  title: 'Codex CLI',
  beforeCall: {
    defaultTimeout: 600,
    replies: { pass: undefined, deny: claudeReply('deny') },
    actions: byToolName('codex', { Bash: runCommand, apply_patch: patch, view_image: read }),
  },
  // It tells the hook of no failure.
  ending: () => ending(false),
  settings: {
    files: { user: () => inHome('hooks.json'), project: '.codex/hooks.json' },
    events: { beforeCall: 'PreToolUse', afterCall: ['PostToolUse'] },
    matchAll: '*',
    handler: (command) => ({ type: 'command', command }),
    timeout: { key: 'timeout' },
    needsExitGuard: true,
    offSwitch: ({ features }) => (valueAt(features, 'hooks') === false ? 'features.hooks' : undefined),
    nextSteps: () => [consentStep],
  },
  managed: {
    files: {
      linux: '/etc/codex/requirements.toml',
      macos: '/etc/codex/requirements.toml',
      windows: 'C:\\ProgramData\\OpenAI\\Codex\\requirements.toml',
    },
    settings: () => [[['features', 'hooks'], true]],
    onlyManagedHooks: 'allow_managed_hooks_only',
  },
  environment: {
    riskyVariables: { CODEX_HOME: movesSettings },
    movedFolder: () => ({ folder: process.env.CODEX_HOME, usualName: '.codex' }),
    placeVariables: ['CODEX_HOME'],
    userEnvFiles: () => [inHome('.env')],
  },
  doctor: {
    sampleCall: sampleCallOf('Bash'),
    checks,
    gaps: () => [
      turnsOff('project', '"hooks = false" in its .codex/config.toml', { closedBy: 'managed' }),
      turnsOff('user', '/hooks, "hooks = false" in their config.toml, or CODEX_HOME', { closedBy: 'managed' }),
      turnsOff('user', 'BASH_ENV, LD_PRELOAD or the start-up files of their shell, which Codex runs the hook in', {
        variables: ['BASH_ENV', 'ZDOTDIR', 'SHELLOPTS', 'LD_PRELOAD'],
      }),
    ],
  },
};
