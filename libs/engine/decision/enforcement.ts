/** Which findings are only monitored. */
import type { PolicySpec } from '../policy-spec.js';
import type { Hit } from '../rule.js';

/** A fleet's `enforcement` lifts the built-in rules and its own, and nothing of the organisation's. */
export function monitorsSource({ enforcement }: PolicySpec, source: string): boolean {
  if (enforcement?.value !== 'monitor') return false;
  return !enforcement.source.startsWith('fleet:') || source === 'builtin' || source === enforcement.source;
}

export const isMonitored = (spec: PolicySpec, { monitored, rule, source = 'builtin' }: Hit): boolean =>
  monitored === true || (rule.category !== 'hardline' && monitorsSource(spec, source));
