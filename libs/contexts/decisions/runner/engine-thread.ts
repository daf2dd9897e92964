/** Runs the engine in one thread, which keeps the policies that it has been sent. */
import type { PolicySpec } from '#engine';
import { ThreadPool } from '#platform';
import { PolicySender } from './policy-transfer.js';
import type { Input, Output, TaskName, Timed } from './tasks.js';
import type { ThreadTask } from './thread-task.js';

export class EngineThread {
  private readonly pool = new ThreadPool<ThreadTask>({
    module: new URL('thread-task.js', import.meta.url),
    threads: 1,
    resourceLimits: { maxOldGenerationSizeMb: 1024, maxYoungGenerationSizeMb: 12, stackSizeMb: 4 },
    idleTimeout: 30_000,
    backlog: { characters: 32 << 20, tasks: 1024 },
  });
  private policies = new PolicySender();

  constructor(private readonly effort: number) {}

  /** Undefined if the task takes more than this thread's effort. */
  run<Name extends TaskName>(tenantId: string, spec: PolicySpec, name: Name, input: Input<Name>, size: number) {
    return this.pool.run<Timed<Output<Name>> | undefined>(tenantId, size, (isColdStart) => {
      if (isColdStart) this.policies = new PolicySender();
      return { policy: this.policies.send(spec), name, input, effort: this.effort };
    });
  }

  close(): Promise<void> {
    return this.pool.close();
  }
}
