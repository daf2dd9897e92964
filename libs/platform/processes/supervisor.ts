/** The supervisor of `serve --processes`: starts the children, replaces those that end or hang, and passes on what they share. */
import cluster, { type Worker } from 'node:cluster';
import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { createLogger, type Logger } from '../telemetry/logger.js';
import { childVariable, type FromChild, type FromSupervisor } from './messages.js';
import { ServerMetrics } from './server-metrics.js';

/** Milliseconds before a replacement. The pause doubles, until a child has lived for `longest`. */
const pause = { first: 100, longest: 30_000 };

/** Pings are counted, and not seconds, so that a pause of the whole machine kills nobody. */
const ping = { everyMs: 5000, maxUnanswered: 12 };

class Child {
  readonly startedAt = performance.now();
  /** With its exit code or signal. */
  readonly ended: Promise<number | string | null>;
  unansweredPings = 0;
  url?: string;
  failure?: string;

  constructor(readonly worker: Worker) {
    worker.on('error', (error) => (this.failure ??= error.message));
    // Unlike `exit`, this comes after the child's last message, and also if it could not be spawned.
    this.ended = new Promise((resolve) => worker.process.once('close', (code, signal) => resolve(signal ?? code)));
  }

  /** A child that cannot be reached is about to be reported as ended. */
  send(message: FromSupervisor): void {
    this.worker.send(message, () => {});
  }

  /** Resolves at its next message of this type, or rejects if it ends first. */
  next(type: FromChild['type']): Promise<void> {
    return new Promise((resolve, reject) => {
      this.worker.on('message', (message: FromChild) => message.type === type && resolve());
      void this.ended.then((end) => reject(new Error(this.reasonFor(end))));
    });
  }

  reasonFor(end: number | string | null): string {
    return this.failure ?? `An API process ended with ${typeof end === 'string' ? end : `code ${end}`}.`;
  }

  kill(): void {
    this.worker.process.kill('SIGKILL');
  }
}

export interface SupervisorOptions {
  /** What each child runs. */
  readonly program: URL;
  readonly args: string[];
  readonly processes: number;
  readonly port: number;
  readonly logLevel: string;
}

export class Supervisor {
  private readonly logger: Logger;
  private readonly children = new Set<Child>();
  private readonly metrics = new ServerMetrics();
  private readonly env: NodeJS.ProcessEnv;
  /** Set once every child has listened. Until then, one that ends is a failure to start. */
  private url?: string;
  private pings?: NodeJS.Timeout;
  private readonly stopped = new AbortController();

  constructor(private readonly options: SupervisorOptions) {
    this.logger = createLogger(options.logLevel, String);
    // The children are one instance, and the operator's own id, being later, wins.
    const attributes = [`service.instance.id=${randomUUID()}`, process.env.OTEL_RESOURCE_ATTRIBUTES];
    this.env = { OTEL_RESOURCE_ATTRIBUTES: attributes.filter(Boolean).join() };
    cluster.setupPrimary({ exec: fileURLToPath(options.program), args: options.args });
    // A child ends by itself when the supervisor is gone, but not if it hangs.
    process.once('exit', () => this.children.forEach((child) => child.kill()));
  }

  /** Resolves with the server's URL. The first child starts alone, so that migrations run, and a failure is met, only once. */
  async start(): Promise<string> {
    try {
      const first = this.fork(0);
      await first.next('ready');
      this.stopped.signal.throwIfAborted();
      const others = Array.from({ length: this.options.processes - 1 }, (_, at) => this.fork(at + 1));
      await Promise.all(others.map((child) => child.next('ready')));
      // Clients keep their connections, so a child that listened before the others would keep most of the load.
      const all = [first, ...others];
      for (const child of all) child.send({ type: 'listen' });
      await Promise.all(all.map((child) => child.next('listening')));
      if (!first.url || this.children.size < all.length)
        throw new Error('An API process ended while the others started.');
      this.pings = setInterval(() => this.pingChildren(), ping.everyMs).unref();
      return (this.url = first.url);
    } catch (error) {
      await this.stop('SIGTERM');
      throw error;
    }
  }

  /** Resolves when every child has ended, with whether all of them drained. */
  async stop(signal: NodeJS.Signals): Promise<boolean> {
    this.stopped.abort();
    clearInterval(this.pings);
    const drained = [...this.children].map(async (child) => {
      // One that is still starting has nothing to drain, and may not hear a message yet.
      const wasListening = child.url !== undefined;
      if (wasListening) child.send({ type: 'stop', signal });
      else child.kill();
      return (await child.ended) === 0 || !wasListening;
    });
    return (await Promise.all(drained)).every(Boolean);
  }

  private get listening(): Child[] {
    return [...this.children].filter(({ url }) => url);
  }

  private fork(number: number, lastPause = 0): Child {
    const info = JSON.stringify({ number, processes: this.options.processes });
    const child = new Child(cluster.fork({ ...this.env, [childVariable]: info }));
    this.children.add(child);
    child.worker.on('message', (message: FromChild) => this.receive(child, message));
    void child.ended.then((end) => {
      this.children.delete(child);
      this.metrics.retire(child);
      if (this.stopped.signal.aborted || !this.url) return;
      this.keepPort(this.url);
      this.replace(child, number, child.reasonFor(end), lastPause);
    });
    return child;
  }

  private replace(child: Child, number: number, reason: string, lastPause: number): void {
    const wasStable = performance.now() - child.startedAt > pause.longest;
    const ms = wasStable ? pause.first : Math.min(Math.max(lastPause * 2, pause.first), pause.longest);
    this.logger.error({ child: child.worker.process.pid, reason, pause_ms: ms }, 'an API process will be replaced');
    void setTimeout(ms, undefined, { signal: this.stopped.signal }).then(
      () => this.fork(number, ms),
      () => {},
    );
  }

  /** No probe finds a hung child, since node:cluster hands new connections to the others. */
  private pingChildren(): void {
    for (const child of this.listening) {
      if (child.unansweredPings++ < ping.maxUnanswered) child.send({ type: 'ping' });
      else {
        child.failure = `An API process did not answer for ${(ping.everyMs * ping.maxUnanswered) / 1000} seconds.`;
        child.kill();
      }
    }
  }

  /** node:cluster closes the port with its last listener, after which port 0 would mean another. */
  private keepPort(url: string): void {
    if (this.listening.length > 0 || this.env.GATEHOUSE_PORT || this.options.port !== 0) return;
    this.env.GATEHOUSE_PORT = new URL(url).port;
    for (const starting of this.children) starting.kill();
  }

  private receive(child: Child, message: FromChild): void {
    switch (message.type) {
      case 'ready':
        if (this.url) child.send({ type: 'listen' });
        break;
      case 'pong':
        child.unansweredPings = 0;
        break;
      case 'listening':
        child.url = message.url;
        this.logger.info({ child: child.worker.process.pid }, 'an API process is listening');
        break;
      case 'failed':
        child.failure = message.reason;
        break;
      case 'scrape':
        this.metrics.scrape(child, [child, ...this.listening.filter((other) => other !== child)]);
        break;
      case 'own-metrics':
        this.metrics.record(child, message.metrics);
        break;
      case 'spending':
        for (const sibling of this.listening) if (sibling !== child) sibling.send(message);
    }
  }
}
