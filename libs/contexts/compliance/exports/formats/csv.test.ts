/** An agent's text stays text in a spreadsheet. */
import { expect, it } from 'vitest';
import { spreadsheetText } from './csv.js';

it.each(['=1+1', '+1', '-rf', '@SUM(A1)', '\tx', '  =1', '\n=1', '\r\n=1', '＝1'])(
  'keeps %j from being a formula',
  (text) => {
    expect(spreadsheetText(text)).toBe(`'${text}`);
  },
);

it('leaves other text alone, and spells out what would hide', () => {
  expect(spreadsheetText('a=1 "é"\r\nb')).toBe('a=1 "é"\r\nb');
  expect(spreadsheetText('\r=1\u202E')).toBe('<U+000D>=1<U+202E>');
});

it('keeps a cell within what Excel can hold, and says so', () => {
  expect(spreadsheetText('x'.repeat(40_000))).toMatch(/^x{32000} \[8000 more characters\]$/);
});
