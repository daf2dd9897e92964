/** Time limits and pauses that a caller's signal can cut short. */

const longestTimer = 2 ** 31 - 1;

/** Why a signal aborted, when that was a time limit and not its caller's wish. */
export class TimedOut extends Error {
  constructor() {
    super('it did not answer in time');
  }
}

/** Runs `work` with a signal that aborts after `milliseconds`, or with `outer`. No timer outlives it. */
export async function withTimeout<Result>(
  milliseconds: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const follow = () => controller.abort(outer?.reason);
  const timer = setTimeout(() => controller.abort(new TimedOut()), Math.min(milliseconds, longestTimer));
  if (outer?.aborted) follow();
  outer?.addEventListener('abort', follow);
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener('abort', follow);
  }
}

/** Resolves, never rejects, when the signal aborts. */
export const aborted = (signal: AbortSignal): Promise<void> =>
  new Promise((resolve) =>
    signal.aborted ? resolve() : signal.addEventListener('abort', () => resolve(), { once: true }),
  );

/** Ends early if the signal aborts. */
export const pause = (milliseconds: number, signal?: AbortSignal): Promise<void> =>
  withTimeout(milliseconds, signal, aborted);
