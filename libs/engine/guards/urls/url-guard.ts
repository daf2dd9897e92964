/** The one URL guard: the blocklist and SSRF, for fetch tools, tool calls and shell commands. */
import type { BlocklistSpec, GuardsSpec } from '../../policy-spec.js';
import type { Hit, Rule } from '../../rule.js';
import { rules } from '../rules.js';
import {
  canonicalHost,
  hasBackslashBeforeHost,
  hasOddAuthority,
  hostOf,
  hostsIn,
  parseUrl,
  possibleHosts,
  type Host,
} from './host.js';
import { indexOf, type SiteIndex } from './site-index.js';
import { Exemptions, internalKind, isInternalName, isMetadata } from './ssrf.js';

type Refusal = Omit<Hit, 'text'>;

export class UrlGuard {
  readonly #lists: readonly (readonly [BlocklistSpec, SiteIndex])[];
  readonly #exempt: Exemptions;
  readonly #ssrf: boolean;

  constructor({ blocklists, ssrf }: Pick<GuardsSpec, 'blocklists' | 'ssrf'>) {
    this.#lists = blocklists.map((list) => [list, indexOf(list)]);
    this.#exempt = new Exemptions(ssrf.exempt.map(({ value }) => value));
    this.#ssrf = ssrf.enabled;
  }

  /** A URL that a tool would fetch. `resolved` holds the addresses that the caller's DNS gave. */
  judge(text: string, resolved: readonly string[] = []): Hit[] {
    const refuse = (rule: Rule, reason: string): Hit[] => [{ rule, reason, text }];
    const url = parseUrl(text);
    if (!url) return refuse(rules.invalidUrl, 'This is not a full, valid URL, so where it leads cannot be known.');
    if (url.protocol !== 'http:' && url.protocol !== 'https:') {
      return refuse(rules.scheme, `Uses the scheme ${url.protocol.slice(0, 32)} and only http and https are fetched.`);
    }

    const named = hostOf(url.hostname);
    const hosts = hasOddAuthority(text) ? [named, ...possibleHosts(text)] : [named];
    for (const answer of resolved) {
      const address = canonicalHost(answer.trim());
      if (!address?.addresses.length) return refuse(rules.invalidUrl, 'An entry of "resolved" is not an IP address.');
      hosts.push(address);
    }
    const internal = (host: Host) => (this.#ssrf && !this.#vouchesFor(named, host) ? this.#internal(host) : undefined);
    const hits = hitsOf(text, [
      firstOf(hosts, (host) => this.#blocked(host)),
      firstOf(hosts, metadata) ?? firstOf(hosts, internal),
    ]);
    return hits.length === 0 && this.#ssrf && hasBackslashBeforeHost(text)
      ? refuse(rules.ambiguousUrl, 'Has a backslash before its "@", so different clients reach different hosts.')
      : hits;
  }

  /** A URL or host in a shell command, where `curl localhost:3000` is everyday work. */
  judgeLoosely(text: string): Hit[] {
    const hosts = hostsIn(text);
    return hitsOf(text, [firstOf(hosts, (host) => this.#blocked(host)), firstOf(hosts, metadata)]);
  }

  #blocked(host: Host): Refusal | undefined {
    for (const [list, index] of this.#lists) {
      const at = index.find(host);
      if (at === undefined) continue;
      const pattern = list.rules[at];
      const source = list.lines ? `${list.source}:${list.lines[at]}` : list.source;
      const reason = `Reaches a site that the blocklist closes with the rule "${pattern}" (${source}).`;
      return { rule: rules.blockedSite, reason, source, pattern };
    }
    return undefined;
  }

  /** An exempt name is exempt wherever it resolves to. */
  #vouchesFor(named: Host, host: Host): boolean {
    return this.#exempt.hasName(host.addresses.length > 0 ? named : host);
  }

  #internal(host: Host): Refusal | undefined {
    if (isInternalName(host)) {
      return { rule: rules.internalName, reason: 'Reaches this machine or a name on its internal network.' };
    }
    const kind = firstOf(host.addresses, (one) => (this.#exempt.hasAddress(one) ? undefined : internalKind(one)));
    return kind ? { rule: rules.privateAddress, reason: `Reaches ${host.name}, a ${kind} address.` } : undefined;
  }
}

const metadata = (host: Host): Refusal | undefined =>
  isMetadata(host)
    ? { rule: rules.metadata, reason: `Reaches ${host.name}, a cloud metadata service that hands out credentials.` }
    : undefined;

const hitsOf = (text: string, refusals: (Refusal | undefined)[]): Hit[] =>
  refusals.flatMap((refusal) => (refusal ? [{ ...refusal, text }] : []));

function firstOf<T, R>(items: readonly T[], pick: (item: T) => R | undefined): R | undefined {
  for (const item of items) {
    const picked = pick(item);
    if (picked !== undefined) return picked;
  }
  return undefined;
}

const guardExempting = (exempt: readonly string[]): UrlGuard =>
  new UrlGuard({
    blocklists: [],
    ssrf: { enabled: true, exempt: exempt.map((value) => ({ value, source: 'builtin' })) },
  });

/** Why the server must not call this URL itself, if it must not. `resolved` are the addresses it would connect to. */
export const checkUrl = (
  url: string,
  { resolved = [], exempt = [] }: { resolved?: readonly string[]; exempt?: readonly string[] } = {},
): string | undefined => guardExempting(exempt).judge(url, resolved)[0]?.reason;

/** Why the server must not connect to this address, if it must not. */
export const checkAddress = (address: string, exempt: readonly string[] = []): string | undefined =>
  checkUrl('https://address.invalid/', { resolved: [address], exempt });
