import { expect, it } from 'vitest';
import { normaliseText } from './text.js';

it.each([
  ['a mark and CRLF', '\uFEFFa\r\nb\r\n'],
  ['CR alone', 'a\rb\r'],
])('normalises %s', (_, text) => {
  expect(normaliseText(text)).toBe('a\nb\n');
});

it('keeps a CR in the middle of a line', () => {
  expect(normaliseText('a\rb\n')).toBe('a\rb\n');
});
