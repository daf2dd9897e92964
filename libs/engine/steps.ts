/** Long work is written as a generator that yields between steps, so that a server can answer others meanwhile. */

/** The same work in one go. */
export function runToEnd<Result>(steps: Generator<void, Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
