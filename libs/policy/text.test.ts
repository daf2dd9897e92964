import { expect, it } from 'vitest';
import { decodeText } from './text.js';

const text = 'deny: ["café*"] # 拒绝\nask: []\n';
const windows = text.replaceAll('\n', '\r\n');
const utf16 = (value: string) => Buffer.from(value, 'utf16le');

it.each([
  ['UTF-8', Buffer.from(text)],
  ['UTF-8 with a mark and CRLF', Buffer.from(`\uFEFF${windows}`)],
  ['UTF-16LE with a mark', utf16(`\uFEFF${windows}`)],
  ['UTF-16BE with a mark', utf16(`\uFEFF${windows}`).swap16()],
  ['UTF-16LE without one', utf16(windows)],
  ['UTF-16BE without one', utf16(text).swap16()],
  ['CR alone', Buffer.from(text.replaceAll('\n', '\r'))],
])('reads %s', (_, bytes) => {
  expect(decodeText(bytes)).toBe(text);
});

it('reads what is not UTF-8 as Windows-1252', () => {
  expect(decodeText(Buffer.from('café', 'latin1'))).toBe('café');
});

it('keeps a CR in the middle of a line', () => {
  expect(decodeText(Buffer.from('a\rb\n'))).toBe('a\rb\n');
});
