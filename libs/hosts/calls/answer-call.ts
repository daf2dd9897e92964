/** From a host's payload to the verdict on its tool call. */
import { join } from 'node:path';
import type { Action } from '#contract';
import type { Host } from '../host.js';
import { hosts } from '../hosts.js';
import { decideCall, type CallVerdict, type Connection, type RequestFields } from './decide-call.js';
import { cwdOf, sessionOf, type Fields } from './payload.js';
import { ShellSession } from './shell-session.js';

interface CallOptions extends Connection {
  readonly request: Omit<RequestFields, 'session'>;
  /** Whether the caller's replies include one that asks. */
  readonly hasAsk: boolean;
  /** Where the hook keeps what it must remember between calls. The agent must not be able to change it. */
  readonly stateFolder: string;
}

/** An agent can reach any host's settings, so every moved folder counts, whichever host is calling. */
export function actionsOf({ beforeCall }: Host, payload: Fields): Action[] {
  const movedFolders = hosts.flatMap(({ environment }) => environment.movedFolder?.() ?? []);
  movedFolders.push({ folder: process.env.XDG_CONFIG_HOME, usualName: '.config' });
  return beforeCall.actions(payload, { cwd: cwdOf(payload), movedFolders });
}

/** The call's actions in each folder that the host may be in, and the shell session to update if the call goes ahead. */
async function readCall(host: Host, payload: Fields, { client, signal, stateFolder }: CallOptions) {
  const { shellSession } = host.beforeCall;
  if (!shellSession) return { actions: actionsOf(host, payload) };
  const file = `${encodeURIComponent(sessionOf(payload) ?? 'default').slice(-200)}.json`;
  const shell = new ShellSession(join(stateFolder, 'terminals', file), shellSession.startFolder(payload));
  const actions = shell.folders.flatMap((cwd) => actionsOf(host, { ...payload, cwd }));
  const use = shellSession.useBy(payload);
  const commands = actions.filter((action) => action.kind === 'command');
  if (use) await shell.predict(client, commands, use.hasOwnFolder, signal);
  return { actions, shell };
}

/** Throws if there is no verdict. */
export async function answerCall(host: Host, payload: Fields, options: CallOptions): Promise<CallVerdict> {
  const { request, hasAsk } = options;
  const { actions, shell } = await readCall(host, payload, options);
  const hostCanAsk = hasAsk && !request.unattended && (host.beforeCall.isAttended?.(payload) ?? true);
  const answer = await decideCall({ ...request, session: sessionOf(payload), actions, hostCanAsk }, options);
  if (answer.verdict === 'allow') shell?.commit();
  return answer;
}
