/** When Hermes Agent skips the hook. */
import { dirname, join } from 'node:path';
import { shellJoin } from '#engine/shell-quote';
import { isFields, listOf, valueAt } from '../calls/payload.js';
import { fail, noConsent, warn, type Check } from '../doctor/check.js';
import type { Installation, ReadSettings } from '../host.js';
import { hooksIn } from '../settings/handlers.js';
import { hermesHome, hermesHomes } from './home.js';

export const consentStep =
  'Start hermes once at a terminal and accept the hook. Until then gateway and cron runs skip it, unless HERMES_ACCEPT_HOOKS=1 is set.';

const isOn = (variable: string): boolean => /^(?:1|true|yes|on)$/i.test(process.env[variable]?.trim() ?? '');

/** A sentence for each profile of Hermes, but the one in `installedIn`, that would run without the hook. */
export function unguardedProfiles(installedIn: string, readSettings: ReadSettings): string[] {
  const others = hermesHomes()
    .map((home) => join(home, 'config.yaml'))
    .filter((path) => path !== installedIn);
  return others.flatMap((path) => {
    try {
      if (hooksIn(readSettings(path), 'hermes').length > 0) return [];
      return `The profile in ${dirname(path)} has no hook. Run "gatehouse hook install hermes --file ${shellJoin([path])}".`;
    } catch (error) {
      return (error as Error).message;
    }
  });
}

export function checks({ path, settings, hook, isManaged, readSettings }: Installation): (Check | false)[] {
  const home = hermesHomes().includes(dirname(path)) ? dirname(path) : hermesHome();
  // Consent is to one command, letter for letter.
  const accepted = listOf(readSettings(join(home, 'shell-hooks-allowlist.json')).approvals).some(
    (entry) => isFields(entry) && entry.command === hook.command.trim(),
  );
  return [
    !(accepted || settings.hooks_auto_accept === true || isOn('HERMES_ACCEPT_HOOKS')) &&
      noConsent('hermes', consentStep),
    isOn('HERMES_SAFE_MODE') &&
      fail('hermes environment', 'HERMES_SAFE_MODE is set, so Hermes skips every hook. Unset it.'),
    /^\s*codex_app_server\s*$/i.test(String(valueAt(settings, 'model', 'openai_runtime'))) &&
      warn(
        'hermes runtime',
        `${path}: with "model.openai_runtime: codex_app_server", Codex runs the commands and edits, and this hook never sees them. Take it out, or also run "gatehouse hook install codex".`,
      ),
    ...(isManaged ? [] : unguardedProfiles(path, readSettings)).map((detail) => warn('hermes profiles', detail)),
  ];
}
