/** Which proxy the usual variables choose for an address. */
import { unescape } from 'node:querystring';
import { HostList, hostOf, portOf, thisMachine } from './host-list.js';

export interface ProxyServer {
  /** Without the user and the password, so it may be shown. */
  readonly url: URL;
  /** The variable or the option that names it. */
  readonly source: string;
  readonly headers: { readonly 'proxy-authorization'?: string };
}

/** The request did not get through the proxy. */
export class ProxyError extends Error {
  override name = 'ProxyError';
  /** The cause without the proxy's address, which a tenant is not told. */
  readonly code: string;

  /** `fault` is the status that the proxy answered, or else a few words. */
  constructor(
    message: string,
    readonly fault: number | string,
  ) {
    super(message);
    this.code = `proxy: ${fault}`;
  }
}

/** Not by `URL`: people leave `#` and `/` in a password unescaped, and it would take the password's start for the host. */
function partsOf(proxy: string) {
  const [, scheme = 'http', user, address] = /^(?:([a-z][a-z\d]*):\/\/)?(?:(.*)@)?(.*)$/is.exec(proxy.trim()) ?? [];
  return { scheme, user, address };
}

/** With another password, if it has one. A user that stands alone is a token, and is replaced too. */
export function withPassword(proxy: string, password: string): string {
  const { scheme, user, address } = partsOf(proxy);
  return user ? `${scheme}://${user.slice(0, user.indexOf(':') + 1)}${password}@${address}` : proxy;
}

/** No error repeats `text`, which may hold a password. */
export function parseProxy(text: string, source: string): ProxyServer {
  const unusable = (why: string) =>
    new ProxyError(`${source} ${why}. Write it as http://HOST:PORT or http://USER:PASSWORD@HOST:PORT`, 'bad setting');
  const { scheme, user, address } = partsOf(text);
  if (!/^https?$/i.test(scheme)) throw unusable(`names a ${scheme}:// proxy, and only HTTP proxies are supported`);
  const url = URL.parse(`${scheme}://${address}`);
  if (!url || url.href !== `${url.origin}/`) throw unusable("is not a proxy's address");
  if (!user) return { url, source, headers: {} };
  const credentials = Buffer.from(unescape(user.includes(':') ? user : `${user}:`)).toString('base64');
  return { url, source, headers: { 'proxy-authorization': `Basic ${credentials}` } };
}

export class Proxies {
  private readonly exempt: HostList;

  constructor(private readonly environment: NodeJS.ProcessEnv) {
    this.exempt = new HostList(this.variable('no_proxy')?.value);
  }

  /** Throws if the variable that applies is unusable: going round the proxy instead would be a surprise. */
  for(url: URL): ProxyServer | undefined {
    return this.bypasses(hostOf(url), portOf(url)) ? undefined : this.forProtocol(url.protocol);
  }

  forProtocol(protocol: string): ProxyServer | undefined {
    const own = this.variable(protocol === 'https:' ? 'https_proxy' : 'http_proxy');
    if (own) return parseProxy(own.value, own.name);
    // This one is often a SOCKS proxy, set for other programs.
    const general = this.variable('all_proxy');
    return general && !/^(?!https?:)\w+:\/\//i.test(general.value)
      ? parseProxy(general.value, general.name)
      : undefined;
  }

  bypasses(host: string, port: number): boolean {
    return thisMachine.has(host, port) || this.exempt.has(host, port);
  }

  /** Lower case wins, as in curl. An env file may have left the quotes on. */
  private variable(lowerCase: string) {
    return [lowerCase, lowerCase.toUpperCase()]
      .map((name) => ({ name, value: this.environment[name]?.trim().replace(/^(["'])(.*)\1$/, '$2') ?? '' }))
      .find(({ value }) => value !== '');
  }
}
