import { expect, test } from 'vitest';
import { RateLimit } from './rate-limit.js';

test('a bucket holds one second of requests, refills with time, and is nobody else’s', () => {
  const limit = new RateLimit(2, 'At most 2 requests a second.');
  for (const now of [0, 0, 500]) limit.take('a', now);
  expect(() => limit.take('a', 600)).toThrow('2 requests a second');
  limit.take('b', 600);
  for (const now of [60_000, 60_000]) limit.take('a', now);
  expect(() => limit.take('a', 60_000)).toThrow('2 requests a second');
});
