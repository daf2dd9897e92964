/** Finds the rule that covers a host, in a time that depends on the host and not on the number of rules. */
import type { BlocklistSpec } from '../../policy-spec.js';
import { runToEnd } from '../../steps.js';
import { rangeBits, type Bits } from './address.js';
import type { Host } from './host.js';

const maxNameLength = 253;
const isRange = /[:/]|^[\d.]+$/;

export class SiteIndex {
  readonly #domains = new Map<string, number>();
  readonly #wildcards = new Map<string, number>();
  readonly #ranges = new Map<Bits, number>();
  readonly #rangeLengths: number[] = [];

  /** `rule` is normalised, as `readBlocklistRule` gives it. A repeated rule takes the later `position`. */
  add(rule: string, position: number): void {
    const range = isRange.test(rule) ? rangeBits(rule) : undefined;
    if (!range) {
      if (rule.startsWith('*.')) this.#wildcards.set(rule.slice(2), position);
      else this.#domains.set(rule, position);
      return;
    }
    this.#ranges.set(range, position);
    if (this.#rangeLengths.includes(range.length)) return;
    this.#rangeLengths.push(range.length);
    this.#rangeLengths.sort((a, b) => b - a);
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

const indexes = new WeakMap<BlocklistSpec, SiteIndex>();
const rulesPerStep = 10_000;

/** Indexes a list in steps, so that a server can answer others in between. Preparing a policy then finds it done. */
export function* indexBlocklist(list: BlocklistSpec): Generator<void, SiteIndex> {
  const done = indexes.get(list);
  if (done) return done;
  const index = new SiteIndex();
  // Backwards, so that a repeated rule is reported at its first line.
  for (let at = list.rules.length - 1; at >= 0; at--) {
    index.add(list.rules[at] ?? '', at);
    if (at > 0 && at % rulesPerStep === 0) yield;
  }
  indexes.set(list, index);
  return index;
}

export const indexOf = (list: BlocklistSpec): SiteIndex => runToEnd(indexBlocklist(list));
