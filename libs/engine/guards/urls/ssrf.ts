/** Tells hosts inside the network from those on the internet. */
import { spend } from '../../effort.js';
import { rangeBits, within, type Bits } from './address.js';
import { canonicalHost, type Host } from './host.js';
import { readBlocklistRule } from './site-rule.js';

const metadataNames = new Set([
  'metadata',
  'metadata.google.internal',
  'metadata.goog',
  'metadata.tencentyun.com',
  'metadata.platformequinix.com',
  'instance-data',
  'instance-data.ec2.internal',
]);

const metadataAddresses = [
  '169.254.169.254',
  '169.254.170.2', // Amazon ECS
  '169.254.170.23', // Amazon EKS
  'fd00:ec2::254',
  'fd00:ec2::23',
  'fd20:ce::254', // Google Cloud
  '168.63.129.16', // Azure
  '100.100.100.200', // Alibaba Cloud
  '192.0.0.192', // Oracle Cloud
  '169.254.0.23', // Tencent Cloud
  '169.254.42.42', // Scaleway
];
const isMetadataAddress = within(...metadataAddresses);

export const isMetadata = (host: Host): boolean =>
  metadataNames.has(host.name) || host.addresses.some(isMetadataAddress);

const isLinkLocal = within('169.254.0.0/16', 'fe80::/10');

const addressKinds = Object.entries({
  loopback: within('127.0.0.0/8', '0.0.0.0/8', '::/127'),
  private: within('10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', 'fc00::/7', 'fec0::/10', '64:ff9b:1::/48'),
  'link-local': isLinkLocal,
  shared: within('100.64.0.0/10'),
  reserved: within('192.0.0.0/24', '198.18.0.0/15', '224.0.0.0/3', 'ff00::/8'),
});

/** `loopback`, `private` and so on; nothing for a public address. */
export const internalKind = (address: Bits): string | undefined => addressKinds.find(([, has]) => has(address))?.[0];

/** The last three are public names for 127.0.0.1. */
const internalName =
  /(?:^|\.)(?:localhost|internal|local|localdomain|home\.arpa|ip6-localhost|ip6-loopback|localtest\.me|lvh\.me|vcap\.me)$/;

export const isInternalName = (host: Host): boolean => internalName.test(host.name);

const entryCost = 0.1;

/** Hosts that a tenant lets through. Unlike a blocklist rule, a name does not cover its subdomains. */
export class Exemptions {
  readonly #names: string[] = [];
  readonly #ranges: Bits[] = [];

  constructor(entries: readonly string[]) {
    for (const reading of entries.map(readBlocklistRule)) {
      if ('error' in reading) continue;
      const range = rangeBits(reading.rule);
      if (range) this.#ranges.push(range);
      else this.#names.push(reading.rule);
    }
  }

  hasName({ name }: Host): boolean {
    spend(entryCost * this.#names.length);
    return this.#names.some((entry) => (entry.startsWith('*.') ? name.endsWith(entry.slice(1)) : name === entry));
  }

  hasAddress(address: Bits): boolean {
    spend(entryCost * this.#ranges.length);
    return this.#ranges.some((range) => address.startsWith(range));
  }
}

/** Why the exemption is refused, if it is. A wide range is accepted: the metadata addresses in it stay closed. */
export function checkSsrfExemption(text: string): string | undefined {
  const reading = readBlocklistRule(text);
  if ('error' in reading) return reading.error;
  const range = rangeBits(reading.rule);
  if (!reading.rule.includes('/') && /(?:\]|^[^:]*):\d|[^/]\/[^/]/.test(text.replace(/^\w+:\/\//, ''))) {
    return `an exemption covers every port and path of a host; write "${reading.rule}" if that is what you mean`;
  }
  const host = canonicalHost(reading.rule.split('/', 1).join(''));
  const coversMetadata =
    range !== undefined && isLinkLocal(range) && metadataAddresses.some((one) => rangeBits(one)?.startsWith(range));
  return coversMetadata || (host && isMetadata(host))
    ? `"${text}" reaches a cloud metadata service, which can never be exempted; remove it or name a narrower range`
    : undefined;
}
