/** Runs the engine on the event loop when that is quick, and in a thread when it would keep other tenants waiting. */
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Refusal } from '#contract';
import { efforts, type Policy } from '#engine';
import { TokenBuckets } from '#platform';
import { Telemetry } from '#telemetry';
import { EngineThread } from './engine-thread.js';
import { attempt, type Input, type Output, type TaskName } from './tasks.js';

/** Characters, past which a request is not even tried on the event loop, or in the first thread. */
const large = 16_384;
const huge = 1 << 20;

/**
 * The built-in masking is not counted as effort, so time is watched too. In milliseconds: what a run takes beyond `slow` is
 * charged to its tenant's budget, and while that is overdrawn the tenant's requests go straight to a thread.
 */
const slow = 2;
const timeBudget = { max: 200, min: -800, perSecond: 100 };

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
export class EngineRunner implements OnApplicationShutdown {
  /** Two threads, so that a long command does not wait behind work that takes seconds. */
  private readonly firstThread = new EngineThread(efforts.long);
  private readonly secondThread = new EngineThread(efforts.utmost);
  private readonly timeBudgets = new TokenBuckets(timeBudget);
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
    const fitsEventLoop = size <= large && this.timeBudgets.of(tenantId).tokens >= 0;
    const timed =
      (fitsEventLoop && attempt(policy, name, input, efforts.brief)) ||
      (size <= huge && (await this.firstThread.run(tenantId, policy.spec, name, input, size))) ||
      (await this.secondThread.run(tenantId, policy.spec, name, input, size));
    if (!timed) throw tooCostly();
    const { output, took } = timed;
    if (took > slow && size <= large) this.timeBudgets.of(tenantId).tokens -= took - slow;
    if (typeof output === 'object' && 'fault' in output && output.fault) this.report(tenantId, output.fault);
    return output;
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([this.firstThread.close(), this.secondThread.close()]);
  }

  private report(tenant: string, fault: string): void {
    this.faults.add(1);
    if (this.logged.has(fault)) return;
    this.logged.set(fault, true);
    this.telemetry.logger.error({ tenant, fault }, 'the engine failed on an action, which was not allowed');
  }
}
