/** Scans a file's content and permissions. A finding names a line and never quotes it. */
import type { FileAction } from '#contract';
import type { GuardsSpec } from '../../policy-spec.js';
import type { Hit, Rule } from '../../rule.js';
import { protectionsOf } from '../paths/classify.js';
import { pathMatcher, splitPath } from '../paths/path-glob.js';
import { compileRegex } from '../regex.js';
import { rules } from '../rules.js';
import type { Secret } from '../secrets/secret.js';
import { findPrivateKeys } from '../secrets/tokens.js';
import { asRead, hiddenCharacters } from './hidden-unicode.js';
import { injections } from './injections.js';
import { maliciousCode } from './malicious-code.js';
import { judgeMode } from './permissions.js';
import type { FileKind, Occurrence, Signature } from './signature.js';

/** More would not change the verdict, and would bury the other findings. */
const maxLinesPerRule = 20;
/** Shorter bodies are placeholders in documentation. */
const minKeyLength = 40;

export class Scanner {
  readonly #enabled: boolean;
  readonly #custom;

  constructor({ enabled, rules: custom }: GuardsSpec['scanning']) {
    this.#enabled = enabled;
    this.#custom = custom.map((rule) => ({
      ...rule,
      regex: compileRegex(rule.pattern),
      scopes: rule.paths.map(pathMatcher),
    }));
  }

  /** `places` are the file's normalised paths: as it was named, then with links resolved. */
  scan(
    places: readonly string[],
    { content, mode }: Pick<FileAction, 'content' | 'mode'>,
    recorded: readonly Hit[] = [],
  ): Hit[] {
    if (!this.#enabled) return [];
    const [path = ''] = places;
    const hits = content ? [...scanBuiltIn(places, content), ...this.#scanCustom(places, content)] : [...recorded];
    if (mode === undefined) return hits;
    const isSecret =
      hits.some(({ rule }) => rule === rules.keyMaterial) ||
      places.some((place) =>
        protectionsOf(place, false).some(({ rule, ruleset }) => rule !== rules.envFile && !ruleset),
      );
    return [...judgeMode(path, mode, isSecret), ...hits];
  }

  #scanCustom(places: readonly string[], content: string): Hit[] {
    const [path = ''] = places;
    const splits = places.map(splitPath);
    const applicable = this.#custom.filter(
      ({ scopes }) => scopes.length === 0 || scopes.some((covers) => splits.some((split) => covers(split))),
    );
    const lines = applicable.length > 0 ? content.replace(/^\ufeff/, '').split(/\r\n?|\n/) : [];
    return applicable.flatMap(({ id, regex, message, verdict, source }) => {
      const rule = verdict === 'deny' ? rules.customDeny : rules.customAsk;
      const hits: Hit[] = [];
      for (const [at, text] of lines.entries()) {
        if (!regex.test(text)) continue;
        const reason = `Line ${at + 1} of ${path} matches the scan rule "${id}": ${message}`;
        if (hits.push({ rule, reason, text: path, line: at + 1, source, pattern: id }) === maxLinesPerRule) break;
      }
      return hits;
    });
  }
}

function scanBuiltIn(places: readonly string[], content: string): Hit[] {
  const [path = ''] = places;
  const kinds = places.map((place) => kindOf(place, content));
  const readable = asRead(content);

  function hitsOf(rule: Rule, text: string, results: Iterable<Occurrence>[]): Hit[] {
    const byLine = new Map<number, Hit>();
    for (const occurrences of results) {
      const lineAt = lineCounter(text);
      for (const { index, does } of occurrences) {
        if (byLine.size >= maxLinesPerRule) break;
        const line = lineAt(index);
        if (!byLine.has(line)) byLine.set(line, { rule, reason: `Line ${line} of ${path} ${does}.`, text: path, line });
      }
    }
    return [...byLine.values()];
  }
  const searches = (signatures: readonly Signature[]) =>
    signatures.flatMap((signature) => signature.forms.map((form) => search(signature, form, kinds, readable)));

  return [
    ...hitsOf(rules.maliciousCode, readable, searches(maliciousCode)),
    ...hitsOf(rules.injection, readable, searches(injections)),
    ...hitsOf(rules.keyMaterial, content, [privateKeys(content)]),
    ...hitsOf(rules.hiddenText, content, isBinary(content) ? [] : [hiddenCharacters(content)]),
  ].sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
}

function* search(
  { does, ordinary }: Signature,
  form: RegExp,
  kinds: FileKind[],
  content: string,
): Generator<Occurrence> {
  for (const { 0: match, index } of content.matchAll(form)) {
    const lead = content.slice(Math.max(0, index - 200), index);
    const before = lead.slice(Math.max(lead.lastIndexOf('\n'), lead.lastIndexOf('\r')) + 1);
    const after = content.slice(index + match.length, index + match.length + 8);
    if (!kinds.every((kind) => ordinary?.({ kind, before, match, after }))) yield { index, does };
  }
}

function privateKeys(content: string): Occurrence[] {
  const keys: Secret[] = [];
  findPrivateKeys(content, keys);
  return keys
    .filter(({ start, end }) => end - start >= minKeyLength)
    .map(({ start }) => ({ index: content.lastIndexOf('-----BEGIN', start), does: 'starts a private key' }));
}

/** Gives the lines of positions that come in rising order. */
function lineCounter(content: string): (index: number) => number {
  const lineEnds = content.matchAll(/\r\n?|\n/g);
  let [line, nextLineStart] = [0, 0];
  return (index) => {
    for (; nextLineStart <= index; line++) {
      const end = lineEnds.next().value;
      nextLineStart = end ? end.index + end[0].length : Infinity;
    }
    return line;
  };
}

/** Bytes that are not text decode to all sorts of characters. One stray NUL does not make a file binary. */
function isBinary(content: string): boolean {
  const sample = content.slice(0, 8192);
  return sample.replace(/[^\0\ufffd]/g, '').length > Math.max(8, sample.length / 20);
}

function kindOf(path: string, content: string): FileKind {
  const name = path.toLowerCase().slice(-512);
  const instructs = name.endsWith('skill.md') || protectionsOf(path, true).some(({ rule }) => rule === rules.agentFile);
  if (instructs) return 'context';
  if (/(?:docker|container)file[^/]*$|(?:^|\/)\.(?:github|circleci)\/.*\.ya?ml$|-ci\.ya?ml$/.test(name)) return 'build';
  if (content.slice(0, 3).includes('#!')) return /^[^\n]*sh\b/.test(content.slice(0, 80)) ? 'script' : 'source';
  if (/\.(?:mdx?|markdown|txt|rst|adoc|html?)$|(?:readme|changelog|notes)$/.test(name)) return 'prose';
  return /\.(?:(?:ba|z)?sh|ps1|bat|cmd)$|(?:^|\/)\.?[\w-]+$/.test(name) ? 'script' : 'source';
}
