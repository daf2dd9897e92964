/** What the miner reads: a command that the policy stopped, and what became of it. */
import type { Question } from '#approvals';
import type { DecisionRequest } from '#contract';
import { decide, type Agent, type Outcome, type Policy } from '#engine';

export interface Prompt {
  readonly seq: number;
  /** Milliseconds since 1970. */
  readonly at: number;
  /** Null in a history that has no fleets. */
  readonly fleet: string | null;
  /** The fleet's policy as it is now, so that nothing is suggested which it already allows. */
  readonly policy: Policy;
  readonly request: Pick<DecisionRequest, 'action' | 'env_type' | 'context'>;
  /** Who asked, for the conditions of rules. Absent in a history that has no keys. */
  readonly agent?: Agent;
  /** `none` unless a person answered. */
  readonly answer: 'approved' | 'denied' | 'none';
  readonly approver?: string;
  /** What the person was shown, where that was recorded. It was worked out before masking, as a replay cannot be. */
  readonly questions?: readonly Pick<Question, 'rule' | 'invocation'>[];
}

export const dayLength = 86_400_000;

/** Days since 1970, in UTC. */
export const dayOf = (at: number): number => Math.floor(at / dayLength);

/** All that a replay depends on beside the policy, so it is also what a result is remembered by. */
function inputsOf({ policy, fleet, agent, at, request: { action, env_type, context } }: Prompt) {
  const request = { action, env_type, context, fleet: fleet ?? undefined, exhaustive: true };
  return [request, { agent, now: policy.readsClock ? at : undefined }] as const;
}

/** With somebody there to answer, and with no grant or yolo: what is left is what only an entry could clear. */
export const replay = (prompt: Prompt, under = prompt.policy): Outcome => decide(under, ...inputsOf(prompt));

const maxMemoized = 4000;
const maxKeyLength = 1000;

/** A fleet repeats itself, so most prompts need not be judged again. */
export function memoized<Result extends object>(work: (prompt: Prompt) => Result): (prompt: Prompt) => Result {
  const known = new Map<string, Result>();
  return (prompt) => {
    const key = JSON.stringify(inputsOf(prompt));
    if (key.length > maxKeyLength) return work(prompt);
    const result = known.get(key) ?? work(prompt);
    if (known.size === maxMemoized) known.clear();
    known.set(key, result);
    return result;
  };
}
