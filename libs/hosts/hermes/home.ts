/** Where Hermes Agent keeps its settings, found as Hermes finds it. */
import { readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { expandHome, isFile, isFolder } from '#files';

const profileName = /^[a-z\d][\w-]{0,63}$/;

const usualRoot = (): string =>
  process.platform === 'win32'
    ? join(process.env.LOCALAPPDATA?.trim() || join(homedir(), 'AppData', 'Local'), 'hermes')
    : join(homedir(), '.hermes');

const namedHome = (): string => resolve(expandHome(process.env.HERMES_HOME?.trim() ?? '') || usualRoot());

const isProfile = (home: string): boolean => basename(dirname(home)) === 'profiles';

/** The home of the default profile, which holds the others. */
export function hermesRoot(): string {
  const named = namedHome();
  if (isProfile(named)) return dirname(dirname(named));
  return named.startsWith(usualRoot() + sep) ? usualRoot() : named;
}

/** The home of the profile in use: the one that `HERMES_HOME` names, or else the one that `hermes profile use` chose. */
export function hermesHome(): string {
  const named = namedHome();
  const choice = join(hermesRoot(), 'active_profile');
  if (isProfile(named) || !isFile(choice)) return named;
  const name = readFileSync(choice, 'utf8').trim().toLowerCase();
  if (name === '' || name === 'default') return named;
  if (!profileName.test(name))
    throw new Error(`${choice} does not hold the name of a profile. Run "hermes profile use NAME".`);
  return join(hermesRoot(), 'profiles', name);
}

/** The homes of all profiles, each of which has settings and hooks of its own. */
export function hermesHomes(): string[] {
  const profiles = join(hermesRoot(), 'profiles');
  const names = isFolder(profiles) ? readdirSync(profiles).filter((name) => profileName.test(name)) : [];
  return [hermesRoot(), ...names.map((name) => join(profiles, name))].filter(isFolder);
}
