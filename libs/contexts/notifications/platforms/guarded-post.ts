/** Posts to an address that a tenant chose. The addresses that pass the SSRF guard are the ones connected to. */
import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { request as http } from 'node:http';
import { request as https } from 'node:https';
import { isIP } from 'node:net';
import { checkAddress, checkUrl } from '#engine';
import { DeliveryError, requestTimeout } from './platform.js';

interface Post {
  readonly url: URL;
  readonly headers: Record<string, string>;
  readonly body: string;
}

interface Answer {
  readonly status: number;
  readonly retryAfter: number;
}

export interface Network {
  resolve(host: string): Promise<LookupAddress[]>;
  /** Must connect to `addresses` alone, and follow no redirect. */
  send(post: Post, addresses: LookupAddress[]): Promise<Answer>;
}

const realNetwork: Network = {
  resolve: (host) => lookup(host, { all: true }),
  send: ({ url, headers, body }, addresses) =>
    new Promise((resolve, reject) => {
      const options = {
        method: 'POST',
        headers,
        agent: false,
        autoSelectFamily: true,
        signal: AbortSignal.timeout(requestTimeout),
      };
      (url.protocol === 'https:' ? https : http)(
        url,
        { ...options, lookup: (_host, _options, done) => done(null, addresses) },
        (response) => {
          resolve({ status: response.statusCode ?? 0, retryAfter: Number(response.headers['retry-after']) || 0 });
          response.destroy();
        },
      )
        .on('error', reject)
        .end(body);
    }),
};

const hostOf = (url: URL) => url.hostname.replace(/^\[|\]$/g, '');

export class GuardedPoster {
  /** `allowedRanges` are the operator's. No range opens a cloud metadata address. */
  constructor(
    private readonly allowedRanges: readonly string[],
    private readonly network = realNetwork,
  ) {}

  /** What can be told without DNS. Once the operator allows a range, an internal name may lead into it. */
  refuseObvious(url: URL): void {
    const undecided = this.allowedRanges.length > 0 && !isIP(hostOf(url));
    if (!undecided) this.refuse(checkUrl(url.href, { exempt: this.allowedRanges }));
  }

  async post(post: Post): Promise<Answer> {
    const unreachable = (error: NodeJS.ErrnoException): never => {
      const what =
        error.name === 'AbortError'
          ? `did not answer within ${requestTimeout / 1000} seconds`
          : `could not be reached (${error.code ?? error.name})`;
      throw new DeliveryError(`The endpoint ${what}.`, 'transient');
    };
    this.refuseObvious(post.url);
    const addresses = await this.network.resolve(hostOf(post.url)).catch(unreachable);
    for (const { address } of addresses) this.refuse(checkAddress(address, this.allowedRanges));
    return this.network.send(post, addresses).catch(unreachable);
  }

  private refuse(reason: string | undefined): void {
    if (reason) throw new DeliveryError(`${reason} Only the operator can allow an internal range.`, 'permanent');
  }
}
