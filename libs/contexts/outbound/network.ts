/** DNS and one HTTP exchange: all that the guard needs of the network. */
import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { checkAddress } from '#engine';
import {
  exchange,
  openTunnel,
  portOf,
  ProxyError,
  tunnelAgent,
  withTimeout,
  type ExchangeOptions,
  type ProxyServer,
} from '#client/network';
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
  /** Must connect to `addresses` alone, or have `proxy` do so, and follow no redirect. */
  send(request: Outgoing, addresses: LookupAddress[], proxy?: ProxyServer): Promise<Incoming>;
}

export const isPublic = (address: string): boolean => checkAddress(address) === undefined;

/** What may be said of a failed call. An error's message could hold the address, which is often a secret. */
export const causeOf = (error: unknown): string => {
  const { name, code = name } = error as NodeJS.ErrnoException;
  return code;
};

async function bodyOf(response: IncomingMessage, maxBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    if ((bytes += chunk.length) > maxBytes) throw Object.assign(new Error(), { code: `over ${maxBytes} bytes` });
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** Runs one exchange within the request's limits. A time-out is an `AbortError`, unless it was the proxy that stalled. */
export function perform(
  { method, headers, body, timeout, maxBytes, signal }: Outgoing,
  start: (options: ExchangeOptions) => Promise<IncomingMessage>,
): Promise<Incoming> {
  return withTimeout(timeout, signal, async (limit) => {
    const response = await start({ method, headers, body, signal: limit });
    try {
      const text = maxBytes === undefined ? '' : await bodyOf(response, maxBytes);
      return { status: response.statusCode ?? 0, headers: response.headers, body: text };
    } catch (error) {
      throw limit.aborted ? new DOMException('The answer did not end in time.', 'AbortError') : error;
    } finally {
      response.destroy();
    }
  });
}

/** The proxy may reach only some of a host's addresses. IPv4 goes first, since many have no IPv6. */
async function tunnelToAny(
  proxy: ProxyServer,
  addresses: LookupAddress[],
  port: number,
  signal: AbortSignal,
): Promise<Duplex> {
  let failure: unknown;
  for (const { address } of addresses.toSorted((one, other) => one.family - other.family)) {
    try {
      return await openTunnel(proxy, address, port, signal);
    } catch (error) {
      failure ??= error;
      const isAboutAddress = error instanceof ProxyError && typeof error.fault === 'number' && error.fault !== 407;
      if (!isAboutAddress) break;
    }
  }
  throw failure;
}

export const realNetwork: Network = {
  resolve: withSlowNamesInTurn((host) => lookup(host, { all: true })),
  send: (request, addresses, proxy) =>
    perform(request, async (options) => {
      const { url } = request;
      if (proxy) {
        // Plain HTTP is tunnelled too. Asked to pass it on, the proxy would resolve the name again.
        const agent = await tunnelAgent(url.protocol, () => tunnelToAny(proxy, addresses, portOf(url), options.signal));
        return exchange(url, { ...options, agent });
      }
      const direct = { ...options, agent: false, autoSelectFamily: true };
      return exchange(url, { ...direct, lookup: (_host, _options, done) => done(null, addresses) });
    }),
};
