/** Shares a compiled pattern among all the policies that hold its text, such as an organisation's and its fleets'. */

/** `compile` with a memory, which keeps each result for as long as something else holds it. */
export function compiledOnce<T extends object>(compile: (text: string) => T): (text: string) => T {
  const known = new Map<string, WeakRef<T>>();
  const unused = new FinalizationRegistry<string>((text) => {
    if (!known.get(text)?.deref()) known.delete(text);
  });
  return (text) => {
    let compiled = known.get(text)?.deref();
    if (!compiled) {
      compiled = compile(text);
      known.set(text, new WeakRef(compiled));
      unused.register(compiled, text);
    }
    return compiled;
  };
}
