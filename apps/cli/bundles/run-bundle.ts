/** Runs a bundle, from the bytecode that the build left beside it if this Node can use that. */
import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';

/** V8 refuses bytecode of another version by itself, but not that of another platform. */
export const bytecodePath = (bundle: string): string => `${bundle}.${process.platform}-${process.arch}.bytecode`;

function bytecodeOf(bundle: string): Buffer | undefined {
  try {
    return readFileSync(bytecodePath(bundle));
  } catch {
    return undefined;
  }
}

/** A bundle is one function of `require`, in ASCII. */
export function runBundle(bundle: string, require: NodeJS.Require): Script {
  const script = new Script(readFileSync(bundle, 'latin1'), {
    filename: bundle,
    cachedData: bytecodeOf(bundle),
  });
  script.runInThisContext()(require);
  return script;
}
