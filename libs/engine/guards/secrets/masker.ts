/** Finds the secrets in a text and replaces them. */
import type { GuardsSpec } from '../../policy-spec.js';
import { compileRegex } from '../regex.js';
import { CommandSyntax } from './command-syntax.js';
import { findLabelled } from './labelled.js';
import { plainSyntax } from './plain-syntax.js';
import { hidden, type Secret } from './secret.js';
import { findPrivateKeys, findTokens } from './tokens.js';

interface MaskOptions {
  /** The text is a command that runs these programs, so only its literal text may be hidden. */
  readonly programs?: ReadonlySet<string>;
  /** Collects what was hidden. */
  readonly seen?: Set<string>;
}

/** One replacement can lay bare another secret, so the text is read again until nothing changes. */
const maxPasses = 4;

export class Masker {
  readonly #custom;

  constructor(patterns: GuardsSpec['redaction']['patterns'] = []) {
    this.#custom = patterns.map(({ pattern, replacement }) => ({ regex: compileRegex(pattern), replacement }));
  }

  /** In order, and none overlaps another. What is already masked is not among them. */
  find(text: string, programs?: ReadonlySet<string>): Secret[] {
    const syntax = programs ? new CommandSyntax(text, programs) : plainSyntax(text);
    const found: Secret[] = [];
    findTokens(text, found);
    findPrivateKeys(text, found);
    findLabelled(text, syntax, found);
    this.#findCustom(text, found);
    if (found.length === 0) return found;
    return merge(found.flatMap((secret) => syntax.hideable(secret) ?? [])).filter(
      ({ start, end, replacement = hidden }) => text.slice(start, end) !== replacement,
    );
  }

  mask(text: string, { programs, seen }: MaskOptions = {}): string {
    let masked = text;
    for (let pass = 0; pass < maxPasses; pass++) {
      const secrets = this.find(masked, programs);
      if (secrets.length === 0) break;
      let [result, at] = ['', 0];
      for (const { start, end, replacement = hidden } of secrets) {
        seen?.add(masked.slice(start, end));
        result += masked.slice(at, start) + replacement;
        at = end;
      }
      masked = result + masked.slice(at);
    }
    return masked;
  }

  #findCustom(text: string, found: Secret[]): void {
    for (const { regex, replacement } of this.#custom) {
      for (const matcher = regex.matcher(text); matcher.find();) {
        const [start, end] = [matcher.start(), matcher.end()];
        if (end > start && !this.#isInReplacement(text, start, end)) {
          found.push({ start, end, kind: 'custom', replacement });
        }
      }
    }
  }

  /** Replacing `host` with `[host]` must not give `[[host]]` the next time. */
  #isInReplacement(text: string, start: number, end: number): boolean {
    return this.#custom.some(({ replacement }) =>
      text.slice(Math.max(0, end - replacement.length), start + replacement.length).includes(replacement || '\0'),
    );
  }
}

function merge(secrets: Secret[]): Secret[] {
  const merged: Secret[] = [];
  for (const secret of secrets.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = merged.at(-1);
    if (!last || secret.start >= last.end) merged.push(secret);
    else if (secret.end > last.end) merged[merged.length - 1] = { ...last, end: secret.end };
  }
  return merged;
}

/** Postgres cannot store a NUL in JSON, and RFC 8785 has no form for half a surrogate pair. */
export const storable = (text: string): string => text.toWellFormed().replaceAll('\0', '␀');

const builtin = new Masker();

/** The secrets that the built-in patterns find. */
export const findSecrets = (text: string): Secret[] => builtin.find(text);

/** Free text as it may be stored or logged, by the built-in patterns. */
export const maskText = (text: string): string => storable(builtin.mask(text));
