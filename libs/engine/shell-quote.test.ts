import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyse } from './command/analyse.js';
import { shellJoin, shellQuote } from './shell-quote.js';

test.each([
  ['argument', String.raw`ls '' '~/a' '*.ts' 'a b' 'it'"'"'s'`],
  ['pattern', String.raw`ls '' ~/a *.ts 'a b' 'it'"'"'s'`],
  ['toolArgument', String.raw`ls '' ~/a '*.ts' 'a b' 'it'\''s'`],
  ['literal', String.raw`'ls' '' '~/a' '*.ts' 'a b' 'it'\''s'`],
] as const)('the %s style keeps the spelling that is on record', (style, line) => {
  expect(shellJoin(['ls', '', '~/a', '*.ts', 'a b', "it's"], style)).toBe(line);
});

test('the windows style quotes only what a space would split', () => {
  expect(shellJoin(['del', 'C:\\My Files', "it's"], 'windows')).toBe(`del "C:\\My Files" it's`);
});

test.each(['argument', 'literal'] as const)('Bash reads a word in the %s style back as it was', (style) => {
  const word = fc.string({ unit: fc.constantFrom(...'a \'"\\$`;*{,}#\n'.split('')), maxLength: 8 });
  const readsBack = fc.property(word, (text) => {
    const { invocations } = analyse({ kind: 'command', command: `true ${shellQuote(text, style)}` });
    expect(invocations.map(({ args }) => args.map((arg) => arg.text))).toEqual([[text]]);
  });
  fc.assert(readsBack, { seed: 1, numRuns: 300 });
});
