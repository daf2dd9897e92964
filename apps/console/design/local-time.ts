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
