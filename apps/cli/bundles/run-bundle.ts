/** Runs a bundle, from the bytecode that the build left beside it if this Node can use that. */
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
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

/** By path, for the build to save their bytecode. */
export const scriptsRun = new Map<string, Script>();

/** A bundle is one function, in ASCII, which is given a way to run the bundles beside it. Returns its exports. */
export function runBundle(bundle: string, require: NodeJS.Require): unknown {
  const script = new Script(readFileSync(bundle, 'latin1'), {
    filename: bundle,
    cachedData: bytecodeOf(bundle),
  });
  scriptsRun.set(bundle, script);
  const module = { exports: {} };
  script.runInThisContext()(require, module, (name: string) => runBundle(join(dirname(bundle), name), require));
  return module.exports;
}
