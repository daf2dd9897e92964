/** Figures in words. */
import { expect, test } from 'vitest';
import { duration, percent, relative } from './format.js';

test('a duration keeps its two largest units', () => {
  expect([0.2, 59.6, 90, 3600, 5400, 90_061].map((seconds) => duration(seconds))).toEqual([
    '<1 s',
    '1 min',
    '1 min 30 s',
    '1 h',
    '1 h 30 min',
    '1 d 1 h',
  ]);
});

test('a share is never rounded to none or all', () => {
  expect([0, 1, 500, 999, 1000].map((part) => percent(part, 1000))).toEqual(['0%', '<1%', '50%', '>99%', '100%']);
});

test('a time ahead is rounded to its nearest unit', () => {
  const ahead = (seconds: number) => relative(new Date(seconds * 1000).toISOString(), 0);
  expect([604_795, 86_395, 3595, 100_000].map(ahead)).toEqual(['in 7 d', 'in 1 d', 'in 1 h', 'in 1 d']);
});
