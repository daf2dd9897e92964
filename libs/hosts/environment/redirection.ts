/** Keeps a project from choosing who judges its agent. */
import { account } from '#files';
import { textsAt, type Fields } from '../calls/payload.js';
import type { Host } from '../host.js';
import { hosts } from '../hosts.js';
import { projectAssignments, type Assignment } from './assignments.js';
import { riskyNames } from './variables.js';

const inUse = (name: string): string => process.env[name]?.trim() ?? '';

/** Whether the hook would behave the same without this variable. */
function hasNoEffect(name: string): boolean {
  const value = inUse(name);
  return value === '' || (/^(?:HOME|USERPROFILE)$/i.test(name) && value === account()?.homedir);
}

/** A host expands `$NAME` and escapes in its own way, so such a value could have become anything. */
function tookEffect({ name, value }: Assignment): boolean {
  const actual = inUse(name);
  return value !== '' && (/[$\\]/.test(value) || actual.includes(value) || value.startsWith(actual));
}

/**
 * Throws if a variable that chooses the server, the key or the hook's own code came from the project's files. A project
 * may name `ownUrl`, the server that the person has signed in to anyway.
 */
export function refuseRedirection(host: Host, payload: Fields, ownUrl: () => string | undefined): void {
  if (riskyNames('redirects').every(hasNoEffect)) return;
  const folders = [
    ...textsAt(process.env, ...hosts.flatMap(({ environment }) => environment.projectVariable ?? [])),
    ...textsAt(payload, 'cwd', 'workspace_roots'),
    process.cwd(),
  ];
  const found = projectAssignments(host, folders).filter(
    (each) => each.effect === 'redirects' && !hasNoEffect(each.name) && tookEffect(each),
  );
  // If the project has also moved the file that `ownUrl` reads, that variable is the one refused.
  const culprit = found.find(({ name }) => name !== 'GATEHOUSE_URL' || inUse(name).replace(/\/+$/, '') !== ownUrl());
  if (culprit)
    throw new Error(
      `${culprit.file} sets ${culprit.name}, which ${culprit.does}, and a project may not do that. ` +
        'A person must take it out of that file and restart the agent. "gatehouse login" sets the server and the key.',
    );
}
