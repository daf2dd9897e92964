/** The entry of every thread in a `ThreadPool`. */
import { constants, setPriority } from 'node:os';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { Refusal } from '#contract';

/** An error loses its class on the way between threads, so a refusal is sent as its parts. */
export type Reply<Result> =
  { readonly result: Result } | { readonly refusal: Pick<Refusal, 'kind' | 'message' | 'members'> };

// On Linux a priority belongs to one thread; elsewhere this would slow the whole process.
if (process.platform === 'linux') setPriority(constants.priority.PRIORITY_BELOW_NORMAL);

/** Bytes by which the heap may have grown when a task ends. */
const maxGrowth = 32 << 20;
const heapUsed = () => getHeapStatistics().used_heap_size;
let live = heapUsed();
let gc: (() => void) | undefined;

/** V8 would build the next large task's data beside the last one's garbage. */
function collectIfGrown(): void {
  if (heapUsed() - live < maxGrowth) return;
  if (!gc) setFlagsFromString('--expose-gc');
  (gc ??= runInNewContext('gc'))();
  live = heapUsed();
}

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
  } finally {
    setImmediate(collectIfGrown);
  }
}
