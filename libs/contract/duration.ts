/** Spans of time as people write them: `90s`, `15m`, `8h`, `30d`, `2w`. */

const units: Readonly<Record<string, number>> = { w: 604_800, d: 86_400, h: 3600, m: 60, s: 1 };

/** A bare number is seconds. Undefined if it is no span. */
export function secondsOf(span: string | number): number | undefined {
  const [, count, unit] = /^(\d{1,9}) ?([smhdw]?)$/.exec(String(span).trim().toLowerCase()) ?? [];
  return count === undefined ? undefined : Number(count) * (units[unit || 's'] ?? 1);
}

/** In the largest unit, up to days, that leaves nothing over. */
export function spanText(seconds: number): string {
  const [unit, size] = Object.entries(units).find(([name, each]) => name !== 'w' && seconds % each === 0) ?? ['s', 1];
  return `${seconds / size}${unit}`;
}
