import { expect, test } from 'vitest';
import { RateLimit, TokenBuckets } from './rate-limit.js';

test('a bucket holds one second of requests, refills with time, and is nobody else’s', () => {
  const limit = new RateLimit(2, 'At most 2 requests a second.');
  for (const now of [0, 0, 500]) limit.take('a', now);
  expect(() => limit.take('a', 600)).toThrow('2 requests a second');
  limit.take('b', 600);
  for (const now of [60_000, 60_000]) limit.take('a', now);
  expect(() => limit.take('a', 60_000)).toThrow('2 requests a second');
});

test.each([1, 3, 7, 250])('an id with a rate of its own gets %i requests a second', (rate) => {
  const limit = new RateLimit(100, (perSecond) => `At most ${perSecond}.`);
  for (const now of [0, 1000]) {
    for (let taken = 0; taken < rate; taken++) limit.takeAt('a', rate, now);
    expect(() => limit.takeAt('a', rate, now)).toThrow(`At most ${rate}.`);
  }
});

test.each([
  [0, 1],
  [-25, 3],
])('with %i tokens, a refusal says to wait %i s', (level, retry_after) => {
  const limit = new RateLimit(10, 'Too many.');
  // As other processes would leave it.
  Object.assign(limit.check('a', 0), { level });
  expect(() => limit.take('a', 0)).toThrow(expect.objectContaining({ members: { retry_after } }));
  limit.take('a', retry_after * 1000);
});

test('an overdrawn bucket refills from its minimum, and no further than its maximum', () => {
  const buckets = new TokenBuckets({ max: 200, min: -800, perSecond: 100 });
  buckets.of('a', 0).tokens -= 5000;
  expect([0, 8000, 60_000].map((now) => buckets.of('a', now).tokens)).toEqual([-800, 0, 200]);
});
