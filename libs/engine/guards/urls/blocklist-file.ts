/** Reads a shared blocklist: plain lists, hosts files, ad blockers' and DNS resolvers' lists, pasted URLs. */
import { addressBits } from './address.js';
import { ResolverSyntax } from './resolver-syntax.js';
import { readBlocklistRule, refuse, type RuleReading } from './site-rule.js';

interface BlocklistFile {
  readonly rules: string[];
  /** The line of each rule, from 1. */
  readonly lines: number[];
  readonly errors: { readonly line: number; readonly message: string }[];
}

interface BlocklistOptions {
  /** Nobody will look at the errors, so a filter for pages or paths must not pass for a rule about its whole site. */
  readonly skipInvalid?: boolean;
  /** `*.example.com` stands for `example.com` too. */
  readonly includeApex?: boolean;
}

const comment = /^(?:[#!;]|\/\/(?:\s|$)|\[adblock[^\]]*\]$|$)/i;
const trailingComment = /\s(?:[#;]|\/\/)|(?<=^[^/#]*)#(?![@?$]?#)/;
/** What every hosts file says about the machine itself. */
const ownName = /^(?:localhost(?:[46]|[46]?\.localdomain[46]?)?|local|broadcasthost|ip6-[a-z]+|0\.0\.0\.0)$/i;

const filterListMark = /^[ \t]*(?:\[adblock|\|\||@@)/im;
/** In an ad blocker's list these match a part of a URL or a page: `example.com/ads/`, `.com^`, `example.com#%#…`. */
const partialFilter = /^(?:[^\s/?#]*(?:[/?]|#[@%$?]*#)|\.[^.]*$)/;
/** So do `||shop.` and `.ads.`, which would otherwise block a top-level domain. */
const partialName = /^(?:\|\||\.)?[\w-]+\.?(?:\$.*)?$/;
/** These have a slash too, and still name a whole site or range. */
const wholeSite = /^(?:\|\||[\da-f.:]+\/\d+(?:\s|$)|\w+=\/|(?:[a-z*]+:\/\/)?[\w*-]+\.[\w.-]+\/\*?$)/i;

const privoxyMark = /^[ \t]*\{[\s\\]{0,64}[+-][a-z]/m;
/** To Privoxy, `www.ads.` is a name with any ending. */
const openEnded = /^[^\s#]*\.(?:[\s#]|$)/;

const isPartial = (line: string): boolean =>
  partialName.test(line) || (partialFilter.test(line) && !wholeSite.test(line));

export function readBlocklistFile(text: string, { skipInvalid, includeApex }: BlocklistOptions = {}): BlocklistFile {
  const file: BlocklistFile = { rules: [], lines: [], errors: [] };
  const resolver = new ResolverSyntax();
  const isFilterList = skipInvalid && filterListMark.test(text);
  const isPrivoxy = skipInvalid && privoxyMark.test(text);
  /** In Privoxy's list, the `{…}` above a pattern says what is done with it. */
  let heading = '';

  /** Why a line that reads as a site does not mean that the site is blocked. */
  function objectionTo(line: string): string | undefined {
    if (isPrivoxy && !heading.includes('+block')) return 'is not in a {+block} section';
    const isPart = isPrivoxy
      ? isPartial(withoutComment(line)) || openEnded.test(line)
      : isFilterList && isPartial(line);
    return isPart ? 'matches part of a URL or of a page, not a site' : undefined;
  }

  function read(written: string): RuleReading[] {
    // Zero-width characters come with text copied from a page; Ctrl-Z ends some DOS files.
    const line = written
      .replace(/[\u200b\u2060\ufeff]/g, '')
      .replaceAll('\x1a', '')
      .trim();
    if (comment.test(line) || resolver.continues(withoutComment(line))) return [];
    if (line.startsWith('{')) heading = line;

    const readings = entriesOf(line).map(readBlocklistRule);
    if (readings.every((reading) => 'rule' in reading)) {
      const objection = objectionTo(line);
      return objection ? [refuse(line, objection)] : readings;
    }
    const sites = resolver.sitesIn(withoutComment(line));
    if (!sites) return readings;
    return sites.filter((site) => !ownName.test(site.replace(/\.$/, ''))).map(readBlocklistRule);
  }

  for (const [index, written] of text.split(/\r\n?|\n/).entries()) {
    for (const reading of read(written)) {
      if ('error' in reading) {
        file.errors.push({ line: index + 1, message: reading.error });
      } else {
        file.rules.push(includeApex ? reading.rule.replace(/^\*\./, '') : reading.rule);
        file.lines.push(index + 1);
      }
    }
  }
  return file;
}

function withoutComment(line: string): string {
  if (!/[#;/]/.test(line)) return line;
  const commentAt = line.slice(0, 4096).search(trailingComment);
  return commentAt < 0 ? line : line.slice(0, commentAt).trimEnd();
}

function entriesOf(line: string): string[] {
  if (/^[\w.-]+$/.test(line)) return [line];
  const dnsmasq = /^(?:address|local|server)=\/(.+)\/(?:#|0\.0\.0\.0|127\.0\.0\.1|::1?)?$/.exec(line)?.[1];
  if (dnsmasq) return dnsmasq.split('/');

  const entry = withoutComment(line);
  const [first = '', ...names] = entry.split(/\s+/);
  if (names.length > 0 && addressBits(first)) {
    const isHostsLine = names.every((name) => ownName.test(name) || /^[^/:]*\p{L}[^/:]*$/u.test(name.slice(0, 256)));
    if (isHostsLine) return names.filter((name) => !ownName.test(name));
  }
  // A list cut out of YAML, JSON or a spreadsheet keeps its dash, quotes or comma.
  const item = entry.replace(/^- +/, '').replace(/[,;]$/, '');
  return [item.replace(/^(["'])(.*)\1$/, '$2')];
}
