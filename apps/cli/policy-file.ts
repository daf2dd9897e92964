/** Reads a policy file, with the files that it names. */
import { readFile } from 'node:fs/promises';
import { compileLayer, decodeText, effectivePolicy, formatProblem, type EffectivePolicy } from '#policy';

/** The file as an organisation's policy. Throws with every fault in it. */
export async function loadPolicyFile(path: string): Promise<EffectivePolicy> {
  const compiled = compileLayer({ source: decodeText(await readFile(path)) }, 'org');
  if (!compiled.ok) throw new Error(compiled.errors.map((problem) => formatProblem(problem, path)).join('\n'));
  return effectivePolicy(compiled.layer);
}
