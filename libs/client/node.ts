/** The client as Node programs get it, and the package's main entry: it speaks through `node:http` and resolves host names. */
import { createClient as createPortableClient, type Client, type ClientOptions as PortableOptions } from './index.js';
import { isBehindProxy } from './network/send.js';
import { nodeStreamTransport, nodeTransport, type NetworkOptions } from './network/transports.js';
import { Offline, type OfflineOptions, type OfflineStatus } from './offline/index.js';
import { platformToken } from './workload-token.js';

export * from './index.js';
export type { OfflineOptions, OfflineStatus };

export interface ClientOptions extends PortableOptions, NetworkOptions {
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

let hasWarned = false;

async function systemAddresses(host: string, proxy: NetworkOptions['proxy']): Promise<string[]> {
  const { lookup } = await import('node:dns/promises');
  try {
    return (await lookup(host, { all: true })).map(({ address }) => address);
  } catch (error) {
    // Behind a proxy it is the proxy that resolves names, and this machine often cannot.
    if (!(proxy ?? isBehindProxy())) throw error;
    if (!hasWarned)
      process.emitWarning(`DNS cannot resolve ${host}. Behind a proxy such a URL is judged by name alone.`);
    hasWarned = true;
    return [];
  }
}

export function createClient(options: ClientOptions): NodeClient {
  const { transport = nodeTransport(options), streamTransport = nodeStreamTransport(options) } = options;
  const { workload, proxy, resolve = (host: string) => systemAddresses(host, proxy) } = options;
  // `ca` is for the server, and did not sign the platform's certificate.
  const toPlatform = options.transport ?? nodeTransport({ proxy });
  const token = workload?.token ?? ((signal) => platformToken(workload?.tenant ?? '', toPlatform, signal));
  const offline = new Offline(transport, options, options.offline ?? {});
  const client = createPortableClient({
    ...options,
    transport: offline.transport,
    streamTransport,
    resolve,
    workload: workload && { ...workload, token },
  });
  async function sync(): Promise<number> {
    // A workload has no key until it has made a request.
    if (workload) await client.me();
    return offline.sync();
  }
  return { ...client, offline: { sync, status: () => offline.status() } };
}
