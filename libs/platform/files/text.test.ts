import { expect, it } from 'vitest';
import { decodeText, encodingAtStart } from './text.js';

const text = 'deny: ["café*"] # 拒绝\r\nask: []\r\n';
const utf16 = (value: string) => Buffer.from(value, 'utf16le');

it.each([
  ['UTF-8', Buffer.from(text), 'utf-8'],
  ['UTF-8 with a mark', Buffer.from(`\uFEFF${text}`), 'utf-8'],
  ['UTF-16LE with a mark', utf16(`\uFEFF${text}`), 'utf-16le'],
  ['UTF-16BE with a mark', utf16(`\uFEFF${text}`).swap16(), 'utf-16be'],
  ['UTF-16LE without one', utf16(text), 'utf-16le'],
  ['UTF-16BE without one', utf16(text).swap16(), 'utf-16be'],
])('reads %s, whole or from its start', (_, bytes, encoding) => {
  expect(decodeText(bytes)).toBe(text);
  expect(encodingAtStart(bytes.subarray(0, 5))).toBe(encoding);
});

it('reads what is not UTF-8 as Windows-1252', () => {
  expect(decodeText(Buffer.from('café \x93\x80\x94', 'latin1'))).toBe('café “€”');
});

it('does not take a stray NUL for UTF-16', () => {
  const script = 'a\0\nrm -rf /\n';
  expect(decodeText(Buffer.from(script))).toBe(script);
  expect(encodingAtStart(Buffer.from(script), 2)).toBe('utf-8');
});

it('knows JSON in UTF-16 by its start, however little of the rest is ASCII', () => {
  expect(encodingAtStart(utf16(JSON.stringify({ content: '拒绝'.repeat(500) })))).toBe('utf-16le');
});
