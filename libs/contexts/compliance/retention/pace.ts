/** Paces an erasure. Each turn holds the log's lock, and so the tenant's decisions. */

export interface Turn {
  /** Milliseconds to leave the lock alone beforehand. */
  readonly pause: number;
  readonly events: number;
}

const turnMs = 40;
/** The lock is then free for two thirds of the time, so most decisions never meet it. */
const pausePerMs = 2;
/** A turn has a fixed cost, which on a slow database is all of `turnMs`. */
const events = { least: 50, most: 1000 };

export const firstTurn: Turn = { pause: 0, events: events.least };

/** It grows by steps, because a turn that was quick may only have found little to erase. */
export function nextTurn(last: Turn, tookMs: number): Turn {
  const fitting = Math.round(last.events * Math.min(turnMs / tookMs, 2));
  return { pause: tookMs * pausePerMs, events: Math.min(Math.max(fitting, events.least), events.most) };
}
