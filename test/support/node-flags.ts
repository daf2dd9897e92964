/** A test's program ends before V8's optimising compilers have paid for themselves. Without them a run takes a fifth less work. */
export const shortLivedFlags = ['--no-opt', '--liftoff-only', '--wasm-lazy-validation', '--min-semi-space-size=16'];
