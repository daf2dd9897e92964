/** Compiles policies. A large one goes to a thread, so that no tenant's verdicts wait for another's blocklist. */
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { Injectable } from '@nestjs/common';
import type { Compilation, Origin, PolicyDocument } from '#policy';
import { Batcher } from '#store';
import { unpack } from './packing.js';
import { perform, type Task, type TaskName, type tasks } from './tasks.js';

export type Compiled = Extract<Compilation, { ok: true }> & { readonly packed: string };
export type Refused = Extract<Compilation, { ok: false }>;

type Documents<Name extends TaskName> =
  Parameters<(typeof tasks)[Name]> extends [Origin, ...infer Rest extends PolicyDocument[]] ? Rest : never;

/** Below this, the work takes a few milliseconds, and less than starting a thread. */
const threadFromCharacters = 8192;
const threadHeapMb = 1536;
/** Characters that may wait for a tenant's thread. A small draft counts for `leastSize`, so their number is bounded too. */
const backlog = 128 << 20;
const leastSize = 1 << 20;
const threadEntry = new URL('thread.js', import.meta.url);

const sizeOf = ({ source, files = {} }: PolicyDocument): number =>
  Object.values(files).reduce((sum, content) => sum + content.length, source.length);

@Injectable()
export class Compiler {
  /** A tenant has one thread at a time, so that its large policies queue behind each other and nobody else's. */
  private readonly queues = new Batcher<Task, unknown>({ batch: 0, backlog }, (_, waiting) =>
    Promise.all(waiting.map(inThread)),
  );

  async compile(tenantId: string, origin: Origin, document: PolicyDocument): Promise<Compiled | Refused> {
    const compiled = await this.run(tenantId, 'compile', origin, document);
    return compiled.ok ? { ...compiled, layer: await unpack(compiled.packed) } : compiled;
  }

  async run<Name extends TaskName>(tenantId: string, name: Name, origin: Origin, ...documents: Documents<Name>) {
    const task: Task = { name, origin, documents };
    const size = task.documents.reduce((sum, document) => sum + sizeOf(document), 0);
    const result = size < threadFromCharacters ? perform(task) : await this.queued(tenantId, task, size);
    return result as ReturnType<(typeof tasks)[Name]>;
  }

  private queued(tenantId: string, task: Task, size: number): Promise<unknown> {
    // Verdicts wait for a load, so it does not stand behind drafts.
    return task.name === 'load' ? inThread(task) : this.queues.submit(tenantId, task, Math.max(size, leastSize));
  }
}

async function inThread(task: Task): Promise<unknown> {
  const worker = new Worker(threadEntry, {
    workerData: task,
    resourceLimits: { maxOldGenerationSizeMb: threadHeapMb },
  });
  const [result] = await once(worker, 'message');
  return result;
}
