/** Whose rules `enforcement: monitor` lifts. */
import type { PolicySpec } from '#engine';

/** The layer whose `enforcement` monitors what `source` wrote, if one does. A fleet's lifts nothing of the organisation's. */
export function layerMonitoring({ enforcement }: PolicySpec, source: string): string | undefined {
  if (enforcement?.value !== 'monitor') return undefined;
  const layer = enforcement.source;
  return layer === 'org' || source === 'builtin' || source === layer ? layer : undefined;
}
