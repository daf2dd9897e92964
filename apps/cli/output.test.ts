import { expect, test } from 'vitest';
import { exitCodeOf, strictest } from './output.js';

test.each([
  [[], 0],
  [['allow', 'ask', 'allow'], 2],
  [['deny', 'ask'], 3],
  [['allow', 'from-a-later-server', 'ask'], 3],
])('the strictest of %j exits with %i', (verdicts, code) => {
  expect(exitCodeOf(strictest(verdicts))).toBe(code);
});
