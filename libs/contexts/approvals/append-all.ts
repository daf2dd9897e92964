/** Appends any number of events in one commit, in statements of a bounded size. */
import type { Actor } from '#contract';
import type { LogTransaction, NewEvent } from '#platform';

const perStatement = 100;

export async function appendAll(tx: LogTransaction, actor: Actor, events: readonly NewEvent[]): Promise<void> {
  for (let from = 0; from < events.length; from += perStatement)
    await tx.append(actor, ...events.slice(from, from + perStatement));
}
