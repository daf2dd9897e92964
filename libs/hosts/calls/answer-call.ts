/** From a host's payload to the verdict on its tool call. */
import { Gathering } from '../gather/gathering.js';
import { forAnyServer } from '../gather/older-server.js';
import type { Host } from '../host.js';
import { callKeyOf, detailsOf } from './call-details.js';
import { decideCall, distinct, type CallVerdict, type Connection, type RequestFields } from './decide-call.js';
import { sessionOf, textsAt, type Fields } from './payload.js';
import { readCall } from './read-call.js';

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

function gatheringFor({ environment }: Host, payload: Fields, { stateFolder, at, sendsFiles }: CallOptions): Gathering {
  const named = textsAt(payload, 'workspace_roots');
  const roots = [...named, ...textsAt(process.env, ...[environment.projectVariable ?? []].flat())];
  const cwd = textsAt(payload, 'cwd')[0] ?? named[0] ?? process.cwd();
  const call = callKeyOf(payload);
  return new Gathering({ cwd, roots, session: sessionOf(payload), stateFolder, call, at, sendsFiles });
}

/** Throws if there is no verdict. */
export async function answerCall(host: Host, payload: Fields, options: CallOptions): Promise<CallVerdict> {
  const { client, signal, request, hasAsk, stateFolder } = options;
  const { actions, shell } = readCall(host, payload, stateFolder);
  const use = host.beforeCall.shellSession?.useBy(payload);
  const commands = actions.filter((action) => action.kind === 'command');
  if (use) await shell?.predict(client, commands, use.hasOwnFolder, signal);
  const hostCanAsk = hasAsk && !request.unattended && (host.beforeCall.isAttended?.(payload) ?? true);
  const gathering = gatheringFor(host, payload, options);
  const requests = await gathering.requestsFor(distinct(actions));
  const details = detailsOf(payload, actions);
  const answer = await decideCall(
    { ...request, ...details, session: sessionOf(payload), requests, hostCanAsk },
    { ...options, client: forAnyServer(client) },
  );
  if (answer.verdict !== 'deny') await gathering.start();
  if (answer.verdict === 'allow') shell?.commit();
  return answer;
}
