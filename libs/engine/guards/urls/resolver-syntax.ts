/** Translates what is published for DNS resolvers (Unbound, BIND, dnsmasq, Pi-hole and others) and proxies into the sites meant. */
import { addressBits } from './address.js';

const blockingZone = String.raw`(?:always_|inform_)?(?:deny|refuse|redirect|nxdomain|nodata|null)|static`;
const blockingOption = String.raw`important|all|popup|network|dnstype=~CNAME|dnsrewrite=(?:NXDOMAIN|REFUSED|0\.0\.0\.0|::)`;

/** The first group of each is the site. */
const forms = [
  // Unbound
  new RegExp(String.raw`^local-zone:\s*["']?([^\s"']+)["']?\s+["']?(?:${blockingZone})["']?$`, 'i'),
  /^local-data:\s*["']([^\s"']+)\s+(?:\d+\s+)?(?:IN\s+)?(?:A|AAAA)\s+[\da-f.:]+\s*["']$/i,
  // BIND's configuration, with an empty zone for each site
  /^zone\s+"([^\s"]+)"\s*(?:IN\s*)?\{\s*type\s+(?:master|primary)\s*;[^{}]*\};?$/i,
  // dnsmasq, with a comment or a sinkhole's address
  /^(?:address(?==\/[^/]+\/[\da-f.:#]*$)|(?:local|server)(?==\/[^/]+\/$))=\/([^/]+)\//i,
  // AdGuard Home
  new RegExp(String.raw`^(?:\|\|?|://)([^\s/^$|]+)(?:\^\|?(?:\$(?:(?:${blockingOption}),?)+)?|(?<=\]))$`, 'i'),
  /^([\w-]+\.[\w.-]+)(?:\^|\$network)$/,
  // SmartDNS
  /^address\s+\/([^/]+)\/#$/i,
  // Clash, Surge and Quantumult
  /^(?:- +)?(?:(?:DOMAIN|HOST)(?:-SUFFIX)?|IP-CIDR6?), *([^\s,]+)(?:, *(?:REJECT[\w-]*|no-resolve))*$/i,
  /^(?:- +)?["']?\+\.([^\s"']+)["']?$/,
  // Lists of wildcards and hosts files that were converted from a list with addresses in it
  /^(?:\*\.|(?:0\.0\.0\.0|127\.0\.0\.1|::1?)\s+)((?:\d+\.){3}\d+|[\da-f]+:[\da-f:]+)$/i,
];

/** Pi-hole's expression for a domain and its subdomains. */
const piHoleDomain = /^(?:\((?:\^\|\\\.|\\\.\|\^)\)|\^\(\.[*+]\\\.\)\?|\^)((?:[\w-]|\\\.)+)\$$/;

const record = /^(?:(\S+)\s+)??(?:(?:\d+[smhdw]?|IN)\s+){0,2}(SOA|NS|TXT|CNAME|A|AAAA)\s+(\S.*)$/i;

/** Reads one file from the top, because a zone file's lines depend on earlier ones. */
export class ResolverSyntax {
  #inZone = false;
  #origin = '';
  #inParentheses = false;

  /** Whether the line holds more of the timers of an SOA record that an earlier line began. */
  continues(line: string): boolean {
    const continues = this.#inParentheses && /^[\d\ssmhdw]*\)?$/i.test(line);
    this.#inParentheses = continues && !line.endsWith(')');
    return continues;
  }

  /** The sites that a line without its comment blocks: none for a heading. Undefined if it is not understood. */
  sitesIn(line: string): string[] | undefined {
    if (line.length > 4096) return undefined;
    if (/^(?:server|payload):$/i.test(line)) return [];
    for (const form of forms) {
      const site = form.exec(line)?.[1];
      if (site) return [site];
    }
    const escaped = piHoleDomain.exec(line)?.[1];
    return escaped ? [escaped.replaceAll('\\', '')] : this.#policyZoneSites(line);
  }

  /** A response policy zone (RPZ) names each site as the owner of a record. */
  #policyZoneSites(line: string): string[] | undefined {
    const [, directive, argument = ''] = /^\$(TTL|ORIGIN)\s+(\S+)$/i.exec(line) ?? [];
    if (directive) {
      if (directive.toUpperCase() === 'ORIGIN') this.#origin = argument.toLowerCase();
      return [];
    }
    const [, owner = '@', type = '', data = ''] = record.exec(line.toLowerCase()) ?? [];
    if (type === 'soa') {
      this.#inZone = true;
      this.#inParentheses = data.includes('(') && !data.includes(')');
      if (owner.endsWith('.')) this.#origin = owner;
    }
    if (!type || /^rpz-(?:passthru|tcp-only)\.$/.test(data)) return undefined;
    if (owner === '@' || !/^(?:cname|a|aaaa)$/.test(type)) return this.#inZone ? [] : undefined;
    if (type === 'cname' ? !data.endsWith('.') : !addressBits(data)) return undefined;

    const name = this.#origin && owner.endsWith(`.${this.#origin}`) ? owner.slice(0, -this.#origin.length - 1) : owner;
    if (name.endsWith('.rpz-ip')) return [rangeOf(name)];
    // The other triggers are about the client or the name server, not the site.
    return /\.rpz-(?:client-ip|nsip|nsdname)$/.test(name) ? undefined : [name];
  }
}

/** `24.0.2.0.192.rpz-ip` is 192.0.2.0/24, and `32.zz.db8.2001.rpz-ip` is 2001:db8::/32. */
function rangeOf(trigger: string): string {
  const [length, ...reversed] = trigger.split('.').slice(0, -1);
  const parts = reversed.toReversed();
  const isIpv4 = parts.length === 4 && !parts.includes('zz');
  return `${isIpv4 ? parts.join('.') : parts.join(':').replace(/:?zz:?/, '::')}/${length}`;
}
