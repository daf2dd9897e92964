/** The entry of the thread that takes the costly requests. */
import { constants, setPriority } from 'node:os';
import { parentPort } from 'node:worker_threads';
import { preparePolicy, type Policy, type PolicySpec } from '#engine';
import { tasks, type Input, type TaskName } from './tasks.js';

export interface Errand<Name extends TaskName = TaskName> {
  readonly name: Name;
  readonly input: Input<Name>;
  readonly policyId: number;
  /** Sent the first time only, with the blocklists' rules apart as lines: one long string is far quicker to copy. */
  readonly policy?: { readonly spec: PolicySpec; readonly rules: readonly string[] };
  readonly keep: readonly number[];
}

const policies = new Map<number, Policy>();

function perform<Name extends TaskName>({ name, input, policyId, policy: sent, keep }: Errand<Name>) {
  for (const id of policies.keys()) if (!keep.includes(id)) policies.delete(id);
  if (sent) {
    const { guards } = sent.spec;
    const blocklists = guards.blocklists.map((list, index) => ({
      ...list,
      rules: sent.rules[index]?.split('\n').filter(Boolean) ?? [],
    }));
    policies.set(policyId, preparePolicy({ ...sent.spec, guards: { ...guards, blocklists } }));
  }
  const policy = policies.get(policyId);
  if (!policy) throw new Error('The thread was not sent this policy.');
  const started = performance.now();
  return { output: tasks[name](policy, input), took: performance.now() - started };
}

// On Linux a priority belongs to one thread; elsewhere this would slow the whole process.
if (process.platform === 'linux') setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
parentPort?.on('message', (errand: Errand) => parentPort?.postMessage(perform(errand)));
