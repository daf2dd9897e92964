import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileGlob, dialects } from './glob.js';

test.each([
  ['git push *', 'git push origin main', true],
  ['git push *', 'git push', false],
  ['a*z', 'a/b c\nz', true],
  ['a*a', 'a', false],
  ['v?.[0-9]', 'v1.2', true],
  ['?', '😀', true],
  ['[!a-c]x', 'dx', true],
  ['[!a-c]x', 'bx', false],
  ['[^a]', '^', true],
  ['[^a]', 'b', false],
  ['[]a]', ']', true],
  ['[z-a]', 'm', false],
  ['[*]', '*', true],
  ['[*]', 'x', false],
  ['a[', 'a[', true],
  ['{a,b}', 'a', false],
  ['C:\\out\\*', 'C:\\out\\bin', true],
  ['(a.b)+$', '(a.b)+$', true],
])('%j on %j is %s, as in fnmatch', (glob, text, matches) => {
  expect(compileGlob(glob)(text)).toBe(matches);
});

test.each([
  ['[!a]', 'b', { command: true, name: true, shell: true }],
  ['[^a]', 'b', { command: false, name: true, shell: true }],
  ['[]a]', 'a', { command: true, name: false, shell: false }],
  ['[[a]', 'a', { command: true, name: false, shell: true }],
  ['[z-ae]', 'e', { command: true, name: true, shell: false }],
  ['?', '😀', { command: true, name: false, shell: false }],
])('the dialects read %j on %j as %j', (glob, text, answers) => {
  for (const [name, matches] of Object.entries(answers))
    expect(compileGlob(glob, false, dialects[name])(text), name).toBe(matches);
});

test('letter case counts unless it is ignored', () => {
  expect(compileGlob('drop [a-z]*')('DROP TABLE')).toBe(false);
  expect(compileGlob('drop [a-z]*', true)('DROP TABLE')).toBe(true);
});

test('a pattern that makes a backtracking matcher run for ever is answered', () => {
  expect(compileGlob(`${'*a'.repeat(50)}*b`)('a'.repeat(200_000))).toBe(false);
});

test('it agrees with the plain translation to a regular expression', () => {
  const text = (alphabet) => fc.string({ unit: fc.constantFrom(...alphabet.split('')), maxLength: 8 });
  const agrees = fc.property(text('ab*?'), text('ab'), (glob, subject) => {
    const plain = new RegExp(`^${glob.replaceAll('?', '.').replaceAll('*', '.*')}$`);
    expect(compileGlob(glob)(subject)).toBe(plain.test(subject));
  });
  fc.assert(agrees, { seed: 1, numRuns: 2000 });
});

test('ignoring case, it agrees with a regular expression on letters that fold oddly', () => {
  const text = (alphabet) => fc.string({ unit: fc.constantFrom(...alphabet), maxLength: 4 });
  const letters = ['s', 'S', 'ſ', 'k', '\u212a', 'i', 'İ', 'σ', 'Σ'];
  const agrees = fc.property(text([...letters, '*', '*', '?']), text(letters), (glob, subject) => {
    const plain = new RegExp(`^${glob.replaceAll('?', '.').replaceAll('*', '.*')}$`, 'iu');
    expect(compileGlob(glob, true)(subject)).toBe(plain.test(subject));
  });
  fc.assert(agrees, { seed: 1, numRuns: 5000 });
});
