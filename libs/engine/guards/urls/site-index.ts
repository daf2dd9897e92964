/** Finds the rule that covers a host, in a time that depends on the host and not on the number of rules. */
import { rangeBits, type Bits } from './address.js';
import type { Host } from './host.js';

const maxNameLength = 253;
const isRange = /[:/]|^[\d.]+$/;

export class SiteIndex {
  readonly #domains = new Map<string, number>();
  readonly #wildcards = new Map<string, number>();
  readonly #ranges = new Map<Bits, number>();
  readonly #rangeLengths: number[];

  /** `rules` are normalised, as `readBlocklistRule` gives them. */
  constructor(rules: readonly string[]) {
    const lengths = new Set<number>();
    // Backwards, so that a repeated rule keeps its first place.
    for (let at = rules.length - 1; at >= 0; at--) {
      const rule = rules[at] ?? '';
      const range = isRange.test(rule) ? rangeBits(rule) : undefined;
      if (range) {
        this.#ranges.set(range, at);
        lengths.add(range.length);
      } else if (rule.startsWith('*.')) {
        this.#wildcards.set(rule.slice(2), at);
      } else {
        this.#domains.set(rule, at);
      }
    }
    this.#rangeLengths = [...lengths].sort((a, b) => b - a);
  }

  /** The position of the most specific rule that covers the host. */
  find({ name, addresses }: Host): number | undefined {
    let found = this.#domains.get(name);
    let dot = name.indexOf('.', name.length - maxNameLength - 1);
    for (; found === undefined && dot >= 0; dot = name.indexOf('.', dot + 1)) {
      const parent = name.slice(dot + 1);
      found = this.#domains.get(parent) ?? this.#wildcards.get(parent);
    }
    for (const address of addresses) {
      for (const length of this.#rangeLengths) {
        if (length <= address.length) found ??= this.#ranges.get(address.slice(0, length));
      }
    }
    return found;
  }
}
