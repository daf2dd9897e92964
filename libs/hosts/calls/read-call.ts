/** From a host's payload to the actions of its tool call. */
import type { Action } from '#contract';
import type { Host } from '../host.js';
import { hosts } from '../hosts.js';
import type { CallContext } from './path-variants.js';
import { cwdOf, sessionOf, type Fields } from './payload.js';
import { sessionFile } from './session-files.js';
import { ShellSession } from './shell-session.js';

/** An agent can reach any host's settings, so every moved folder counts, whichever host is calling. */
export function contextIn(cwd: string): CallContext {
  const movedFolders = hosts.flatMap(({ environment }) => environment.movedFolder?.() ?? []);
  movedFolders.push({ folder: process.env.XDG_CONFIG_HOME, usualName: '.config' });
  return { cwd, movedFolders };
}

export const actionsOf = ({ beforeCall }: Host, payload: Fields): Action[] =>
  beforeCall.actions(payload, contextIn(cwdOf(payload)));

/** The call's actions in each folder that the host may be in, and its shell session if it has one. */
export function readCall(
  host: Host,
  payload: Fields,
  stateFolder: string,
): { actions: Action[]; shell?: ShellSession } {
  const { shellSession } = host.beforeCall;
  if (!shellSession) return { actions: actionsOf(host, payload) };
  const file = sessionFile(stateFolder, 'terminals', sessionOf(payload) ?? 'default', 'json');
  const shell = new ShellSession(file, shellSession.startFolder(payload));
  return { actions: shell.folders.flatMap((cwd) => actionsOf(host, { ...payload, cwd })), shell };
}
