/** The forms of `GATEHOUSE_REDIS_URL`. No message quotes the URL: a password that lacks its escapes can be any part of it. */
import { isIPv6 } from 'node:net';
import { z } from 'zod';

interface Address {
  readonly host: string;
  readonly port: number;
}

interface Credentials {
  readonly username?: string;
  readonly password?: string;
}

interface Group {
  /** The Sentinels, or some of the Cluster's nodes. */
  readonly addresses: Address[];
  readonly tls: boolean;
  readonly credentials: Credentials;
}

export type RedisUrl =
  | { readonly mode: 'standalone'; readonly href: string }
  | ({ readonly mode: 'cluster' } & Group)
  | ({
      readonly mode: 'sentinel';
      readonly name: string;
      readonly db: number;
      readonly sentinelCredentials: Credentials;
    } & Group);

export const redisUrlForms = {
  standalone: 'redis://HOST:PORT',
  sentinel: 'redis+sentinel://HOST:PORT,HOST:PORT/NAME',
  cluster: 'redis+cluster://HOST:PORT,HOST:PORT',
};

/** `URL` cannot read a list of hosts. */
const groupUrl =
  /^redis(?<tls>s?)\+(?<mode>sentinel|cluster):\/\/(?:(?<user>[^/?#]*)@)?(?<hosts>[^/?#]*)(?<path>[^?#@]*)(?:\?(?<query>[^#]*))?$/i;
const hostAndPort = /^(?:\[(?<ipv6>.+)\]|(?<name>[\w.-]+))(?::(?<port>\d+))?$/;
const escapes = 'In a password, write / ? # @ & and % as %2F %3F %23 %40 %26 and %25.';

class Fault extends Error {}

export const RedisUrl = z.string().transform((text, context) => {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof Fault || error instanceof URIError)) throw error;
    context.addIssue(error instanceof Fault ? error.message : `it has a % that begins no escape. ${escapes}`);
    return z.NEVER;
  }
});

function parse(text: string): RedisUrl {
  if (/^rediss?:/i.test(text) && URL.canParse(text) && !new URL(text).host.includes(','))
    return { mode: 'standalone', href: text };
  const parts = groupUrl.exec(text)?.groups;
  if (!parts) {
    const { standalone, sentinel, cluster } = redisUrlForms;
    throw new Fault(`expected ${standalone}, ${sentinel} or ${cluster}, or the same with rediss for TLS. ${escapes}`);
  }
  const { tls, mode = '', user = '', hosts = '', path = '', query = '' } = parts;
  const [username, password] = splitAt(':', user);
  const group = { tls: Boolean(tls), credentials: { username, password } };

  if (mode.toLowerCase() === 'cluster') {
    const addresses = parseAddresses(hosts, 6379);
    if (query || !/^(\/0?)?$/.test(path))
      throw new Fault(`a Cluster has no name, database number or options: expected ${redisUrlForms.cluster}`);
    return { mode: 'cluster', addresses, ...group };
  }

  const addresses = parseAddresses(hosts, 26_379);
  const [, name, db = 0] = /^\/([^/]+)(?:\/(\d+)?)?$/.exec(path) ?? [];
  if (!name)
    throw new Fault(
      `expected the master's name after the Sentinels, and then at most a database number: ${redisUrlForms.sentinel}/0`,
    );
  const options = query.split('&').filter(Boolean);
  const { sentinel_username, sentinel_password, ...unknown }: Record<string, string | undefined> = Object.fromEntries(
    options.map((option) => splitAt('=', option)),
  );
  if (Object.keys(unknown).length > 0)
    throw new Fault(`the only options are sentinel_username and sentinel_password. ${escapes}`);
  // A Sentinel that needs no password accepts any for its default user.
  const sentinelCredentials = { username: sentinel_username, password: sentinel_password ?? password };
  return { mode: 'sentinel', addresses, name: decodeURIComponent(name), db: Number(db), sentinelCredentials, ...group };
}

function parseAddresses(list: string, defaultPort: number): Address[] {
  return list.split(',').map((text, index) => {
    const { ipv6, name, port = defaultPort } = hostAndPort.exec(text.trim())?.groups ?? {};
    const host = ipv6 && isIPv6(ipv6) ? ipv6 : name;
    if (host && Number(port) >= 1 && Number(port) <= 65_535) return { host, port: Number(port) };
    throw new Fault(`address ${index + 1} is not HOST, HOST:PORT or [IPV6]:PORT. ${escapes}`);
  });
}

/** The decoded texts before and after the first `separator`; undefined where one is empty. */
function splitAt(separator: string, text: string): (string | undefined)[] {
  const [first = '', ...rest] = text.split(separator);
  return [first, rest.join(separator)].map((part) => decodeURIComponent(part) || undefined);
}
