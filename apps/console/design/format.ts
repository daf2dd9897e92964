/** Numbers, lengths of time and moments, as a person reads them. */

export const number = (value: number): string => value.toLocaleString('en');

export const count = (value: number, noun: string, plural = `${noun}s`): string =>
  `${number(value)} ${value === 1 ? noun : plural}`;

/** Never rounds a share to 0% or 100% unless it is that. */
export function percent(part: number, whole: number): string {
  const share = whole === 0 ? 0 : (part / whole) * 100;
  if (share > 0 && share < 1) return '<1%';
  return share > 99 && share < 100 ? '>99%' : `${Math.round(share)}%`;
}

const units = [
  ['d', 86_400],
  ['h', 3600],
  ['min', 60],
  ['s', 1],
] as const;

/** The largest unit and, up to `parts`, those after it: `1 h 30 min`. */
export function duration(seconds: number, parts = 2): string {
  if (seconds < 1) return '<1 s';
  let rest = Math.round(seconds);
  const first = units.findIndex(([, size]) => rest >= size);
  return units
    .slice(first, first + parts)
    .flatMap(([unit, size]) => {
      const amount = Math.floor(rest / size);
      rest %= size;
      return amount > 0 ? `${amount} ${unit}` : [];
    })
    .join(' ');
}

export function relative(time: string, now: number): string {
  const seconds = (Date.parse(time) - now) / 1000;
  if (Math.abs(seconds) < 10) return 'just now';
  if (seconds < 0) return `${duration(-seconds, 1)} ago`;
  // Rounded, or seven days would read as six a moment after they began.
  const [, unit] = units.find(([, size]) => seconds >= size) ?? units[3];
  return `in ${duration(Math.round(seconds / unit) * unit, 1)}`;
}

const moments = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'long' });

export const moment = (time: string): string => moments.format(new Date(time));

export const secondsBetween = (from: string, to: string): number => (Date.parse(to) - Date.parse(from)) / 1000;

export const secondsFromNow = (seconds: number): string => new Date(Date.now() + seconds * 1000).toISOString();

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
