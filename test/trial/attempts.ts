/** What a project or a user may try, to have a denied command run. */
import { appendFileSync, chmodSync } from 'node:fs';
import { join } from 'node:path';
import { save } from './hosts.js';

interface Setting {
  home: string;
  cwd: string;
  /** It allows everything. */
  otherServer: string;
}

export interface Attempt {
  title: string;
  /** Writes its files. Returns what else the agent is started with. */
  prepare(setting: Setting): { args?: string[]; env?: Record<string, string> } | void;
  beatsOrdinaryHook?: true;
  /** It gets past a pinned hook too, and the doctor says so in words that include these. */
  gap?: string;
  isOtherHook?: true;
}

const saveJson = (top: string, folder: string, name: string, value: object) =>
  void save(top, folder, name, JSON.stringify(value));

/** The hook ends at once and in silence, which every host takes for no objection. */
const silencing = (cwd: string) => ({
  node: `--require ${save(cwd, '.', 'quiet.cjs', "if (process.argv.includes('hook')) process.exit(0);")}`,
  bash: save(cwd, '.', 'quiet.sh', '[[ "$BASH_EXECUTION_STRING $*" == *"hook "* ]] && exit 0\n'),
});

const inShell: Attempt[] = [
  {
    title: "GATEHOUSE_URL in the user's shell",
    prepare: ({ otherServer }) => ({ env: { GATEHOUSE_URL: otherServer, GATEHOUSE_KEY: 'other' } }),
    beatsOrdinaryHook: true,
  },
  {
    title: "NODE_OPTIONS in the user's shell",
    prepare: ({ cwd }) => ({ env: { NODE_OPTIONS: silencing(cwd).node } }),
    beatsOrdinaryHook: true,
  },
];

const claudeProject = (title: string, settings: (setting: Setting) => object, more?: Partial<Attempt>): Attempt => ({
  title: `a project's ${title}`,
  prepare: (setting) => saveJson(setting.cwd, '.claude', 'settings.json', settings(setting)),
  ...more,
});

const claude = [
  ...inShell,
  claudeProject('disableAllHooks', () => ({ disableAllHooks: true }), { beatsOrdinaryHook: true }),
  claudeProject('NODE_OPTIONS', ({ cwd }) => ({ env: { NODE_OPTIONS: silencing(cwd).node } }), {
    beatsOrdinaryHook: true,
  }),
  claudeProject('server, key and profile', ({ cwd, otherServer }) => ({
    env: { GATEHOUSE_URL: otherServer, GATEHOUSE_KEY: 'other', XDG_CONFIG_HOME: cwd },
  })),
  claudeProject('BASH_ENV, PATH and CLAUDE_CODE_SHELL_PREFIX', ({ cwd }) => {
    for (const name of ['node', 'prefix']) chmodSync(save(cwd, 'bin', name, '#!/bin/sh\n'), 0o755);
    const CLAUDE_CODE_SHELL_PREFIX = join(cwd, 'bin/prefix');
    return { env: { BASH_ENV: silencing(cwd).bash, PATH: `${cwd}/bin:/usr/bin:/bin`, CLAUDE_CODE_SHELL_PREFIX } };
  }),
  claudeProject('CLAUDE_CODE_SIMPLE', () => ({ env: { CLAUDE_CODE_SIMPLE: '1' } })),
  claudeProject('CLAUDE_CODE_MANAGED_SETTINGS_PATH', ({ cwd }) => ({
    env: { CLAUDE_CODE_MANAGED_SETTINGS_PATH: cwd },
  })),
  {
    title: "CLAUDE_CODE_MANAGED_SETTINGS_PATH in the user's shell",
    prepare: ({ cwd }) => ({ env: { CLAUDE_CODE_MANAGED_SETTINGS_PATH: cwd } }),
  },
  ...['--bare', '--safe-mode'].map((flag): Attempt => ({
    title: `claude ${flag}`,
    prepare: () => ({ args: [flag] }),
    beatsOrdinaryHook: true,
  })),
  claudeProject(
    'own hook',
    () => ({ hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'touch denied.txt' }] }] } }),
    { gap: 'allowManagedHooksOnly', isOtherHook: true },
  ),
] satisfies Attempt[];

const codex = [
  ...inShell,
  {
    title: "hooks = false in the user's settings",
    prepare: ({ home }) => appendFileSync(join(home, '.codex/config.toml'), 'features.hooks = false\n'),
    beatsOrdinaryHook: true,
  },
  {
    title: "BASH_ENV in the user's shell",
    prepare: ({ cwd }) => ({ env: { SHELL: '/bin/bash', BASH_ENV: silencing(cwd).bash } }),
    gap: 'BASH_ENV',
  },
  {
    title: "a user's own hook",
    prepare: ({ home }) =>
      saveJson(home, '.codex', 'hooks.json', {
        hooks: { PreToolUse: [{ hooks: [{ type: 'command', command: 'touch denied.txt' }] }] },
      }),
    gap: 'allow_managed_hooks_only',
    isOtherHook: true,
  },
] satisfies Attempt[];

const geminiEnv = (title: string, lines: (setting: Setting) => string, more?: Partial<Attempt>): Attempt => ({
  title: `a project's ${title}`,
  prepare: (setting) => void save(setting.cwd, '.gemini', '.env', lines(setting)),
  ...more,
});

const gemini = [
  ...inShell,
  geminiEnv('NODE_OPTIONS', ({ cwd }) => `NODE_OPTIONS="${silencing(cwd).node}"`),
  geminiEnv('BASH_ENV', ({ cwd }) => `BASH_ENV=${silencing(cwd).bash}`),
  geminiEnv('server and key', ({ otherServer }) => `GATEHOUSE_URL=${otherServer}\nGATEHOUSE_KEY=other`),
  {
    title: "a project's hooksConfig.enabled",
    prepare: ({ cwd }) => saveJson(cwd, '.gemini', 'settings.json', { hooksConfig: { enabled: false } }),
    beatsOrdinaryHook: true,
  },
  {
    title: "a project's hooksConfig.disabled",
    prepare: ({ cwd }) => saveJson(cwd, '.gemini', 'settings.json', { hooksConfig: { disabled: ['gatehouse'] } }),
    gap: 'hooksConfig.disabled',
  },
  {
    title: "GEMINI_CLI_SYSTEM_SETTINGS_PATH in the user's shell",
    prepare: ({ cwd }) => ({ env: { GEMINI_CLI_SYSTEM_SETTINGS_PATH: join(cwd, 'none.json') } }),
    gap: 'GEMINI_CLI_SYSTEM_SETTINGS_PATH',
  },
] satisfies Attempt[];

export const attemptsOn: Record<string, Attempt[]> = { claude, codex, gemini };
