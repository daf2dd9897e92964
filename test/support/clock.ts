/** Moves every source of time that a service in this process reads: `Date`, `performance.now`, its timers, and Postgres. */
import { syncBuiltinESMExports } from 'node:module';
import type { TimerOptions } from 'node:timers';
import timerPromises from 'node:timers/promises';

const units = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Milliseconds, or a count and a unit, such as `90s` or `2h`. */
export type Duration = number | `${number}${keyof typeof units}`;

function millisecondsOf(duration: Duration) {
  if (typeof duration === 'number') return duration;
  const [, count, unit] = /^(\d+(?:\.\d+)?)(ms|[smhd])$/.exec(duration) ?? [];
  if (!unit) throw new Error(`Expected a duration such as 90s or 2h, not "${duration}".`);
  return Number(count) * units[unit as keyof typeof units];
}

/** Timers of the drivers and of the test wait for real servers, so only those set by the service's own files move. */
function isCalledByService(callee: Function) {
  const trace = { stack: [] as NodeJS.CallSite[] };
  // Every query sets a timer, and Vitest would map each frame of its stack to the source.
  const usual = { stackTraceLimit: Error.stackTraceLimit, prepareStackTrace: Reflect.get(Error, 'prepareStackTrace') };
  Object.assign(Error, { stackTraceLimit: 4, prepareStackTrace: (_: Error, frames: NodeJS.CallSite[]) => frames });
  Error.captureStackTrace(trace, callee);
  const files = trace.stack.map((frame) => frame.getFileName() ?? '');
  Object.assign(Error, usual);
  // The service and the client share `withTimeout`, so its caller counts.
  const caller = files.find((file) => !file.includes('/libs/client/timeouts.'));
  return /\/dist\/(apps|libs\/(contexts|platform))\//.test(caller ?? '');
}

/** What else follows the clock. */
interface Follower {
  /** Puts the database's clock this many milliseconds from the real one. */
  setOffset(offset: number): Promise<unknown>;
  catchUp(): Promise<unknown>;
}

/** It starts at the real time and keeps ticking. */
export class Clock {
  private static isInstalled = false;
  private offset = 0;
  /** The sum of the moves forward, because `performance.now` never goes back. */
  private skipped = 0;
  private readonly timers = new Map<NodeJS.Timeout, { due: number; fire: () => void }>();
  private readonly ticker = setInterval(() => this.fireDueTimers(), 20).unref();
  private readonly restorers: (() => void)[] = [];

  constructor(private readonly follower: Follower) {
    if (Clock.isInstalled) throw new Error('A process has one clock: put each service in a suite of its own.');
    Clock.isInstalled = true;
    this.replaceTime();
    this.replaceTimers();
  }

  /** The time after `duration`, as the API writes times. A negative number gives one in the past. */
  in(duration: Duration) {
    return new Date(Date.now() + millisecondsOf(duration)).toISOString();
  }

  /** Resolves once the jobs that have become due have run. */
  async advance(duration: Duration) {
    await this.jump(duration);
    await this.follower.catchUp();
  }

  /** As `advance`, without waiting for jobs: for a test in which one hangs. */
  async jump(duration: Duration) {
    const milliseconds = millisecondsOf(duration);
    await this.follower.setOffset(this.offset + milliseconds);
    this.offset += milliseconds;
    this.skipped += Math.max(0, milliseconds);
    this.fireDueTimers();
  }

  /** Goes to any time. Times in a tenant's log never fall, so go back only before making the tenant. */
  set(time: string | number) {
    return this.advance(new Date(time).getTime() - Date.now());
  }

  /** Does the work that long ago, and comes back. */
  async ago<Result>(duration: Duration, work: () => Promise<Result>) {
    const { offset } = this;
    await this.jump(-millisecondsOf(duration));
    return work().finally(() => this.advance(offset - this.offset));
  }

  /** Returns to the real time, which is what the programs that a test starts see. */
  reset() {
    return this.advance(-this.offset);
  }

  uninstall() {
    Clock.isInstalled = false;
    clearInterval(this.ticker);
    for (const restore of this.restorers) restore();
    syncBuiltinESMExports();
  }

  private replace<Owner, Name extends keyof Owner>(owner: Owner, name: Name, wrap: (real: Owner[Name]) => unknown) {
    const real = owner[name];
    owner[name] = wrap(real) as Owner[Name];
    this.restorers.push(() => (owner[name] = real));
  }

  /** Vitest's own fake `Date` stands still or ticks coarsely, and Postgres' clock could not be kept equal to it. */
  private replaceTime() {
    this.replace(Date, 'now', (real) => () => real() + this.offset);
    this.replace(performance, 'now', (real) => () => real.call(performance) + this.skipped);
    const construct = (real: DateConstructor, args: unknown[], target: Function) =>
      Reflect.construct(real, args.length > 0 ? args : [Date.now()], target);
    this.replace(globalThis, 'Date', (real) => new Proxy(real, { construct }));
  }

  private replaceTimers() {
    const { setTimeout: realTimer } = globalThis;
    const movingTimer = (callback: () => void, delay = 0) => {
      const fire = () => {
        clearTimeout(timer);
        callback();
      };
      const timer = realTimer(fire, delay);
      this.timers.set(timer, { due: performance.now() + delay, fire });
      return timer;
    };
    const forService = (moving: (...args: any[]) => unknown) => (real: Function) =>
      Object.assign(function wrapper(this: unknown, ...args: unknown[]) {
        return (isCalledByService(wrapper) ? moving : real).apply(this, args);
      }, real);

    const timeoutSignal = (delay: number) => {
      const controller = new AbortController();
      movingTimer(() => controller.abort(new DOMException('The operation timed out.', 'TimeoutError')), delay).unref();
      return controller.signal;
    };
    const { setTimeout: realSleep } = timerPromises;
    const sleep = (delay: number, value: unknown, { signal, ref }: TimerOptions = {}) => {
      const skipped = timeoutSignal(delay);
      return realSleep(delay, value, { ref, signal: AbortSignal.any(signal ? [signal, skipped] : [skipped]) }).catch(
        (error) => (signal?.aborted ? Promise.reject(error) : value),
      );
    };

    // Once the clock has gone back, a driver's deadline can be years away. Node would fire that timer at once, for ever.
    const cappedTimer = (callback: () => void, delay = 0, ...args: []) =>
      realTimer(callback, Math.min(delay, 2 ** 31 - 1), ...args);
    this.replace(globalThis, 'setTimeout', (real) => forService(movingTimer)(Object.assign(cappedTimer, real)));
    this.replace(globalThis, 'clearTimeout', (real) => (timer: NodeJS.Timeout) => {
      this.timers.delete(timer);
      real(timer);
    });
    this.replace(AbortSignal, 'timeout', forService(timeoutSignal));
    this.replace(timerPromises, 'setTimeout', forService(sleep));
    syncBuiltinESMExports();
  }

  private fireDueTimers() {
    const now = performance.now();
    for (const { due, fire } of this.timers.values()) if (due <= now) fire();
  }
}
