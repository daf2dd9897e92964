/** Sends a request directly, or through the proxy that the environment names. */
import type { IncomingMessage } from 'node:http';
import { exchange, type ExchangeOptions } from './exchange.js';

const proxyVariables = ['https_proxy', 'HTTPS_PROXY', 'http_proxy', 'HTTP_PROXY', 'all_proxy', 'ALL_PROXY'];

export const isBehindProxy = (): boolean => proxyVariables.some((name) => process.env[name]);

/** `proxy` is used in place of the environment's. */
export async function send(url: URL, options: ExchangeOptions, proxy?: string | false): Promise<IncomingMessage> {
  if (!proxy && !isBehindProxy()) return exchange(url, options);
  return (await import('./proxied.js')).exchangeBehindProxy(url, options, proxy);
}
