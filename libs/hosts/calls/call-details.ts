/** What a host says about a tool call, beside the tool and its arguments. */
import type { DecisionRequest } from '#contract';
import { argumentsOf, textOf, textsAt, valueAt, type Fields } from './payload.js';

/** To the contract's limits. The cut may part a surrogate pair. */
const cut = (text: string | undefined, most: number): string | undefined => text?.slice(0, most).toWellFormed();

const inputOf = (payload: Fields): unknown => payload.tool_input ?? payload.toolArgs;

const callIdOf = (payload: Fields): string | undefined =>
  cut(textOf(payload.tool_use_id) ?? textOf(valueAt(payload, 'extra', 'tool_call_id')), 256);

/** Only a shell tool's `description` is the agent's reason. Another tool's may be an issue's text. */
export function detailsOf(payload: Fields, runsCommand: boolean): Pick<DecisionRequest, 'call_id' | 'justification'> {
  const described = runsCommand ? textsAt(argumentsOf(inputOf(payload)), 'justification', 'description')[0] : undefined;
  return { call_id: callIdOf(payload), justification: cut(described ?? textOf(payload.agent_message), 4096) };
}

/** The same before a call and after it. Without an id it is a checksum, since the command itself may hold a secret. */
export function callKeyOf(payload: Fields): string {
  const id = callIdOf(payload);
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
