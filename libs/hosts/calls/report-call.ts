/** From what a host sends after a tool call to the report on it. */
import type { Action, OutcomeReport } from '#contract';
import { orNothing } from '../gather/disk.js';
import type { Host } from '../host.js';
import { callIdOf } from './call-details.js';
import { distinct } from './decide-call.js';
import { sessionOf, type Fields } from './payload.js';
import { readCall } from './read-call.js';

/** Without what the host may have changed since it judged: the folder that it is in, and what it adds to its own tools. */
export function comparable({ name, amendsOwnTools }: Host, action: Action): Action {
  if (action.kind === 'file') return { ...action, cwd: undefined, real_path: undefined, replaces: undefined };
  if (action.kind === 'command') return { ...action, cwd: undefined };
  return action.kind === 'tool' && action.server === name && amendsOwnTools
    ? { ...action, arguments: undefined }
    : action;
}

export const isAfterCall = ({ settings }: Host, { hook_event_name: event }: Fields): boolean =>
  settings.events.afterCall.some((name) => name === event);

/** A call that cannot be read was refused without a decision, so it is reported without its actions. */
export function reportOn(host: Host, payload: Fields, stateFolder: string): OutcomeReport | undefined {
  const ending = host.ending(payload);
  const actions = orNothing(() =>
    distinct(readCall(host, payload, stateFolder).actions.map((action) => comparable(host, action))),
  );
  const namesTool = 'tool_name' in payload || 'toolName' in payload;
  if (!ending || !namesTool) return undefined;
  return { ...ending, call_id: callIdOf(payload, actions ?? []), session: sessionOf(payload), actions };
}
