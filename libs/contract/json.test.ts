import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseRequestJson } from './json.js';
import { DecisionRequest } from './requests.js';

const list = (count, item) => `[${Array(count).fill(item).join()}]`;
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);

test('any JSON within the limits reads as it is', () => {
  const same = fc.property(fc.json({ maxDepth: 4 }), (text) => {
    expect(parseRequestJson(text, 1000)).toEqual(JSON.parse(text));
  });
  fc.assert(same, { seed: 1, numRuns: 500 });
});

test.each([
  ['values', list(100, '0'), list(101, '0'), 413, 'more than 100 values'],
  ['objects', list(24, '{}'), list(25, '{}'), 413, 'more than 25 objects and arrays'],
  ['values after a string that ends in a backslash', list(100, '"\\\\"'), list(101, '"\\\\"'), 413, '100 values'],
])('%s are limited', (_, most, more, status, message) => {
  expect(parseRequestJson(most, 100)).toEqual(JSON.parse(most));
  expect(() => parseRequestJson(more, 100)).toThrow(
    expect.objectContaining({ status, message: expect.stringContaining(message) }),
  );
});

test('depth is refused before the text is parsed', () => {
  expect(parseRequestJson(nested(64))).toHaveLength(1);
  expect(() => parseRequestJson('['.repeat(65))).toThrow('nested more than 64 levels');
});

test('what stands in a string is not counted', () => {
  const text = `\\"${'[{,'.repeat(200)}`;
  expect(parseRequestJson(JSON.stringify([text]), 4)).toEqual([text]);
  expect(() => parseRequestJson('["[[[', 4)).toThrow('not valid JSON');
});

test('a list that is far too long is refused without a complaint about each item', () => {
  const action = { kind: 'container', image: 'a', mounts: Array(100_000).fill(0) };
  expect(DecisionRequest.safeParse({ action }).error.issues.length).toBeLessThan(300);
  expect(DecisionRequest.safeParse({ action: { ...action, mounts: Array(300).fill('/a') } }).success).toBe(false);
});
