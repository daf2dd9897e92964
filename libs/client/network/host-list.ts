/** A list of hosts as people write `NO_PROXY`. Other programs read that too, so an entry that means nothing here is skipped. */
import { BlockList, isIP } from 'node:net';

/** Without the brackets of an IPv6 address. */
export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');
export const portOf = (url: URL): number => Number(url.port) || (url.protocol === 'https:' ? 443 : 80);

const familyOf = (address: string) => (isIP(address) === 4 ? 'ipv4' : 'ipv6');

function inRange(address: string, length = isIP(address) === 4 ? '32' : '128'): (host: string) => boolean {
  if (!/^\d+$/.test(length) || Number(length) > (isIP(address) === 4 ? 32 : 128)) return () => false;
  const range = new BlockList();
  range.addSubnet(address, Number(length), familyOf(address));
  return (host) => range.check(host, familyOf(host));
}

function hostTest(pattern: string): (host: string) => boolean {
  if (pattern === '*') return () => true;
  const [address = '', length] = pattern.split('/');
  if (isIP(address)) return inRange(address, length);
  // Windows' way to write a range: 192.168.*
  const [, start] = /^((?:\d+\.){1,3})\*(?:\.\*)*$/.exec(pattern) ?? [];
  if (start) return (host) => isIP(host) === 4 && host.startsWith(start);
  const domain = URL.parse(`http://${pattern.replace(/^\*?\.?|\.$/g, '')}`)?.hostname;
  return (host) => domain !== undefined && `.${host.replace(/\.$/, '')}`.endsWith(`.${domain}`);
}

function entryTest(written: string): (host: string, port: number) => boolean {
  const entry = written.replace(/^\w+:\/\/|\/$/g, '');
  const [, pattern = entry, only] = /^\[(.+)\](?::(\d+))?$/.exec(entry) ?? /^([^:]+):(\d+)$/.exec(entry) ?? [];
  const matches = hostTest(pattern);
  return (host, port) => (only === undefined || Number(only) === port) && matches(host);
}

export class HostList {
  private readonly entries;

  constructor(text = '') {
    this.entries = (text.match(/[^\s,;"']+/g) ?? []).map(entryTest);
  }

  /** No name is resolved, so an address or a range covers only a host that is an address. */
  has(host: string, port: number): boolean {
    return this.entries.some((matches) => matches(host, port));
  }
}

export const thisMachine = new HostList('localhost 127.0.0.0/8 0.0.0.0 ::/127');
