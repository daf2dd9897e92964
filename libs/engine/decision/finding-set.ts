/** The hits of one decision as they pass its steps: which are still open, and what cleared the others. */
import type { Clearance, Finding } from '#contract';
import type { Hit } from '../rule.js';

/** An answer lists at most this many findings, the deciding one first. */
export const MAX_FINDINGS = 50;
/** A dry run of a whole script may ask for more. */
export const MAX_EXHAUSTIVE_FINDINGS = 5000;
const MAX_TEXT = 2000;
const MAX_REASON = 600;

export class FindingSet {
  private readonly clearances = new Map<Hit, Clearance>();
  private masked: Map<string, string> | undefined;

  constructor(
    private readonly hits: readonly Hit[],
    private readonly masker: (text: string) => string,
  ) {}

  get open(): Hit[] {
    return this.hits.filter((hit) => !this.clearances.has(hit));
  }

  /** Offers each open hit to `clearance`, and gives back those that it cleared. */
  clear(clearance: (hit: Hit) => Clearance | undefined): Hit[] {
    return this.open.filter((hit) => {
      const cleared = clearance(hit);
      if (cleared) this.clearances.set(hit, cleared);
      return cleared !== undefined;
    });
  }

  clearedBy(by: Clearance['by']): Hit[] {
    return this.hits.filter((hit) => this.clearances.get(hit)?.by === by);
  }

  clearanceOf(hit: Hit): Clearance | undefined {
    return this.clearances.get(hit);
  }

  /** Masks before it shortens, so that no secret is cut to a shape that is no longer recognised. */
  mask(text: string, limit = MAX_TEXT): string {
    const whole = (this.masked ??= new Map<string, string>()).get(text) ?? this.masker(text);
    this.masked.set(text, whole);
    return whole.length > limit ? `${whole.slice(0, limit - 1).toWellFormed()}…` : whole;
  }

  finding(hit: Hit): Finding {
    const { rule, pattern, file, line } = hit;
    const cleared = this.clearances.get(hit);
    return {
      rule: rule.id,
      category: rule.category,
      text: this.mask(hit.text),
      reason: this.mask(hit.reason, MAX_REASON),
      verdict: rule.verdict,
      destructive: rule.destructive,
      source: hit.source ?? 'builtin',
      ...(pattern !== undefined && { pattern: this.mask(pattern) }),
      ...(file !== undefined && { file: this.mask(file) }),
      ...(line !== undefined && { line }),
      ...(hit.ownWork && cleared?.by !== 'own_work' && { own_work: true }),
      ...(cleared && { cleared }),
    };
  }

  /** The hits worth showing. Where some must go, one of each kind stays, so that a flood hides nothing. */
  shown(deciding: Hit | undefined, limit: number): Hit[] {
    if (this.hits.length === 0) return [];
    const ordered = new Set([...(deciding ? [deciding] : []), ...this.open, ...this.hits]);
    if (ordered.size <= limit) return [...ordered];
    const firstOfKind = new Map<string, Hit>();
    for (const hit of ordered) {
      const kind = `${hit.rule.id} ${hit.source ?? ''}`;
      if (!firstOfKind.has(kind)) firstOfKind.set(kind, hit);
    }
    return [...new Set([...firstOfKind.values(), ...ordered])].slice(0, limit);
  }
}
