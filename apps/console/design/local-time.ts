/** Between the API's times and those of a `datetime-local` field, which are in the browser's zone. */

/** Undefined for an empty field, or for text that is no time. */
export function toApiTime(text: string): string | undefined {
  const time = Date.parse(text);
  return Number.isNaN(time) ? undefined : new Date(time).toISOString();
}

export function toFieldTime(text: string): string {
  const time = new Date(text);
  if (Number.isNaN(time.getTime())) return '';
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** Without a limit, the year takes six digits and swallows the hour that is typed next. */
export const timeField = { type: 'datetime-local', max: '9999-12-31T23:59' };
