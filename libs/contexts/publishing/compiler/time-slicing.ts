/** Runs long work on the event loop without keeping verdicts waiting. */
import { setImmediate } from 'node:timers/promises';
import { withEffort } from '#engine';

const turnMs = 4;

/** Throws `TooCostly` if one step takes more than `effort`. */
export async function timeSliced<Result>(steps: Generator<void, Result>, effort = Infinity): Promise<Result> {
  let turnEnds = performance.now() + turnMs;
  for (;;) {
    const step = withEffort(effort, () => steps.next());
    if (step.done) return step.value;
    if (performance.now() < turnEnds) continue;
    await setImmediate();
    turnEnds = performance.now() + turnMs;
  }
}
