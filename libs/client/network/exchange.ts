/** One request through `node:http`, as far as the headers of its answer. It follows no redirect. */
import http, { type IncomingMessage } from 'node:http';
import type { RequestOptions } from 'node:https';

export interface ExchangeOptions extends RequestOptions {
  readonly headers: Record<string, string>;
  readonly body?: string | Buffer;
  readonly signal: AbortSignal;
}

/** TLS takes a while to load, and a server on loopback needs none. */
export const moduleFor = async (protocol: string) => (protocol === 'https:' ? import('node:https') : http);

const unknownAuthority = /SELF_SIGNED_CERT|^UNABLE_TO_(?:VERIFY_LEAF_SIGNATURE|GET_ISSUER_CERT)/;

/** The error that says what went wrong, with the remedy where there is one. */
export function explained(error: NodeJS.ErrnoException): NodeJS.ErrnoException {
  // Trying several addresses gives an AggregateError with no message of its own.
  if (error instanceof AggregateError) return error.errors[0] as Error;
  if (unknownAuthority.test(error.code ?? ''))
    error.message =
      `the certificate is not trusted (${error.code}). ` +
      "If your company's authority signed it, set NODE_EXTRA_CA_CERTS to a PEM file with that authority's certificate";
  else if (/SSL routines.*(?:wrong version number|packet length too long)/.test(error.message))
    error.message = 'that port does not speak TLS. Check the port, and whether the address should start with http://';
  return error;
}

export async function exchange(url: URL, { body, ...options }: ExchangeOptions): Promise<IncomingMessage> {
  const { request } = await moduleFor(options.protocol ?? url.protocol);
  return new Promise((resolve, reject) =>
    request(url, options, resolve)
      // Unheard, a 101 would end the request with neither an answer nor an error.
      .on('upgrade', (response, socket) => {
        socket.destroy();
        reject(new Error(`it answered ${response.statusCode}`));
      })
      .on('error', (error) => reject(explained(error)))
      .end(body),
  );
}
