/**
 * Counts the engine's work, so that a server can give up on its event loop and begin again in a thread. A unit is about
 * a quarter of a microsecond. The engine never waits, so one count serves all of it without being passed around.
 */

/** Not a limit of the engine's: the caller allowed less work than the task takes, and gets no result. */
export class TooCostly extends Error {}

export const efforts = {
  /** A few milliseconds: what a request may take on the event loop. */
  brief: 12_000,
  /** Tens of milliseconds: one step of rare work on the event loop, such as a publication. */
  turn: 100_000,
  /** A few seconds, which is enough to read the longest command. */
  long: 10_000_000,
  /** About a minute. */
  utmost: 240_000_000,
} as const;

const meter = { spent: 0, allowed: Infinity };

export function spend(units: number): void {
  meter.spent += units;
  if (meter.spent > meter.allowed) throw new TooCostly();
}

/** Runs `work`, which throws `TooCostly` once it has spent more than `effort`, or than an outer call has left. */
export function withEffort<Result>(effort: number, work: () => Result): Result {
  const outer = meter.allowed;
  if (outer === Infinity) meter.spent = 0;
  meter.allowed = Math.min(outer, meter.spent + effort);
  try {
    return work();
  } finally {
    meter.allowed = outer;
  }
}

/** As `withEffort`, but undefined if the work is too costly. */
export function within<Result>(effort: number, work: () => Result): Result | undefined {
  try {
    return withEffort(effort, work);
  } catch (error) {
    if (error instanceof TooCostly) return undefined;
    throw error;
  }
}
