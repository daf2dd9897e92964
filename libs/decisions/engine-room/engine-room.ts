/** Runs the engine on the event loop when that is quick, and in the slow lane when it would keep other tenants waiting. */
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { TooCostly, type Policy } from '#engine';
import { SlowLane, type Timed } from './slow-lane.js';
import { tasks, type Input, type Output, type TaskName } from './tasks.js';

/** Characters, from which a request goes to the slow lane unseen. */
const large = 16_384;

/** Units of the engine's work, a few milliseconds' worth, after which a command is begun again in the slow lane. */
const effort = 12_000;

/**
 * Patterns and masking are not counted in those units, so time is watched too. Milliseconds: a run over `slow` adds to
 * a debt that fades, and a tenant in too much debt goes straight to the slow lane.
 */
const slow = 10;
const debt = { allowed: 200, most: 1000, fadesPerSecond: 100 };

function sizeOf(value: unknown): number {
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 8;
  let size = 8;
  for (const key in value) size += key.length + sizeOf(Reflect.get(value, key));
  return size;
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
    const quickly = size <= large && this.debtOf(tenantId) <= debt.allowed;
    const { output, took } =
      (quickly && attempt(() => tasks[name](policy, input, effort))) ||
      (await this.lane.run(tenantId, policy.spec, name, input, size));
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

function attempt<Result>(work: () => Result): Timed<Result> | undefined {
  const started = performance.now();
  try {
    return { output: work(), took: performance.now() - started };
  } catch (error) {
    if (error instanceof TooCostly) return undefined;
    throw error;
  }
}
