/** The way to a tenant's address where the server has a proxy. Only public addresses are reached through it. */
import type { LookupAddress } from 'node:dns';
import { isIP } from 'node:net';
import { checkUrl } from '#engine';
import type { Settings } from '#settings';
import { HostList, hostOf, portOf, Proxies, ProxyError, thisMachine, type ProxyServer } from '#client/network';
import { causeOf, isPublic, type Network } from './network.js';

export interface Route {
  readonly addresses: LookupAddress[];
  readonly proxy?: ProxyServer;
}

async function addressesOf(proxy: URL, network: Network): Promise<string[]> {
  const found = await network.resolve(hostOf(proxy)).catch((error: Error) => {
    throw new ProxyError(error.message, causeOf(error));
  });
  return found.map(({ address }) => address);
}

export class ProxyRoutes {
  /** Why a variable cannot be used. Calls that need it fail. */
  readonly faults = new Set<string>();
  private readonly proxies: Proxies;
  private readonly byName: HostList;
  /** By origin, since both protocols usually have the same one. */
  private readonly servers = new Map<string, URL>();

  constructor({ variables, byName }: Settings['proxy'] = { variables: {}, byName: [] }) {
    this.proxies = new Proxies(variables);
    this.byName = new HostList(byName.join());
    for (const protocol of ['https:', 'http:']) {
      try {
        const url = this.proxies.forProtocol(protocol)?.url;
        if (url) this.servers.set(url.origin, url);
      } catch (error) {
        this.faults.add(`${(error as Error).message}.`);
      }
    }
  }

  /**
   * The route of a name that the operator lets the proxy resolve. It must look public, and be called over TLS, so that
   * wherever the proxy connects, nothing is sent unless that host has a certificate for the name.
   */
  unresolved(url: URL): Route | undefined {
    const name = hostOf(url).replace(/\.$/, '');
    if (url.protocol !== 'https:' || !this.byName.has(name, portOf(url))) return undefined;
    if (isIP(name) || !name.includes('.') || checkUrl(url.href)) return undefined;
    if ([...this.servers.values()].some((server) => hostOf(server).replace(/\.$/, '') === name)) return undefined;
    const proxy = this.proxies.for(url);
    return proxy && { addresses: [{ address: name, family: 0 }], proxy };
  }

  /** An allowed range is one of the server's network. At the proxy, the same address would be another machine. */
  resolved(url: URL, addresses: LookupAddress[]): Route {
    const direct = addresses.filter(({ address }) => !isPublic(address) || this.proxies.bypasses(address, portOf(url)));
    return direct.length > 0 ? { addresses: direct } : { addresses, proxy: this.proxies.for(url) };
  }

  /**
   * Whether one of the addresses is a proxy's own. The other ports of an internal one are the operator's to allow. Those
   * of a public one are not: the proxy would call them from inside its firewall.
   */
  async leadsToProxy(url: URL, addresses: LookupAddress[], network: Network): Promise<boolean> {
    const port = portOf(url);
    for (const server of this.servers.values()) {
      const exposed = addresses.filter(({ address }) => port === portOf(server) || isPublic(address));
      if (exposed.length === 0) continue;
      const own = await addressesOf(server, network);
      const [named, isLocal] = [new HostList(own.join()), own.some((address) => thisMachine.has(address, port))];
      const isOwn = (address: string) => named.has(address, port) || (isLocal && thisMachine.has(address, port));
      if (exposed.some(({ address }) => isOwn(address))) return true;
    }
    return false;
  }
}
