/** An open-loop load generator. A request is timed from when it was due, so a stall counts against all that it delays. */
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { responseLength } from '../service/load.js';

const connections = { first: 256, most: 1000 };

/** Milliseconds that a request waits for a connection, and then for its answer. */
const patience = { toSend: 10_000, toAnswer: 40_000 };

/** What became of the requests of one kind. */
export class Tally {
  /** Milliseconds. One that failed or was never sent took for ever. */
  readonly times: number[] = [];
  readonly failures: Record<string, number> = {};

  fail(reason: string) {
    this.times.push(Infinity);
    this.failures[reason] = (this.failures[reason] ?? 0) + 1;
  }

  get succeeded() {
    return this.times.filter(Number.isFinite).length;
  }

  static of(tallies: Tally[]) {
    const all = new Tally();
    for (const { times, failures } of tallies) {
      for (const time of times) all.times.push(time);
      for (const [reason, count] of Object.entries(failures))
        all.failures[reason] = (all.failures[reason] ?? 0) + count;
    }
    return all;
  }

  summary() {
    const times = Float64Array.from(this.times).sort();
    const at = (share: number) => Number(times[Math.ceil(share * times.length) - 1]?.toFixed(2));
    const unsent = this.failures.unsent ?? 0;
    return {
      count: times.length,
      'median ms': at(0.5),
      'p99 ms': at(0.99),
      'p99.9 ms': at(0.999),
      'longest ms': at(1),
      errors: times.length - this.succeeded - unsent,
      unsent,
    };
  }
}

interface Exchange {
  request: Buffer | string;
  due: number;
  tally: Tally;
  resolve(body?: string): void;
}

/** Keep-alive connections with one request on each at a time. It opens more when all are busy, as new callers would. */
export class Pool {
  private readonly open = new Map<Socket, Exchange | undefined>();
  /** Taken in turn, so that each of a server's processes gets its share. */
  private readonly idle = new Set<Socket>();
  private readonly waiting = new Set<Exchange>();

  private constructor(private readonly port: number) {}

  static async to(url: string) {
    const pool = new Pool(Number(new URL(url).port));
    const sockets = Array.from({ length: connections.first }, () => pool.connect());
    await Promise.all(sockets.map((socket) => once(socket, 'connect')));
    for (const socket of sockets) pool.idle.add(socket);
    return pool;
  }

  /** Resolves with the body of a 200, and otherwise with nothing. Either way `tally` has it. */
  send(request: Buffer | string, due: number, tally: Tally) {
    return new Promise<string | undefined>((resolve) => {
      this.waiting.add({ request, due, tally, resolve });
      this.dispatch();
    });
  }

  close() {
    for (const socket of this.open.keys()) socket.destroy();
  }

  private dispatch() {
    for (const exchange of this.waiting) {
      if (performance.now() - exchange.due > patience.toSend) {
        exchange.tally.fail('unsent');
        exchange.resolve();
      } else {
        const [socket = this.open.size < connections.most ? this.connect() : undefined] = this.idle;
        if (!socket) return;
        this.idle.delete(socket);
        this.open.set(socket, exchange);
        socket.write(exchange.request);
      }
      this.waiting.delete(exchange);
    }
  }

  private connect() {
    const socket = connect({ host: '127.0.0.1', port: this.port, noDelay: true, timeout: patience.toAnswer });
    let received: Buffer | undefined;
    let reason = 'connection closed';
    this.open.set(socket, undefined);
    socket.on('data', (chunk: Buffer) => {
      received = received ? Buffer.concat([received, chunk]) : chunk;
      if (received.length < responseLength(received)) return;
      this.settle(socket, received);
      received = undefined;
    });
    socket.on('timeout', () => socket.destroy(new Error('no answer')));
    socket.on('error', ({ message }) => (reason = message));
    socket.on('close', () => {
      const exchange = this.open.get(socket);
      this.open.delete(socket);
      this.idle.delete(socket);
      exchange?.tally.fail(reason);
      exchange?.resolve();
      this.dispatch();
    });
    return socket;
  }

  private settle(socket: Socket, response: Buffer) {
    const exchange = this.open.get(socket);
    if (!exchange) return;
    const status = response.toString('latin1', 9, 12);
    if (status === '200') exchange.tally.times.push(performance.now() - exchange.due);
    else exchange.tally.fail(`status ${status}`);
    exchange.resolve(status === '200' ? response.toString('utf8', response.indexOf('\r\n\r\n') + 4) : undefined);
    this.open.set(socket, undefined);
    this.idle.add(socket);
    this.dispatch();
  }
}

/** Starts `arrive` at even intervals, whatever became of earlier ones, and waits for all. Returns how late each began. */
export async function atRate(rate: number, seconds: number, arrive: (due: number) => Promise<unknown>) {
  const lateness = new Tally();
  const arrivals = [];
  const started = performance.now();
  for (let n = 0; n < rate * seconds; n++) {
    const due = started + (n * 1000) / rate;
    while (performance.now() < due) await setTimeout(due - performance.now());
    lateness.times.push(performance.now() - due);
    arrivals.push(arrive(due));
  }
  await Promise.all(arrivals);
  return lateness;
}
