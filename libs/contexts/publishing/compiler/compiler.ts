/** Compiles policies. A large one goes to a thread, so that no tenant's verdicts wait for another's blocklist. */
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { Refusal } from '#contract';
import { efforts, TooCostly, within } from '#engine';
import {
  idleReasonSteps,
  rehearsalSteps,
  type Compilation,
  type CompiledLayer,
  type IdleReasons,
  type Origin,
  type PolicyDocument,
  type Standing,
} from '#policy';
import { Batcher, TenantLimit } from '#platform';
import { packStanding, unpack } from './packing.js';
import { perform, type Findings, type Task, type TaskName, type tasks } from './tasks.js';
import { timeSliced } from './time-slicing.js';

export type Compiled = Extract<Compilation, { ok: true }> & { readonly packed: string };
export type Refused = Extract<Compilation, { ok: false }>;

type DocumentTask = Exclude<TaskName, 'rehearse' | 'idleReasons'>;
type Documents<Name extends DocumentTask> =
  Parameters<(typeof tasks)[Name]> extends [Origin, ...infer Rest extends PolicyDocument[]] ? Rest : never;

/** Below this, the work usually takes a few milliseconds, and less than starting a thread. */
const threadFromCharacters = 8192;
/** Each entry of an allowlist is evaluated, which takes up to a millisecond. */
const threadFromEntries = 100;
const threadHeapMb = 1536;
/** For drafts, and as many again for loads. */
const maxThreads = 2;
/** Characters that may wait for a tenant's thread. A small draft counts for `leastSize`, so their number is bounded too. */
const backlog = 128 << 20;
const leastSize = 1 << 20;
const threadEntry = new URL('thread.js', import.meta.url);

const sizeOf = ({ source, files = {} }: PolicyDocument): number =>
  Object.values(files).reduce((sum, content) => sum + content.length, source.length);

type SomeLayers = readonly (CompiledLayer | undefined)[];

/** On the event loop, where the layers already are. Undefined if their allowlists are long, or a step is too much for a turn. */
async function ifLight<Result>(layers: SomeLayers, steps: Generator<void, Result>): Promise<Result | undefined> {
  const entries = layers.reduce((sum, layer) => sum + (layer?.written.command_allowlist?.length ?? 0), 0);
  if (entries >= threadFromEntries) return undefined;
  try {
    return await timeSliced(steps, efforts.turn);
  } catch (error) {
    if (error instanceof TooCostly) return undefined;
    throw error;
  }
}

@Injectable()
export class Compiler {
  /** A tenant takes one thread of each kind at a time, so that it always leaves one to the others. */
  private readonly drafts = new Batcher<Task, unknown>({ batch: 0, backlog }, (_, waiting) =>
    Promise.all(waiting.map((task) => this.threads.drafts(inThread, task))),
  );
  private readonly loads = new TenantLimit(1, Infinity);
  private readonly threads = { drafts: pLimit(maxThreads), loads: pLimit(maxThreads) };

  async compile(tenantId: string, origin: Origin, document: PolicyDocument): Promise<Compiled | Refused> {
    const compiled = await this.run(tenantId, 'compile', origin, document);
    return compiled.ok ? { ...compiled, layer: await unpack(compiled.packed) } : compiled;
  }

  async rehearse(tenantId: string, compiled: Compiled, standing: Standing): Promise<Findings> {
    const layers = [compiled.layer, ...standing.fleets.values()];
    const found = await ifLight(layers, rehearsalSteps(compiled, standing));
    if (found) return found;
    const { packed, warnings } = compiled;
    const task = { name: 'rehearse', args: [packed, warnings, await timeSliced(packStanding(standing))] } as const;
    return (await this.queued(tenantId, task, packed.length)) as Findings;
  }

  /** Of the organisation's layer and a fleet's. Their blocklists do not bear on it, and are not sent to the thread. */
  async idleReasons(tenantId: string, layers: SomeLayers): Promise<IdleReasons> {
    const args = layers.map((layer) => layer && { ...layer, blocklists: [] });
    const found = await ifLight(layers, idleReasonSteps(...args));
    return found ?? ((await this.queued(tenantId, { name: 'idleReasons', args }, leastSize)) as IdleReasons);
  }

  async run<Name extends DocumentTask>(tenantId: string, name: Name, origin: Origin, ...documents: Documents<Name>) {
    const task = { name, args: [origin, ...documents] };
    const size = (documents as PolicyDocument[]).reduce((sum, document) => sum + sizeOf(document), 0);
    const result =
      (size < threadFromCharacters && within(efforts.turn, () => perform(task))) ||
      (await this.queued(tenantId, task, size));
    return result as ReturnType<(typeof tasks)[Name]>;
  }

  private queued(tenantId: string, task: Task, size: number): Promise<unknown> {
    // Verdicts wait for a load, so it does not stand behind drafts.
    return task.name === 'load'
      ? this.loads.run(tenantId, () => this.threads.loads(inThread, task))
      : this.drafts.submit(tenantId, task, Math.max(size, leastSize));
  }
}

async function inThread(task: Task): Promise<unknown> {
  const worker = new Worker(threadEntry, {
    workerData: task,
    resourceLimits: { maxOldGenerationSizeMb: threadHeapMb },
  });
  const [result] = await once(worker, 'message');
  // Its memory is free only once it has ended, and the next thread should not start before that.
  await worker.terminate();
  if (result !== undefined) return result;
  throw new Refusal(
    'unprocessable',
    "Running the policy's tests would take too long, and nothing has changed. Shorten the tests or the lists of patterns.",
  );
}
