/** Finds the hosts that a URL can mean, each in one spelling. */
import { addressBits, destinations, type Bits } from './address.js';

export interface Host {
  /** Lower case, punycode, no trailing dot, no brackets; an address in its standard form. */
  readonly name: string;
  /** Where it leads, when that can be told without DNS. */
  readonly addresses: readonly Bits[];
}

export function parseUrl(text: string): URL | undefined {
  return URL.canParse(text) ? new URL(text) : undefined;
}

/** Public DNS services that answer with the address written in the name. */
const echoingDns = /(?:^|[.-])((?:\d{1,3}[.-]){3}\d{1,3}|[0-9a-f]{8})\.(?:nip\.io|sslip\.io|xip\.io|traefik\.me)$/;

/** From `URL.hostname`, which has already undone case, percent-encoding, IDN and the numeric forms of IPv4. */
export function hostOf(hostname: string): Host {
  let end = hostname.length;
  while (hostname[end - 1] === '.') end--;
  // With two trailing dots, a number is not yet read as an address.
  if (end > 0 && end < hostname.length - 1) return canonicalHost(hostname.slice(0, end)) ?? { name: '', addresses: [] };

  const name = hostname.startsWith('[') ? hostname.slice(1, -1) : hostname.slice(0, end);
  const address = addressBits(name);
  if (address) return { name, addresses: destinations(address) };
  const echoed = echoingDns.exec(name)?.[1]?.replaceAll('-', '.');
  const target = echoed && canonicalHost(echoed.includes('.') ? echoed : `0x${echoed}`);
  return { name, addresses: target ? target.addresses : [] };
}

/** From `HOST`, `HOST:PORT`, or an IPv6 address with or without brackets and zone. */
export function canonicalHost(text: string): Host | undefined {
  const ipv6 = /^\[([^\]%]*)/.exec(text)?.[1] ?? /^([\da-f]*:[\da-f]*:[\da-f:.]*)(?:%|$)/i.exec(text)?.[1];
  const url = parseUrl(`http://${ipv6 === undefined ? text.split(':', 1).join('') : `[${ipv6}]`}/`);
  return url && hostOf(url.hostname);
}

export const authorityOf = (url: string): string =>
  /^(?:[a-z][a-z\d+.-]*:[/\\]+|https?:|\/\/)?([^/?#]*)/i.exec(url.trim())?.[1] ?? '';

const maxUserParts = 8;

/**
 * Every host that some client finds in the text. Browsers end the authority at a backslash and curl does not; some
 * take the first `@` and some the last; some stop at white space. The scheme may be missing, as in `git@host:repo`.
 */
export function possibleHosts(url: string): Host[] {
  const authority = authorityOf(url);
  const parts = authority.split('@');
  const [beforeBreak = ''] = authority.split(/[\\\s\0]/, 1);
  const spellings = new Set([
    ...(parts.length > 1 ? parts.slice(1, maxUserParts) : []),
    parts.at(-1) ?? '',
    beforeBreak.slice(beforeBreak.lastIndexOf('@') + 1),
  ]);
  // A shell variable may follow the host directly: `https://example.com$path`.
  for (const spelling of spellings) spellings.add(spelling.split(/[$`;\s]/, 1).join(''));
  return [...spellings].flatMap((spelling) => canonicalHost(spelling) ?? []);
}

/** As `possibleHosts`, with a quick way for the usual URL. */
export function hostsIn(text: string): Host[] {
  const url = /^https?:/i.test(text) && !hasOddAuthority(text) ? parseUrl(text) : undefined;
  return url ? [hostOf(url.hostname)] : possibleHosts(text.replace(/[\t\r\n]/g, ''));
}

/** Whether clients may disagree on the host, which spares the usual URL a second reading. */
export const hasOddAuthority = (url: string): boolean => /[@\\\s;$`\0]/.test(authorityOf(url));

/** Browsers read `a\@b` as the host `a`, and most other clients as `b`. */
export const hasBackslashBeforeHost = (url: string): boolean => {
  const authority = authorityOf(url);
  return authority.slice(0, authority.lastIndexOf('@') + 1).includes('\\');
};
