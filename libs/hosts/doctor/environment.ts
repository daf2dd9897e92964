/** Looks for the variables, in a host's settings and env files, that redirect or weaken the hook. */
import {
  assignmentsInEnvFile,
  assignmentsInSettings,
  projectAssignments,
  type Assignment,
} from '../environment/assignments.js';
import type { HostName } from '../replies.js';
import { layouts } from '../settings/layouts.js';
import { SettingsFile } from '../settings/settings-file.js';
import type { Check } from './check.js';

export function inspectEnvironment(host: HostName): Check[] {
  const { userFile, userEnvFiles } = layouts[host];
  const own = [
    ...assignmentsInSettings(userFile(), new SettingsFile(userFile()).settings(), host),
    ...(userEnvFiles?.() ?? []).flatMap(assignmentsInEnvFile),
  ];
  // The value is never shown: it may be a key.
  const report = ({ file, name, does }: Assignment, status: Check['status']): Check => ({
    name: `${host} environment`,
    status,
    detail: `${file} sets ${name}, which ${does}. ${status === 'warn' ? 'Make sure that it was you who set it.' : remedyFor(name)}`,
  });
  return [
    ...own.map((each) => report(each, each.effect === 'disables' ? 'fail' : 'warn')),
    ...projectAssignments(host, [process.cwd()]).map((each) => report(each, 'fail')),
  ];
}

const remedyFor = (name: string): string =>
  name.startsWith('GATEHOUSE_') ? 'Take it out, and run "gatehouse login" instead.' : 'Take it out.';
