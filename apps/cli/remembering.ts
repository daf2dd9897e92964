/** Dry runs that remember across the requests of a session, as the server does across its live decisions. */
import { LRUCache } from 'lru-cache';
import { MAX_SUPPOSED_NOTES, type Note } from '#contract';
import { remember } from '#engine';
import type { PolicySource } from './policy-source.js';

const mostSessions = 10_000;

/** An action that was allowed counts as having run. One that asks leaves nothing, since nobody answers it. */
export function remembering(evaluate: PolicySource['evaluate']): PolicySource['evaluate'] {
  const memories = new LRUCache<string, Note[]>({ max: mostSessions });
  return async (request) => {
    const { session } = request;
    if (session === undefined || request.memory) return evaluate(request);
    const memory = memories.get(session) ?? [];
    const { notes = [], ...evaluation } = await evaluate({ ...request, memory });
    if (evaluation.verdict !== 'ask' && notes.length > 0)
      memories.set(session, remember(memory, notes, MAX_SUPPOSED_NOTES));
    return evaluation;
  };
}
