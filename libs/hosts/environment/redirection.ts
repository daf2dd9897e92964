/** Keeps a project from choosing who judges its agent. */
import { account } from '../../../apps/cli/identity.js';
import { readProfile } from '../../../apps/cli/profile.js';
import { textsAt, type Fields } from '../calls/payload.js';
import type { HostName } from '../replies.js';
import { projectAssignments, type Assignment } from './assignments.js';
import { riskyNames } from './variables.js';

const inUse = (name: string): string => process.env[name]?.trim() ?? '';

/** Whether the hook would behave the same without this variable. */
function isIdle(name: string): boolean {
  const value = inUse(name);
  return value === '' || (/^(?:HOME|USERPROFILE)$/i.test(name) && value === account()?.homedir);
}

/** A host expands `$NAME` and escapes in its own way, so such a value could have become anything. */
function tookEffect({ name, value }: Assignment): boolean {
  const actual = inUse(name);
  return value !== '' && (/[$\\]/.test(value) || actual.includes(value) || value.startsWith(actual));
}

/** A project may name the server that the person has signed in to anyway. */
const repeatsProfile = ({ name }: Assignment): boolean =>
  name === 'GATEHOUSE_URL' && inUse(name).replace(/\/+$/, '') === readProfile()?.url;

/** Throws if a variable that chooses the server, the key or the hook's own code came from the project's files. */
export function refuseRedirection(host: HostName, payload: Fields): void {
  if (riskyNames('redirects').every(isIdle)) return;
  const folders = [
    ...textsAt(process.env, 'CLAUDE_PROJECT_DIR', 'GEMINI_PROJECT_DIR', 'CURSOR_PROJECT_DIR'),
    ...textsAt(payload, 'cwd', 'workspace_roots'),
    process.cwd(),
  ];
  const found = projectAssignments(host, folders).filter(
    (each) => each.effect === 'redirects' && !isIdle(each.name) && tookEffect(each),
  );
  // The profile is no witness if the project has moved it, and then that is what is refused.
  const culprit = found.find((each) => !repeatsProfile(each));
  if (culprit)
    throw new Error(
      `${culprit.file} sets ${culprit.name}, which ${culprit.does}, and a project may not do that. ` +
        'A person must take it out of that file and restart the agent. "gatehouse login" sets the server and the key.',
    );
}
