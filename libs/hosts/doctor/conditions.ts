/** What, beside its entry in the settings, decides whether a host calls the hook. */
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import { hermesHomes } from '../hermes/home.js';
import { profilePath, readProfile } from '../../../apps/cli/profile.js';
import { joinWords } from '../../../apps/cli/shell-words.js';
import { followLinks } from '../../platform/files/links.js';
import { isFields, valueAt, type Fields } from '../calls/payload.js';
import type { HostName } from '../replies.js';
import { handlersIn, hooksIn, listOf, type InstalledHook } from '../settings/handlers.js';
import { geminiInActions, layouts } from '../settings/layouts.js';
import { SettingsFile } from '../settings/settings-file.js';
import type { Check } from './check.js';

export interface Installed {
  readonly path: string;
  readonly settings: Fields;
  readonly hook: InstalledHook;
}

type Condition = (installed: Installed) => (Check | false)[];

const textIn = (path: string): string => (existsSync(path) ? readFileSync(path, 'utf8') : '');
const settingsIn = (path: string): Fields => new SettingsFile(path).settings();
const besideUserFile = (host: HostName, name: string): string => join(dirname(layouts[host].userFile()), name);
const isOn = (variable: string): boolean => /^(?:1|true|yes|on)$/i.test(process.env[variable]?.trim() ?? '');

const warn = (name: string, detail: string): Check => ({ name, status: 'warn', detail });
const fail = (name: string, detail: string): Check => ({ name, status: 'fail', detail });

/** Two hosts skip a hook, in silence, until a person has agreed to it. */
const noConsent = (host: HostName): Check =>
  warn(`${host} consent`, `No consent to the hook was found. ${layouts[host].nextSteps[0]}`);

/** A sentence for each profile of Hermes, but the one in `installedIn`, that would run without the hook. */
export function unguardedHermesProfiles(installedIn: string): string[] {
  const others = hermesHomes()
    .map((home) => join(home, 'config.yaml'))
    .filter((path) => path !== installedIn);
  return others.flatMap((path) => {
    try {
      if (hooksIn(settingsIn(path), 'hermes').length > 0) return [];
      return `The profile in ${dirname(path)} has no hook. Run "gatehouse hook install hermes --file ${joinWords([path])}".`;
    } catch (error) {
      return (error as Error).message;
    }
  });
}

const hermes: Condition = ({ path, settings, hook }) => {
  const home = hermesHomes().includes(dirname(path)) ? dirname(path) : besideUserFile('hermes', '.');
  // Consent is to one command, letter for letter.
  const accepted = listOf(settingsIn(join(home, 'shell-hooks-allowlist.json')).approvals).some(
    (entry) => isFields(entry) && entry.command === hook.command.trim(),
  );
  return [
    !(accepted || settings.hooks_auto_accept === true || isOn('HERMES_ACCEPT_HOOKS')) && noConsent('hermes'),
    isOn('HERMES_SAFE_MODE') &&
      fail('hermes environment', 'HERMES_SAFE_MODE is set, so Hermes skips every hook. Unset it.'),
    /^\s*codex_app_server\s*$/i.test(String(valueAt(settings, 'model', 'openai_runtime'))) &&
      warn(
        'hermes runtime',
        `${path}: with "model.openai_runtime: codex_app_server", Codex runs the commands and edits, and this hook never sees them. Take it out, or also run "gatehouse hook install codex".`,
      ),
    ...unguardedHermesProfiles(path).map((detail) => warn('hermes profiles', detail)),
  ];
};

const codex: Condition = () => {
  const own = besideUserFile('codex', 'config.toml');
  const switchedOff = [own, resolve('.codex/config.toml')].find((path) =>
    /^(?:\s*|[^#\n]*[{,]\s*)(?:features\.)?(?:codex_)?hooks\s*=\s*false/m.test(textIn(path)),
  );
  if (switchedOff)
    return [fail('codex consent', `"hooks = false" in ${switchedOff} turns every hook off. Take it out.`)];
  return [!textIn(own).includes('trusted_hash') && noConsent('codex')];
};

/** Of the rules that cover this folder, the one with the longest path decides. */
function geminiTrustsThisFolder(userSettings: Fields): boolean {
  const { GEMINI_CLI_TRUST_WORKSPACE: forced, GEMINI_RESTRICTED_MODE, GEMINI_CLI_TRUSTED_FOLDERS_PATH } = process.env;
  if (GEMINI_RESTRICTED_MODE === 'true' || forced === 'false') return false;
  if (forced === 'true' || valueAt(userSettings, 'security', 'folderTrust', 'enabled') === false) return true;
  const rules = settingsIn(GEMINI_CLI_TRUSTED_FOLDERS_PATH || besideUserFile('gemini', 'trustedFolders.json'));
  const [, level] =
    Object.entries(rules)
      .sort(([one], [other]) => other.length - one.length)
      .find(([path, trust]) =>
        (process.cwd() + sep).startsWith(join(followLinks(trust === 'TRUST_PARENT' ? dirname(path) : path), sep)),
      ) ?? [];
  return level === 'TRUST_FOLDER' || level === 'TRUST_PARENT';
}

/** In GitHub Actions a hook gets `HOME`, but neither Gatehouse's variables nor `XDG_CONFIG_HOME`. */
function geminiHidesTheKey(allSettings: Fields[]): boolean {
  if (!process.env.GITHUB_SHA && process.env.SURFACE !== 'Github') return false;
  const allowed = allSettings
    .flatMap((settings) => listOf(valueAt(settings, 'security', 'environmentVariableRedaction', 'allowed')))
    .map((name) => String(name).toUpperCase());
  const findsProfile = profilePath().startsWith(join(homedir(), '.config', sep)) || allowed.includes('XDG_CONFIG_HOME');
  if (findsProfile && readProfile()?.agent_key) return false;
  return !['GATEHOUSE_URL', 'GATEHOUSE_KEY'].every((name) => allowed.includes(name));
}

const gemini: Condition = ({ settings }) => {
  const userSettings = settingsIn(layouts.gemini.userFile());
  return [
    !geminiTrustsThisFolder(userSettings) &&
      warn(
        'gemini trust',
        `Gemini CLI does not trust ${process.cwd()}, so it runs no hook here. Trust the folder with /permissions, or set GEMINI_CLI_TRUST_WORKSPACE=true.`,
      ),
    geminiHidesTheKey([userSettings, settings]) && fail('gemini environment', geminiInActions),
  ];
};

const cursor: Condition = () => {
  const { projectFile = '', exportingEvent, userFile } = layouts.cursor;
  const path = resolve(projectFile);
  return [
    path !== userFile() &&
      handlersIn(settingsIn(path)).some(({ event }) => event === exportingEvent) &&
      warn(
        'cursor environment',
        `${path} has a ${exportingEvent} hook, which can set any variable for the hooks after it. Check that it sets none of Gatehouse's.`,
      ),
  ];
};

const conditions: Partial<Record<HostName, Condition>> = { hermes, codex, gemini, cursor };

export const unmetConditions = (host: HostName, installed: Installed): Check[] =>
  conditions[host]?.(installed).filter((check) => check !== false) ?? [];
