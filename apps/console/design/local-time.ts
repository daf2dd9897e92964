/** Between the API's times and a date and a time of day as they are typed, in the browser's zone. */
import { moment } from './format.js';

export interface TypedTime {
  date: string;
  time: string;
}

/** Each end is an RFC 3339 time or empty. Any other text, such as `unfinished`, makes it no range. */
export interface Range {
  from: string;
  to: string;
}

export const unfinished = 'unfinished';

export const isTime = (text: string): boolean => /^\d{4}-\d\d-\d\d/.test(text) && !Number.isNaN(Date.parse(text));

const minute = 60_000;

export function toTyped(text: string): TypedTime {
  if (!isTime(text)) return { date: '', time: '' };
  const at = new Date(text);
  const local = new Date(at.getTime() - at.getTimezoneOffset() * minute).toISOString();
  return { date: local.slice(0, 10), time: local.slice(11, 16) };
}

/** A range takes in all that its words can mean: the whole of a day, and both runs of an hour that the clocks repeat. */
export function fromTyped({ date, time }: TypedTime, end: keyof Range): string {
  if (!date) return time && unfinished;
  // A year passes through 0002 and 0020 as it is typed.
  if (!/^[1-9]\d{3}-/.test(date)) return unfinished;
  const first = new Date(`${date}T${time || '00:00'}`);
  if (end === 'from') return first.toISOString();
  const nextDay = new Date(first.getFullYear(), first.getMonth(), first.getDate() + 1);
  if (!time) return nextDay.toISOString();
  const setBack = (nextDay.getTimezoneOffset() - first.getTimezoneOffset()) * minute;
  const second = new Date(first.getTime() + Math.max(0, setBack)).toISOString();
  return toTyped(second).time === time ? second : first.toISOString();
}

export function rangeProblem({ from, to }: Range): string | undefined {
  const [name] = Object.entries({ From: from, To: to }).find(([, text]) => text && !isTime(text)) ?? [];
  if (name) return `${name} is not complete. Give a whole date, with a whole time or none.`;
  if (Date.parse(from) > Date.parse(to)) return `From, ${moment(from)}, is later than To, ${moment(to)}.`;
  return undefined;
}

/** Undefined for an open end. */
export const toApiTime = (text: string): string | undefined =>
  isTime(text) ? new Date(text).toISOString() : undefined;
