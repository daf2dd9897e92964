/** Pairs the terminal calls in Hermes' messages with their results, which are the only trace that an approval leaves. */
import { z } from 'zod';
import type { Prompt } from '../mining/prompt.js';

export interface Message {
  readonly session_id?: unknown;
  readonly role?: unknown;
  readonly content?: unknown;
  readonly tool_call_id?: unknown;
  readonly tool_calls?: unknown;
  readonly timestamp?: unknown;
}

export interface TerminalCall extends Pick<Prompt, 'at' | 'answer'> {
  readonly command: string;
}

interface Waiting extends Omit<TerminalCall, 'answer'> {
  readonly id: unknown;
  readonly session: unknown;
}

/** A result follows its call closely, so a call that is this far back never had one. */
const maxWaiting = 1000;

const DENIED_BY_PERSON =
  /BLOCKED: (?:User denied|(?:Action|Command) denied by (?:the )?user)|Gatehouse blocked this action\..* said no[.:]/;
/** Wider than Hermes' own list, which takes the refusals of a deny rule and of smart approval for approvals. */
const REFUSED = /BLOCKED(?::| by | \()|The user has NOT consented|Asking the user for approval|approval_required/;

/** Searched for, not parsed: Hermes appends hints to a result and cuts a long one. In the output, quotes are escaped. */
const EXITED = /"exit_code":\s*(?!-1\b)-?\d/;
const NOT_RUN = /"status":\s*"(?:blocked|pending|disabled)/;

function answerIn(result: string): Prompt['answer'] {
  if (DENIED_BY_PERSON.test(result)) return 'denied';
  return EXITED.test(result) && !NOT_RUN.test(result) && !REFUSED.test(result) ? 'approved' : 'none';
}

function parsed(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return undefined;
  }
}

const Call = z.object({
  id: z.unknown().optional(),
  function: z.object({
    name: z.literal('terminal'),
    arguments: z.preprocess(parsed, z.object({ command: z.string() })),
  }),
});

/** A model writes these, so any part may be malformed. Such a call ran nothing. */
function callsIn({ tool_calls, session_id: session, timestamp }: Message): Waiting[] {
  const calls = parsed(tool_calls);
  const at = new Date(Number(timestamp) * 1000).getTime() || 0;
  return (Array.isArray(calls) ? calls : []).flatMap((call) => {
    const { data } = Call.safeParse(call);
    return data ? { id: data.id, session, at, command: data.function.arguments.command } : [];
  });
}

/** A call counts as approved only if its result shows that it ran. */
export function* terminalCalls(messages: Iterable<Message>): Generator<TerminalCall> {
  const waiting: Waiting[] = [];
  const settle = (calls: Waiting[], result = '') =>
    calls.map(({ command, at }) => ({ command, at, answer: answerIn(result) }));

  for (const message of messages) {
    if (message.role === 'assistant') {
      for (const call of callsIn(message)) waiting.push(call);
      yield* settle(waiting.splice(0, waiting.length - maxWaiting));
      continue;
    }
    // Some providers number their calls from 0 in every session.
    const isAnswered = ({ id }: Waiting) => id === message.tool_call_id;
    const own = waiting.findLastIndex((call) => isAnswered(call) && call.session === message.session_id);
    const index = own >= 0 ? own : waiting.findLastIndex(isAnswered);
    if (index >= 0) yield* settle(waiting.splice(index, 1), typeof message.content === 'string' ? message.content : '');
  }
  yield* settle(waiting);
}
