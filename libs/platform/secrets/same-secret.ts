/** Compares a secret in constant time, whatever the length of what was given. */
import { hash, timingSafeEqual } from 'node:crypto';

export const sameSecret = (given: unknown, expected: string): boolean =>
  timingSafeEqual(hash('sha256', String(given), 'buffer'), hash('sha256', expected, 'buffer'));
