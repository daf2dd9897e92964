/** A test's program ends before V8's optimising compilers have paid for themselves. Without them a run takes a fifth less work. */
export const shortLivedFlags = ['--no-opt', '--wasm-tiering-budget=100000000', '--min-semi-space-size=16'];
