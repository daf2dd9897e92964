/** Reads a shared blocklist: plain lists, hosts files, ad blockers' and dnsmasq's lists, pasted URLs. */
import { addressBits } from './address.js';
import { readBlocklistRule } from './site-rule.js';

export interface BlocklistFile {
  readonly rules: string[];
  /** The line of each rule, from 1. */
  readonly lines: number[];
  readonly errors: { readonly line: number; readonly message: string }[];
}

const remark = /^(?:[#!;]|\/\/(?:\s|$)|\[adblock[^\]]*\]$|$)/i;
const trailingRemark = /\s(?:[#;]|\/\/)|(?<=^[^/#]*)#(?![@?$]?#)/;
/** What every hosts file says about the machine itself. */
const ownName = /^(?:localhost(?:[46]|[46]?\.localdomain[46]?)?|local|broadcasthost|ip6-[a-z]+|0\.0\.0\.0)$/i;

export function readBlocklistFile(text: string): BlocklistFile {
  const file: BlocklistFile = { rules: [], lines: [], errors: [] };
  let line = 0;
  for (const written of text.split(/\r\n?|\n/)) {
    line++;
    for (const entry of entriesOf(written)) {
      const reading = readBlocklistRule(entry);
      if ('error' in reading) {
        file.errors.push({ line, message: reading.error });
      } else {
        file.rules.push(reading.rule);
        file.lines.push(line);
      }
    }
  }
  return file;
}

function entriesOf(written: string): string[] {
  if (/^[\w.-]+$/.test(written)) return [written];
  // Zero-width characters come with text copied from a page; Ctrl-Z ends some DOS files.
  const line = written
    .replace(/[\u200b\u2060\ufeff]/g, '')
    .replaceAll('\x1a', '')
    .trim();
  if (remark.test(line)) return [];

  const dnsmasq = /^(?:address|local|server)=\/(.+)\/(?:#|0\.0\.0\.0|127\.0\.0\.1|::1?)?$/.exec(line)?.[1];
  if (dnsmasq) return dnsmasq.split('/');

  const remarkAt = line.slice(0, 4096).search(trailingRemark);
  const entry = remarkAt < 0 ? line : line.slice(0, remarkAt).trimEnd();
  const [first = '', ...names] = entry.split(/\s+/);
  if (names.length > 0 && addressBits(first)) {
    const isHostsLine = names.every((name) => ownName.test(name) || /^[^/:]*\p{L}[^/:]*$/u.test(name.slice(0, 256)));
    if (isHostsLine) return names.filter((name) => !ownName.test(name));
  }
  // A list cut out of YAML, JSON or a spreadsheet keeps its dash, quotes or comma.
  const item = entry.replace(/^- +/, '').replace(/[,;]$/, '');
  return [item.replace(/^(["'])(.*)\1$/, '$2')];
}
