/** The entry of every thread in a `ThreadPool`. */
import { constants, setPriority } from 'node:os';
import type { Refusal } from '#contract';

/** An error loses its class on the way between threads, so a refusal is sent as its parts. */
export type Reply<Result> =
  { readonly result: Result } | { readonly refusal: Pick<Refusal, 'kind' | 'message' | 'members'> };

// On Linux a priority belongs to one thread; elsewhere this would slow the whole process.
if (process.platform === 'linux') setPriority(constants.priority.PRIORITY_BELOW_NORMAL);

export default async function reply({ module, task }: { module: string; task: unknown }): Promise<Reply<unknown>> {
  const { perform }: { perform: (task: unknown) => unknown } = await import(module);
  try {
    return { result: perform(task) };
  } catch (error) {
    // Loading the API's schemas takes a tenth of a second, which a thread that only compiles need not spend.
    const contract = await import('#contract');
    if (!(error instanceof contract.Refusal)) throw error;
    const { kind, message, members } = error;
    return { refusal: { kind, message, members } };
  }
}
