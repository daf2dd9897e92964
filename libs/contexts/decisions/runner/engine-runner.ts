/** Runs the engine on the event loop when that is quick, and in a thread when it would keep other tenants waiting. */
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Refusal } from '#contract';
import { efforts, type Policy } from '#engine';
import { Telemetry } from '#telemetry';
import { SlowLane } from './engine-thread.js';
import { attempt, type Input, type Output, type TaskName } from './tasks.js';

/** Characters, past which a request is not even tried on the event loop, or in the first thread. */
const large = 16_384;
const huge = 1 << 20;

/**
 * The built-in masking is not counted as effort, so time is watched too. Milliseconds: a run over `slow` adds to a debt
 * that fades, and a tenant in too much debt goes straight to a thread.
 */
const slow = 10;
const debt = { allowed: 200, most: 1000, fadesPerSecond: 100 };

const tooCostly = () =>
  new Refusal(
    'unprocessable',
    "Trying all the policy's patterns on this request would take too long. Send it in smaller parts, or have the policy's lists shortened.",
  );

function sizeOf(value: unknown): number {
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 8;
  let size = 8;
  if (Array.isArray(value)) for (const item of value) size += 4 + sizeOf(item);
  else for (const key in value) size += key.length + sizeOf(Reflect.get(value, key));
  return size;
}

@Injectable()
export class EngineRunner implements OnModuleDestroy {
  /** Two threads, so that a long command does not wait behind work that takes seconds. */
  private readonly slowLane = new SlowLane(efforts.long);
  private readonly slowestLane = new SlowLane(efforts.utmost);
  private readonly debts = new LRUCache<string, { owed: number; at: number }>({ max: 10_000 });
  /** An agent that retries must not fill the log, so each fault is logged once a minute. */
  private readonly logged = new LRUCache<string, true>({ max: 100, ttl: 60_000 });
  private readonly faults;

  constructor(private readonly telemetry: Telemetry) {
    this.faults = telemetry.meter.createCounter('gatehouse.engine.faults', {
      description: 'Exceptions inside the engine, each of which became a denial or an ask.',
    });
    // An alert on an increase misses a series that starts at 1.
    this.faults.add(0);
  }

  /** A task that proves too costly for one place is begun again in the next. */
  async run<Name extends TaskName>(
    tenantId: string,
    policy: Policy,
    name: Name,
    input: Input<Name>,
  ): Promise<Output<Name>> {
    const size = sizeOf(input);
    const timed =
      (size <= large && this.debtOf(tenantId) <= debt.allowed && attempt(policy, name, input, efforts.brief)) ||
      (size <= huge && (await this.slowLane.run(tenantId, policy.spec, name, input, size))) ||
      (await this.slowestLane.run(tenantId, policy.spec, name, input, size));
    if (!timed) throw tooCostly();
    const { output, took } = timed;
    if (took > slow && size <= large)
      this.debts.set(tenantId, { owed: Math.min(this.debtOf(tenantId) + took, debt.most), at: performance.now() });
    if (typeof output === 'object' && output.fault) this.report(tenantId, output.fault);
    return output;
  }

  onModuleDestroy(): void {
    this.slowLane.stop();
    this.slowestLane.stop();
  }

  private report(tenant: string, fault: string): void {
    this.faults.add(1);
    if (this.logged.has(fault)) return;
    this.logged.set(fault, true);
    this.telemetry.logger.error({ tenant, fault }, 'the engine failed on an action, which was not allowed');
  }

  private debtOf(tenantId: string): number {
    const known = this.debts.get(tenantId);
    return known ? Math.max(0, known.owed - ((performance.now() - known.at) / 1000) * debt.fadesPerSecond) : 0;
  }
}
