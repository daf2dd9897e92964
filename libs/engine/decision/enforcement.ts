/** Which findings are only monitored. */
import type { PolicySpec } from '../policy-spec.js';
import type { Hit } from '../rule.js';

/** The layer whose `enforcement` monitors what `source` wrote, if one does. A fleet's lifts nothing of the organisation's. */
export function layerMonitoring({ enforcement }: PolicySpec, source: string): string | undefined {
  if (enforcement?.value !== 'monitor') return undefined;
  const layer = enforcement.source;
  return !layer.startsWith('fleet:') || source === 'builtin' || source === layer ? layer : undefined;
}

export const isMonitored = (spec: PolicySpec, { monitored, rule, source = 'builtin' }: Hit): boolean =>
  monitored === true || (rule.category !== 'hardline' && layerMonitoring(spec, source) !== undefined);
