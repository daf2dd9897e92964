/** Reads one rule that names sites: a domain, `*.domain`, an address or a range. */
import { addressBits, rangeBits } from './address.js';
import { canonicalHost } from './host.js';

export type RuleReading = { readonly rule: string } | { readonly error: string };

const forms = 'write a domain (example.com), *.example.com, an address or a CIDR range';
const domain = /^[a-z\d_-]{1,63}(?:\.[a-z\d_-]{1,63})*$/;
const endsInNumber = /(?:^|\.)(?:\d+|0x[\da-f]*)\.?$/i;

export const refuse = (text: string, why: string): RuleReading => ({
  error: `${JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text)} ${why}`,
});

/** Gives the rule in the one spelling that look-ups use. Of a pasted URL, only the host counts. */
export function readBlocklistRule(written: string): RuleReading {
  const text = written.trim();
  if (text.length > 4096) return refuse(text, `is too long to be a rule; ${forms}`);
  if (isDomain(text) && !endsInNumber.test(text) && !text.includes('xn--')) return { rule: text };
  if (text.startsWith('||')) return readFilter(text);
  if (text.startsWith('@@')) return refuse(text, 'is an exception, and a blocklist has none; remove it');
  if (/^[^/]*#[@?$]?#/.test(text)) return refuse(text, 'hides part of a page and blocks no site; remove it');
  if (/\s/.test(text)) return refuse(text, `is not one rule; ${forms}`);

  // Threat feeds write example[.]com so that nobody follows the link.
  const plain = text.replaceAll('[.]', '.');
  const [, address, length] = /^\[?([\d.]+|[\da-f.]*:[\da-f.]*:[\da-f:.]*)\]?\/((?:[-\d].*)?)$/i.exec(plain) ?? [];
  if (address) {
    const rule = `${address.toLowerCase()}/${length}`;
    return rangeBits(rule)
      ? { rule }
      : refuse(text, 'is not a CIDR range; write an address and a prefix length, such as 10.0.0.0/8 or fd00::/8');
  }
  if (/^[^/:]*@/.test(plain)) return refuse(text, `looks like an e-mail address; ${forms}`);

  const [authority = ''] = plain.replace(/^(?:(?:[a-z][a-z\d+.-]*|\*):)?\/\//i, '').split(/[/?#]/, 1);
  return readHost(text, authority.slice(authority.lastIndexOf('@') + 1));
}

const isDomain = (name: string): boolean => name.length <= 253 && domain.test(name) && /^[a-z\d_]/.test(name);

function readHost(text: string, spelling: string): RuleReading {
  const wildcard = spelling.startsWith('*.');
  const bare = spelling.replace(/^\*?\./, '');
  if (bare.includes('*'))
    return refuse(text, 'has a * that is not a leading "*."; write *.example.com or a CIDR range');

  const host = canonicalHost(bare);
  const port = /^[^:[]*:([^:]*)$/.exec(bare)?.[1];
  if (!host || (port !== undefined && !/^\d+$/.test(port))) return refuse(text, `is not a host; ${forms}`);
  if (!addressBits(host.name)) {
    if (/^[\d.]+-[\d.]+$/.test(bare) || !isDomain(host.name)) return refuse(text, `is not a host; ${forms}`);
    return { rule: wildcard ? `*.${host.name}` : host.name };
  }
  // 10.1 and 010.0.0.1 are addresses to a browser, but seldom the one that the author meant.
  const standard = host.name.includes(':') || bare.replace(/\.?(?::\d+)?$/, '') === host.name;
  return standard && !wildcard
    ? { rule: host.name }
    : refuse(text, 'is not a full address; write four decimal numbers, or a CIDR range such as 10.0.0.0/8');
}

/** Options of an ad blocker's filter that still mean "block this site". */
const blockingOptions = /^(?:important|all|doc|document|popup|third-party|3p)$/;

function readFilter(text: string): RuleReading {
  const [, host, options] = /^\|\|([^/^$|]+)[/^]?\|?(?:\$(.*))?$/.exec(text) ?? [];
  return host && (options?.split(',') ?? []).every((option) => blockingOptions.test(option))
    ? readHost(text, host)
    : refuse(text, 'blocks only some requests to a site; write ||example.com^ to block all of it, or remove it');
}
