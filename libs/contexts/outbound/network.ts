/** DNS and one HTTP exchange: all that the guard needs of the network. */
import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { request as http, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import { request as https } from 'node:https';
import { addAbortSignal } from 'node:stream';
import { withSlowNamesInTurn } from './slow-names.js';

export interface Outgoing {
  readonly method: string;
  readonly url: URL;
  readonly headers: Record<string, string>;
  readonly body?: string | Buffer;
  /** Milliseconds for the whole exchange. */
  readonly timeout: number;
  /** A longer answer is an error. Without it, the answer's body is not read. */
  readonly maxBytes?: number;
  /** Ends the exchange early. */
  readonly signal?: AbortSignal;
}

export interface Incoming {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: string;
}

export interface Network {
  resolve(host: string): Promise<LookupAddress[]>;
  /** Must connect to `addresses` alone, and follow no redirect. */
  send(request: Outgoing, addresses: LookupAddress[]): Promise<Incoming>;
}

async function bodyOf(response: IncomingMessage, maxBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    if ((bytes += chunk.length) > maxBytes) throw Object.assign(new Error(), { code: `over ${maxBytes} bytes` });
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

export const realNetwork: Network = {
  resolve: withSlowNamesInTurn((host) => lookup(host, { all: true })),
  async send({ method, url, headers, body, timeout, maxBytes, signal }, addresses) {
    const options = { method, headers, agent: false, autoSelectFamily: true, signal: AbortSignal.timeout(timeout) };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const request = url.protocol === 'https:' ? https : http;
      const sending = request(url, { ...options, lookup: (_host, _options, done) => done(null, addresses) }, resolve);
      sending.on('error', reject).end(body);
      // Not `AbortSignal.any`, which on Node 20 lets the garbage collector take the time-out.
      if (signal) addAbortSignal(signal, sending);
    });
    const text = maxBytes === undefined ? '' : await bodyOf(response, maxBytes);
    response.destroy();
    return { status: response.statusCode ?? 0, headers: response.headers, body: text };
  },
};
