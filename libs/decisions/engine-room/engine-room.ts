/** Runs the engine on the event loop when that is quick, and in the slow lane when it would keep other tenants waiting. */
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Policy } from '#engine';
import { SlowLane, type Timed } from './slow-lane.js';
import { tasks, type Input, type Output, type TaskName } from './tasks.js';

/** Characters, from which a request goes to the slow lane unseen. */
const large = 16_384;

/** A short command can be costly too. Milliseconds: a run over `slow` adds to a debt that fades, and is capped. */
const slow = 10;
const debt = { allowed: 200, most: 1000, fadesPerSecond: 100 };

function sizeOf(value: unknown): number {
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 8;
  return Object.entries(value).reduce((size, [key, each]) => size + key.length + sizeOf(each), 8);
}

@Injectable()
export class EngineRoom implements OnModuleDestroy {
  private readonly lane = new SlowLane();
  private readonly debts = new LRUCache<string, { owed: number; at: number }>({ max: 10_000 });

  async run<Name extends TaskName>(
    tenantId: string,
    policy: Policy,
    name: Name,
    input: Input<Name>,
  ): Promise<Output<Name>> {
    const size = sizeOf(input);
    const { output, took } =
      size > large || this.debtOf(tenantId) > debt.allowed
        ? await this.lane.run(tenantId, policy.spec, name, input, size)
        : timed(() => tasks[name](policy, input));
    if (took > slow && size <= large)
      this.debts.set(tenantId, { owed: Math.min(this.debtOf(tenantId) + took, debt.most), at: performance.now() });
    return output;
  }

  onModuleDestroy(): void {
    this.lane.stop();
  }

  private debtOf(tenantId: string): number {
    const known = this.debts.get(tenantId);
    return known ? Math.max(0, known.owed - ((performance.now() - known.at) / 1000) * debt.fadesPerSecond) : 0;
  }
}

function timed<Result>(work: () => Result): Timed<Result> {
  const started = performance.now();
  return { output: work(), took: performance.now() - started };
}
