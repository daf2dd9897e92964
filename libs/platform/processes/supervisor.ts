/** The primary of `serve --processes`: starts the children, replaces those that end, and passes on what they share. */
import cluster, { type Worker } from 'node:cluster';
import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { createLogger, type Logger } from '../telemetry/logger.js';
import { placeVariable, type FromChild, type FromPrimary } from './messages.js';
import { ServerMetrics } from './server-metrics.js';

/** Milliseconds before a replacement. The pause doubles, until a child has lived for `longest`. */
const pause = { first: 100, longest: 30_000 };

class Child {
  readonly startedAt = performance.now();
  /** With its exit code or signal. */
  readonly ended: Promise<number | string | null>;
  url?: string;
  failure?: string;

  constructor(readonly worker: Worker) {
    worker.on('error', (error) => (this.failure ??= error.message));
    // Unlike `exit`, this comes after the child's last message, and also if it could not be spawned.
    this.ended = new Promise((resolve) => worker.process.once('close', (code, signal) => resolve(signal ?? code)));
  }

  /** A child that cannot be reached is about to be reported as ended. */
  send(message: FromPrimary): void {
    this.worker.send(message, () => {});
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
  private readonly stopped = new AbortController();

  constructor(private readonly options: SupervisorOptions) {
    this.logger = createLogger(options.logLevel, String);
    // The children are one instance, and the operator's own id, being later, wins.
    const attributes = [`service.instance.id=${randomUUID()}`, process.env.OTEL_RESOURCE_ATTRIBUTES];
    this.env = { OTEL_RESOURCE_ATTRIBUTES: attributes.filter(Boolean).join() };
    cluster.setupPrimary({ exec: fileURLToPath(options.program), args: options.args });
  }

  /** Resolves with the server's URL. The first child starts alone, so that migrations run, and a failure is met, only once. */
  async start(): Promise<string> {
    try {
      const url = await this.fork(0);
      await Promise.all(Array.from({ length: this.options.processes - 1 }, (_, at) => this.fork(at + 1)));
      if (this.children.size < this.options.processes)
        throw new Error('An API process ended while the others started.');
      return (this.url = url);
    } catch (error) {
      await this.stop('SIGTERM');
      throw error;
    }
  }

  /** Resolves when every child has ended, with whether all of them drained. */
  async stop(signal: NodeJS.Signals): Promise<boolean> {
    this.stopped.abort();
    const drained = [...this.children].map(async (child) => {
      // One that is still starting has nothing to drain, and may not hear a message yet.
      const wasListening = child.url !== undefined;
      if (wasListening) child.send({ type: 'stop', signal });
      else child.worker.process.kill('SIGKILL');
      return (await child.ended) === 0 || !wasListening;
    });
    return (await Promise.all(drained)).every(Boolean);
  }

  private get listening(): Child[] {
    return [...this.children].filter(({ url }) => url);
  }

  /** Resolves with the child's URL, or rejects if it ends without having listened. */
  private fork(number: number, lastPause = 0): Promise<string> {
    return new Promise((resolve, reject) => {
      if (this.stopped.signal.aborted) return;
      const place = JSON.stringify({ number, processes: this.options.processes });
      const child = new Child(cluster.fork({ ...this.env, [placeVariable]: place }));
      this.children.add(child);
      child.worker.on('message', (message: FromChild) => {
        this.receive(child, message);
        if (child.url) resolve(child.url);
      });
      void child.ended.then((end) => {
        this.children.delete(child);
        this.metrics.retire(child);
        if (this.stopped.signal.aborted) return;
        const reason = child.failure ?? `An API process ended with ${typeof end === 'string' ? end : `code ${end}`}.`;
        if (!this.url) return reject(new Error(reason));
        this.keepPort(this.url);
        this.replace(child, number, reason, lastPause);
      });
    });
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

  /** node:cluster closes the port with its last listener, after which port 0 would mean another. */
  private keepPort(url: string): void {
    if (this.listening.length > 0 || this.env.GATEHOUSE_PORT || this.options.port !== 0) return;
    this.env.GATEHOUSE_PORT = new URL(url).port;
    for (const starting of this.children) starting.worker.process.kill('SIGKILL');
  }

  private receive(child: Child, message: FromChild): void {
    switch (message.type) {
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
