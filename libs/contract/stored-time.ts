/** A time that a request gives and that is kept. */
import { Time } from './lists.js';

/** RFC 3339 can spell the year 0, and with an offset the year 10000; Postgres reads neither. */
export const StoredTime = Time.refine((time) => {
  const year = new Date(time).getUTCFullYear();
  return !(year < 1 || year > 9999);
}, 'expected a time within the years 1 to 9999 in UTC');
