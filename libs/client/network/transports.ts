/** The client's transports in Node. */
import type { StreamTransport, Outgoing, Transport } from '../transport.js';
import { send } from './send.js';

export interface NetworkOptions {
  /** A proxy's address, in place of `HTTPS_PROXY`, `NO_PROXY` and the rest. `false` goes direct whatever they say. */
  readonly proxy?: string | false;
  /** PEM text of the only authorities that may have signed the server's certificate. */
  readonly ca?: string;
}

async function ask(url: string, request: Outgoing, { proxy, ca }: NetworkOptions) {
  if (!/^https?:\/\//i.test(url)) throw new Error('the address must start with http:// or https://');
  const response = await send(new URL(url), { ...request, ca }, proxy);
  return { response, status: response.statusCode ?? 0, statusText: response.statusMessage ?? '' };
}

export const nodeTransport =
  (options: NetworkOptions): Transport =>
  async (url, request) => {
    const { response, status, statusText } = await ask(url, request, options);
    return new Promise((resolve, reject) => {
      let text = '';
      response.setEncoding('utf8').on('data', (chunk: string) => (text += chunk));
      response
        .on('end', () => resolve({ status, statusText, retryAfter: response.headers['retry-after'], text }))
        .on('error', reject);
    });
  };

export const nodeStreamTransport =
  (options: NetworkOptions): StreamTransport =>
  async (url, request) => {
    const { response, status, statusText } = await ask(url, request, options);
    const headers = Object.entries(response.headers).map(([name, value]) => [name, String(value)]);
    return new Response(response, { status, statusText, headers });
  };
