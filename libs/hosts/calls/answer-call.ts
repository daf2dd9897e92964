/** From a host's payload to the verdict on its tool call. */
import type { Action } from '#contract';
import { Gathering } from '../gather/gathering.js';
import { forAnyServer } from '../gather/older-server.js';
import type { Host } from '../host.js';
import { hosts } from '../hosts.js';
import { callKeyOf, detailsOf } from './call-details.js';
import { decideCall, distinct, type CallVerdict, type Connection, type RequestFields } from './decide-call.js';
import { cwdOf, sessionOf, textsAt, type Fields } from './payload.js';
import { sessionFile } from './session-files.js';
import { ShellSession } from './shell-session.js';

interface CallOptions extends Connection {
  readonly request: Omit<RequestFields, 'session'>;
  /** Whether the caller's replies include one that asks. */
  readonly hasAsk: boolean;
  /** Where the hook keeps what it must remember between calls. The agent must not be able to change it. */
  readonly stateFolder: string;
  /** When the host called. */
  readonly at: number;
  readonly sendsFiles?: boolean;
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
  const file = sessionFile(stateFolder, 'terminals', sessionOf(payload) ?? 'default', 'json');
  const shell = new ShellSession(file, shellSession.startFolder(payload));
  const actions = shell.folders.flatMap((cwd) => actionsOf(host, { ...payload, cwd }));
  const use = shellSession.useBy(payload);
  const commands = actions.filter((action) => action.kind === 'command');
  if (use) await shell.predict(client, commands, use.hasOwnFolder, signal);
  return { actions, shell };
}

function gatheringFor({ environment }: Host, payload: Fields, { stateFolder, at, sendsFiles }: CallOptions): Gathering {
  const named = textsAt(payload, 'workspace_roots');
  const roots = [...named, ...textsAt(process.env, ...[environment.projectVariable ?? []].flat())];
  const cwd = textsAt(payload, 'cwd')[0] ?? named[0] ?? process.cwd();
  const call = callKeyOf(payload);
  return new Gathering({ cwd, roots, session: sessionOf(payload), stateFolder, call, at, sendsFiles });
}

/** Throws if there is no verdict. */
export async function answerCall(host: Host, payload: Fields, options: CallOptions): Promise<CallVerdict> {
  const { request, hasAsk } = options;
  const { actions, shell } = await readCall(host, payload, options);
  const hostCanAsk = hasAsk && !request.unattended && (host.beforeCall.isAttended?.(payload) ?? true);
  const gathering = gatheringFor(host, payload, options);
  const requests = await gathering.requestsFor(distinct(actions));
  const details = detailsOf(payload, actions[0]?.kind === 'command');
  const answer = await decideCall(
    { ...request, ...details, session: sessionOf(payload), requests, hostCanAsk },
    { ...options, client: forAnyServer(options.client) },
  );
  if (answer.verdict !== 'deny') await gathering.start();
  if (answer.verdict === 'allow') shell?.commit();
  return answer;
}
