/** IP addresses and ranges as strings of bits, so that "lies in a range" is "starts with". */
import ipaddr from 'ipaddr.js';

/** `4` or `6` for the family, then one character a bit. A range is the prefix that its addresses share. */
export type Bits = string;

const dottedQuad = /^(?:(?:0|[1-9]\d{0,2})\.){3}(?:0|[1-9]\d{0,2})$/;
const byteBits = Array.from({ length: 256 }, (_, byte) => byte.toString(2).padStart(8, '0'));

/** Reads the standard spellings only; `canonicalHost` turns the others into these. */
export function addressBits(text: string): Bits | undefined {
  if (dottedQuad.test(text)) {
    const bytes = text.split('.').map(Number);
    return bytes.every((byte) => byte < 256) ? toBits('4', bytes) : undefined;
  }
  return text.includes(':') && ipaddr.IPv6.isValid(text)
    ? toBits('6', ipaddr.IPv6.parse(text).toByteArray())
    : undefined;
}

const toBits = (family: string, bytes: number[]): Bits => family + bytes.map((byte) => byteBits[byte]).join('');

const mapped = `6${'0'.repeat(80)}${'1'.repeat(16)}`;

/** An address or a CIDR range. One written in IPv4-mapped form is the IPv4 range. */
export function rangeBits(text: string): Bits | undefined {
  const [address = '', length, ...rest] = text.split('/');
  const bits = addressBits(address);
  if (!bits || rest.length > 0) return undefined;
  if (length !== undefined && (!/^\d{1,3}$/.test(length) || Number(length) >= bits.length)) return undefined;
  const range = length === undefined ? bits : bits.slice(0, Number(length) + 1);
  return range.startsWith(mapped) ? `4${range.slice(mapped.length)}` : range;
}

/** A test for a fixed list of ranges, which are parsed on first use. */
export function within(...ranges: string[]): (address: Bits) => boolean {
  let prefixes: Bits[] | undefined;
  return (address) =>
    (prefixes ??= ranges.flatMap((range) => rangeBits(range) ?? [])).some((prefix) => address.startsWith(prefix));
}

const endsInIpv4 = within('::/96', '::ffff:0:0:0/96', '64:ff9b::/96', '64:ff9b:1::/48');
const is6to4 = within('2002::/16');
const isTeredo = within('2001::/32');
const isOwnIpv6 = within('::/127');

/** The address, and the IPv4 address that a mapped, NAT64, 6to4 or Teredo address stands for. */
export function destinations(address: Bits): Bits[] {
  if (address.startsWith('4') || isOwnIpv6(address)) return [address];
  const last = address.slice(-32);
  if (address.startsWith(mapped)) return [`4${last}`];
  if (endsInIpv4(address)) return [address, `4${last}`];
  if (is6to4(address)) return [address, `4${address.slice(17, 49)}`];
  if (isTeredo(address)) return [address, `4${last.replace(/./g, (bit) => (bit === '0' ? '1' : '0'))}`];
  return [address];
}
