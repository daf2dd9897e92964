/** A closed-loop HTTP load generator that is light enough to share the machine, and times in microseconds. */
import { connect } from 'node:net';

export interface Target {
  url: string;
  /** Whole requests, sent in turn. */
  requests: Buffer[];
}

export function post(path: string, body: unknown, key?: string) {
  const json = JSON.stringify(body);
  const head = [
    `POST ${path} HTTP/1.1`,
    'Host: 127.0.0.1',
    'Content-Type: application/json',
    `Content-Length: ${Buffer.byteLength(json)}`,
  ];
  return Buffer.from([...head, ...(key ? [`Authorization: Bearer ${key}`] : []), '', json].join('\r\n'));
}

/** The length of the response that `received` begins with, once its head has arrived. */
export function responseLength(received: Buffer) {
  const headEnd = received.indexOf('\r\n\r\n');
  if (headEnd < 0) return Infinity;
  const length = /content-length: (\d+)/i.exec(received.toString('latin1', 0, headEnd))?.[1];
  if (length !== undefined) return headEnd + 4 + Number(length);
  return received.subarray(-5).toString() === '0\r\n\r\n' ? received.length : Infinity;
}

export interface Sample {
  seconds: number;
  /** Of the answers that were 200, in milliseconds. */
  times: number[];
  refused: number;
}

export async function load({ url, requests }: Target, connections: number, seconds: number): Promise<Sample> {
  const times: number[] = [];
  const started = performance.now();
  let refused = 0;
  let turn = Math.floor(requests.length * ((started / 1000) % 1));

  const connection = () =>
    new Promise<void>((resolve, reject) => {
      const socket = connect({ host: '127.0.0.1', port: Number(new URL(url).port), noDelay: true });
      let received: Buffer | undefined;
      let sentAt = 0;
      const send = () => {
        sentAt = performance.now();
        if (sentAt - started > seconds * 1000) return void socket.end(resolve);
        socket.write(requests[turn++ % requests.length]);
      };
      socket
        .on('connect', send)
        .on('error', reject)
        .on('end', () => reject(new Error(`${url} closed a connection.`)));
      socket.on('data', (chunk: Buffer) => {
        received = received ? Buffer.concat([received, chunk]) : chunk;
        if (received.length < responseLength(received)) return;
        if (received.toString('latin1', 9, 12) === '200') times.push(performance.now() - sentAt);
        else refused++;
        received = undefined;
        send();
      });
    });

  await Promise.all(Array.from({ length: connections }, connection));
  return { seconds: (performance.now() - started) / 1000, times, refused };
}

/** `together` is for samples that ran at the same time. */
export function summary(samples: Sample[], together = false) {
  const times = Float64Array.from(samples.flatMap((sample) => sample.times)).sort();
  const seconds = samples.reduce((sum, sample) => sum + sample.seconds, 0) / (together ? samples.length : 1);
  const at = (share: number) => Number(times[Math.floor(share * (times.length - 1))]?.toFixed(2));
  return {
    'per second': Math.round(times.length / seconds),
    'median ms': at(0.5),
    'p99 ms': at(0.99),
    refused: samples.reduce((sum, sample) => sum + sample.refused, 0),
  };
}

/** Each target in turn, again and again, so that a slow spell of the machine falls on all of them. */
export async function alternate(targets: Record<string, Target>, connections: number, rounds: number, seconds: number) {
  const samples = Object.fromEntries(Object.keys(targets).map((name) => [name, [] as Sample[]]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, target] of Object.entries(targets)) samples[name].push(await load(target, connections, seconds));
  }
  return Object.fromEntries(Object.entries(samples).map(([name, taken]) => [name, summary(taken)]));
}
