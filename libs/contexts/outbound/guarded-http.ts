/** Calls an address that a tenant chose. The addresses that pass the SSRF guard are the ones connected to. */
import { isIP } from 'node:net';
import { checkAddress, checkUrl } from '#engine';
import { hostOf } from '#client/network';
import { causeOf, isPublic, realNetwork, type Incoming, type Outgoing } from './network.js';
import { ProxyRoutes, type Route } from './proxy-routes.js';

export class OutboundError extends Error {
  /** An address that the guard `refused` stays refused. Any other failure may pass. */
  constructor(
    message: string,
    readonly refused: boolean,
  ) {
    super(message);
  }
}

interface Terms {
  /** Plain HTTP will do only inside a range that the operator allows. */
  readonly needsTls?: boolean;
}

function refuse(reason: string | undefined): void {
  if (reason) throw new OutboundError(`${reason} Only the operator can allow an internal range.`, true);
}

const withoutTls = () => new OutboundError('It must be an https address.', true);

export class GuardedHttp {
  /** `allowedRanges` are the operator's. No range opens a cloud metadata address. */
  constructor(
    private readonly allowedRanges: readonly string[],
    private readonly network = realNetwork,
    private readonly routes = new ProxyRoutes(),
  ) {}

  /** What can be told without DNS. Once the operator allows a range, an internal name may lead into it. */
  refuseObvious(url: URL, { needsTls }: Terms = {}): void {
    if (this.allowedRanges.length > 0 && !isIP(hostOf(url))) return;
    refuse(checkUrl(url.href, { exempt: this.allowedRanges }));
    if (needsTls && url.protocol !== 'https:' && !checkUrl(url.href)) throw withoutTls();
  }

  async send(request: Outgoing, terms: Terms = {}): Promise<Incoming> {
    try {
      const { addresses, proxy } = await this.routeTo(request.url, terms);
      return await this.network.send(request, addresses, proxy);
    } catch (error) {
      if (error instanceof OutboundError) throw error;
      const what =
        (error as Error).name === 'AbortError'
          ? `did not answer within ${request.timeout / 1000} seconds`
          : `could not be reached (${causeOf(error)})`;
      throw new OutboundError(`The endpoint ${what}.`, false);
    }
  }

  private async routeTo(url: URL, terms: Terms): Promise<Route> {
    this.refuseObvious(url, terms);
    const byName = this.routes.unresolved(url);
    if (byName) return byName;
    const addresses = await this.network.resolve(hostOf(url));
    for (const { address } of addresses) refuse(checkAddress(address, this.allowedRanges));
    if (terms.needsTls && url.protocol !== 'https:' && addresses.some(({ address }) => isPublic(address)))
      throw withoutTls();
    if (await this.routes.leadsToProxy(url, addresses, this.network))
      throw new OutboundError("It is the address of the server's own proxy, which can never be called.", true);
    return this.routes.resolved(url, addresses);
  }
}
