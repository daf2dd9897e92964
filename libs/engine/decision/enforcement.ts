/** Which findings are only monitored, and which the ruleset lets through. */
import type { PolicySpec } from '../policy-spec.js';
import type { Hit } from '../rule.js';

/** The layer whose `enforcement` monitors what `source` wrote, if one does. A fleet's lifts nothing of the organisation's. */
export function layerMonitoring({ enforcement }: PolicySpec, source: string): string | undefined {
  if (enforcement?.value !== 'monitor') return undefined;
  const layer = enforcement.source;
  return !layer.startsWith('fleet:') || source === 'builtin' || source === layer ? layer : undefined;
}

/** The hit belongs to a later ruleset than the policy's. */
export const awaitsRuleset = ({ ruleset = 1 }: PolicySpec, hit: Hit): boolean =>
  (hit.ruleset ?? hit.rule.ruleset ?? 1) > ruleset;

export const isMonitored = (spec: PolicySpec, hit: Hit): boolean =>
  hit.monitored === true ||
  awaitsRuleset(spec, hit) ||
  (hit.rule.category !== 'hardline' && layerMonitoring(spec, hit.source ?? 'builtin') !== undefined);

/** What only ruleset 2 finds, it also lets through wherever it is monitored, or `would` would overstate it. */
export const letsThroughOwnWork = ({ clearsOwnWork }: PolicySpec, hit: Hit): boolean =>
  hit.ownWork === true && (clearsOwnWork === true || (hit.ruleset ?? hit.rule.ruleset) !== undefined);
