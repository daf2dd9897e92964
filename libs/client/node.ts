/** The client as Node programs get it, and the package's main entry: it speaks through `node:http` and resolves host names. */
import { request as plainRequest } from 'node:http';
import { createClient as createPortableClient, type Client, type ClientOptions } from './index.js';
import { Offline, type OfflineOptions, type OfflineStatus } from './offline/index.js';
import type { Transport } from './transport.js';
import { platformToken } from './workload-token.js';

export * from './index.js';
export type { OfflineOptions, OfflineStatus };

export const nodeTransport: Transport = async (url, { body, ...options }) => {
  if (!/^https?:\/\//i.test(url)) throw new Error('the address must start with http:// or https://');
  // TLS takes a while to load, and a server on loopback needs none.
  const request = /^https/i.test(url) ? (await import('node:https')).request : plainRequest;
  return new Promise((resolve, reject) => {
    const outgoing = request(url, options, (response) => {
      const { statusCode: status = 0, statusMessage: statusText = '', headers } = response;
      let text = '';
      response.setEncoding('utf8').on('data', (chunk: string) => (text += chunk));
      response
        .on('end', () => resolve({ status, statusText, retryAfter: headers['retry-after'], text }))
        .on('error', reject);
    });
    outgoing.on('error', reject).end(body);
  });
};

const isBehindProxy = (): boolean =>
  Object.keys(process.env).some((name) => /^(?:https?|all)_proxy$/i.test(name) && process.env[name]);

let hasWarned = false;

async function systemResolver(host: string): Promise<string[]> {
  const { lookup } = await import('node:dns/promises');
  try {
    return (await lookup(host, { all: true })).map(({ address }) => address);
  } catch (error) {
    // Behind a proxy it is the proxy that resolves names, and this machine often cannot.
    if (!isBehindProxy()) throw error;
    if (!hasWarned)
      process.emitWarning(`DNS cannot resolve ${host}. Behind a proxy such a URL is judged by name alone.`);
    hasWarned = true;
    return [];
  }
}

export interface NodeClientOptions extends ClientOptions {
  /** Where the policy lets agents decide during an outage, the client does so, unless this is `false`. */
  readonly offline?: OfflineOptions | false;
}

export type NodeClient = Client & {
  readonly offline: {
    /** Fetches the bundle and uploads the spool now. Gives how many decisions that brought to the log. */
    sync(): Promise<number>;
    status(): Promise<OfflineStatus>;
  };
};

export function createClient(options: NodeClientOptions): NodeClient {
  const { transport = nodeTransport, resolve = systemResolver, workload, offline = {} } = options;
  const token = workload?.token ?? ((signal) => platformToken(workload?.tenant ?? '', transport, signal));
  const fallback = new Offline(transport, options, offline);
  const client = createPortableClient({
    ...options,
    transport: fallback.transport,
    resolve,
    workload: workload && { ...workload, token },
  });
  // A workload has no key until it has made a request.
  const sync = async () => (workload && (await client.me()), fallback.sync());
  return { ...client, offline: { sync, status: () => fallback.status() } };
}
