/** When Gemini CLI runs no hook, or hides the key from it. */
import { homedir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { folderFrom, followLinks } from '#files';
import { listOf, valueAt, type Fields } from '../calls/payload.js';
import { fail, warn, type Check } from '../doctor/check.js';
import type { Installation, KeyFile, ReadSettings } from '../host.js';

export const inGeminiHome = (path: string): string => join(folderFrom('GEMINI_CLI_HOME', '.'), path);

export const hiddenKeyAdvice =
  'In GitHub Actions, Gemini CLI hides GATEHOUSE_URL, GATEHOUSE_KEY and XDG_CONFIG_HOME from hooks. Run "gatehouse login" in an earlier step, with XDG_CONFIG_HOME unset, or name the variables in security.environmentVariableRedaction.allowed, which also shows them to the agent.';

/** Of the rules that cover this folder, the one with the longest path decides. */
function trustsThisFolder(allSettings: Fields[], readSettings: ReadSettings): boolean {
  const { GEMINI_CLI_TRUST_WORKSPACE: forced, GEMINI_RESTRICTED_MODE, GEMINI_CLI_TRUSTED_FOLDERS_PATH } = process.env;
  if (GEMINI_RESTRICTED_MODE === 'true' || forced === 'false') return false;
  const asksForTrust = allSettings.map((each) => valueAt(each, 'security', 'folderTrust', 'enabled'));
  if (forced === 'true' || asksForTrust.find((value) => value !== undefined) === false) return true;
  const rules = readSettings(GEMINI_CLI_TRUSTED_FOLDERS_PATH || inGeminiHome('.gemini/trustedFolders.json'));
  const [, level] =
    Object.entries(rules)
      .sort(([one], [other]) => other.length - one.length)
      .find(([path, trust]) =>
        (process.cwd() + sep).startsWith(join(followLinks(trust === 'TRUST_PARENT' ? dirname(path) : path), sep)),
      ) ?? [];
  return level === 'TRUST_FOLDER' || level === 'TRUST_PARENT';
}

/** In GitHub Actions a hook gets `HOME`, but neither Gatehouse's variables nor `XDG_CONFIG_HOME`. */
function hidesTheKey(allSettings: Fields[], keyFile: KeyFile): boolean {
  if (!process.env.GITHUB_SHA && process.env.SURFACE !== 'Github') return false;
  const allowed = allSettings
    .flatMap((settings) => listOf(valueAt(settings, 'security', 'environmentVariableRedaction', 'allowed')))
    .map((name) => String(name).toUpperCase());
  const findsFile = keyFile.path.startsWith(join(homedir(), '.config', sep)) || allowed.includes('XDG_CONFIG_HOME');
  if (findsFile && keyFile.holdsKey()) return false;
  return !['GATEHOUSE_URL', 'GATEHOUSE_KEY'].every((name) => allowed.includes(name));
}

export function checks({ settings, isManaged, isPinned, keyFile, readSettings }: Installation): (Check | false)[] {
  const userSettings = readSettings(inGeminiHome('.gemini/settings.json'));
  return [
    !trustsThisFolder(isManaged ? [settings, userSettings] : [userSettings], readSettings) &&
      warn(
        'gemini trust',
        `Gemini CLI does not trust ${process.cwd()}, so it runs no hook here. Trust the folder with /permissions, or set GEMINI_CLI_TRUST_WORKSPACE=true.`,
      ),
    !isPinned && hidesTheKey([userSettings, settings], keyFile) && fail('gemini environment', hiddenKeyAdvice),
  ];
}
