/** Looks for the variables, in a host's settings and env files, that redirect or weaken the hook. */
import {
  assignmentsInEnvFile,
  assignmentsInSettings,
  projectAssignments,
  type Assignment,
} from '../environment/assignments.js';
import type { Host } from '../host.js';
import { readSettings } from '../settings/settings-file.js';
import { warn, type Check } from './check.js';

/** `only` names the variables that still matter, where the hook is pinned. */
export function inspectEnvironment(host: Host, only?: readonly string[]): Check[] {
  const userFile = host.settings.files.user();
  const own = [
    ...assignmentsInSettings(userFile, readSettings(userFile), host),
    ...(host.environment.userEnvFiles?.() ?? []).flatMap(assignmentsInEnvFile),
  ];
  const matters = ({ name }: Assignment) => only?.includes(name.toUpperCase()) ?? true;
  // The value is never shown: it may be a key.
  const report = ({ file, name, does }: Assignment, status: Check['status']): Check => ({
    name: `${host.name} environment`,
    status,
    detail: `${file} sets ${name}, which ${does}. ${status === 'warn' ? 'Make sure that it was you who set it.' : remedyFor(name)}`,
  });
  const inThisShell = [...new Set(only)].filter((name) => process.env[name]);
  return [
    ...inThisShell.map((name) =>
      warn(`${host.name} environment`, `This shell sets ${name}, which can keep even a pinned hook from running.`),
    ),
    ...own.filter(matters).map((each) => report(each, each.effect === 'disables' ? 'fail' : 'warn')),
    ...projectAssignments(host, [process.cwd()])
      .filter(matters)
      .map((each) => report(each, 'fail')),
  ];
}

const remedyFor = (name: string): string =>
  name.startsWith('GATEHOUSE_') ? 'Take it out, and run "gatehouse login" instead.' : 'Take it out.';
