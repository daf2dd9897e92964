/** The client as Node programs get it, and the package's main entry: it speaks through `node:http` and resolves host names. */
import { createClient as createPortableClient, type Client, type ClientOptions as PortableOptions } from './index.js';
import { isBehindProxy } from './network/send.js';
import { nodeStreamTransport, nodeTransport, type NetworkOptions } from './network/transports.js';
import { platformToken } from './workload-token.js';

export * from './index.js';

export interface ClientOptions extends PortableOptions, NetworkOptions {}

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

export function createClient(options: ClientOptions): Client {
  const { transport = nodeTransport(options), streamTransport = nodeStreamTransport(options) } = options;
  const { resolve = systemResolver, workload, proxy } = options;
  // `ca` is for the server, and did not sign the platform's certificate.
  const toPlatform = options.transport ?? nodeTransport({ proxy });
  const token = workload?.token ?? ((signal) => platformToken(workload?.tenant ?? '', toPlatform, signal));
  return createPortableClient({
    ...options,
    transport,
    streamTransport,
    resolve,
    workload: workload && { ...workload, token },
  });
}
