/** The hosts that a URL or an address in an action stands for. */
import type { UrlResource } from '../guards/resources.js';
import { authorityOf, canonicalHost, hostsIn, type Host } from '../guards/urls/host.js';
import { internalKind } from '../guards/urls/ssrf.js';

/** Whatever an unknown part holds, it comes after the host. */
const FIXED_HOST = /^(?:[a-z][a-z\d+.-]*:\/\/)?(?:[\w.-]+@)?[\w.-]+(?::\d+)?[/?#]/i;
/** Some programs expand these in a host's name. */
const PATTERN = /[*{]|(?<!^|@)\[/;

export interface NamedHosts {
  /** Each that some client would reach. */
  readonly hosts: readonly Host[];
  /** The addresses that the caller's DNS gave. */
  readonly resolved: readonly Host[];
  /** It leads to none but `hosts`. */
  readonly isCertain: boolean;
}

const found = new WeakMap<UrlResource, NamedHosts>();

export function hostsOf(resource: UrlResource): NamedHosts {
  let named = found.get(resource);
  if (!named) {
    const { url, known = true, resolved = [] } = resource;
    const hosts = hostsIn(url);
    named = {
      hosts,
      resolved: resolved.flatMap((address) => canonicalHost(address.trim()) ?? []),
      isCertain: hosts.length > 0 && (known || FIXED_HOST.test(url)) && !PATTERN.test(authorityOf(url)),
    };
    found.set(resource, named);
  }
  return named;
}

const isLoopback = ({ name, addresses }: Host): boolean =>
  name === 'localhost' || (addresses.length > 0 && addresses.every((address) => internalKind(address) === 'loopback'));

/** Whether the URL is visited, and may lead off this machine. */
export function leavesMachine(resource: UrlResource): boolean {
  if (resource.named) return false;
  const { hosts, isCertain } = hostsOf(resource);
  return !isCertain || resource.invocation?.remote === true || !hosts.every(isLoopback);
}
