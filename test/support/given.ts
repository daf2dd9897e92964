/** Given, when, then, for a decider. */
import type { Actor } from '#contract';
import type { Decider, NewEvent } from '#platform';

export const start = new Date('2026-01-01T00:00:00.000Z');
export const after = (seconds: number) => new Date(start.getTime() + seconds * 1000);
export const actor = (id: string, type: Actor['type'] = 'person'): Actor => ({
  type,
  id,
  key_id: `key-of-${id}`,
  via: 'api',
});

/** The events happen at `start`, by the agent `ci`, unless they say otherwise. */
export function given<State, Command>(decider: Decider<State, Command>, ...events: (NewEvent & { at?: string })[]) {
  const recorded = events.map((event, index) => ({
    seq: index + 1,
    at: start.toISOString(),
    actor: actor('ci', 'agent'),
    ...event,
  }));
  return {
    when: (command: Command) =>
      decider.decide(
        command,
        recorded.reduce((state, event) => decider.evolve(state, event), decider.initialState()),
      ),
  };
}
