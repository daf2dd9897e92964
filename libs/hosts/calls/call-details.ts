/** What a host says about a tool call, beside the tool and its arguments. */
import { actionText, derivedCallPrefix, type Action, type DecisionRequest } from '#contract';
import { argumentsOf, textOf, textsAt, valueAt, type Fields } from './payload.js';
import { folderNames } from './tools.js';

/** To the contract's limits. The cut may part a surrogate pair. */
const cut = (text: string | undefined, most: number): string | undefined => text?.slice(0, most).toWellFormed();

const inputOf = (payload: Fields): unknown => payload.tool_input ?? payload.toolArgs;

const hostsIdOf = (payload: Fields): string | undefined =>
  cut(textOf(payload.tool_use_id) ?? textOf(valueAt(payload, 'extra', 'tool_call_id')), 256);

/** FNV-1a, since loading `crypto` would slow every hook. The server compares the actions too, so nothing rests on it. */
function checksum(text: string): string {
  let sum = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return `${text.length}-${(sum >>> 0).toString(36)}`;
}

/** The host's id of the call. Without one, the call is known by what it does, and in which folder it says to. */
export function callIdOf(payload: Fields, actions: readonly Action[]): string {
  const given = hostsIdOf(payload);
  if (given) return given;
  const texts = actions.map((action) => actionText(action) + (action.kind === 'file' ? (action.content ?? '') : ''));
  const folders = actions.length > 0 ? textsAt(argumentsOf(inputOf(payload)), ...folderNames) : [];
  return derivedCallPrefix + checksum([...new Set([...texts, ...folders])].sort().join('\n'));
}

/** Only a shell tool's `description` is the agent's reason. Another tool's may be an issue's text. */
export function detailsOf(
  payload: Fields,
  actions: readonly Action[],
): Pick<DecisionRequest, 'call_id' | 'justification'> {
  const runsCommand = actions[0]?.kind === 'command';
  const described = runsCommand ? textsAt(argumentsOf(inputOf(payload)), 'justification', 'description')[0] : undefined;
  return { call_id: callIdOf(payload, actions), justification: cut(described ?? textOf(payload.agent_message), 4096) };
}

/** For the journal. Without an id it is a short checksum, since the command itself may hold a secret. */
export function callKeyOf(payload: Fields): string {
  const id = hostsIdOf(payload);
  if (id) return id;
  const input = inputOf(payload) ?? payload.command ?? '';
  const text = typeof input === 'string' ? input : JSON.stringify(input);
  let sum = 0;
  for (let at = 0; at < Math.min(text.length, 4096); at++) sum = (sum * 31 + text.charCodeAt(at)) % 65_521;
  return `${text.length}:${sum}`;
}

/** Milliseconds, from the payload after a call. */
export const durationOf = (payload: Fields): number | undefined =>
  [payload.duration_ms, payload.duration, valueAt(payload, 'extra', 'duration_ms')].find(
    (value) => typeof value === 'number',
  );
