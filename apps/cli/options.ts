/** Times as people type them: an RFC 3339 time, a date, or a span such as `90m` or `30d`. */
import { InvalidArgumentError } from 'commander';

const units: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

function timeOf(text: string, direction: 1 | -1): string {
  const [, count, unit = ''] = /^(\d{1,6})([smhdw])$/.exec(text.trim()) ?? [];
  const time = count
    ? Date.now() + direction * Number(count) * (units[unit] ?? 0)
    : /^\d{4}-\d\d-\d\d/.test(text)
      ? Date.parse(text)
      : NaN;
  if (Number.isNaN(time))
    throw new InvalidArgumentError(
      'Expected a time such as 2027-01-31T12:00:00Z, a date, or a span such as 90m, 12h or 30d.',
    );
  return new Date(time).toISOString();
}

export const futureTime = (text: string): string => timeOf(text, 1);
export const pastTime = (text: string): string => timeOf(text, -1);
