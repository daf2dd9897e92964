/** What is highlighted in an agent's text, and what is spelled out. */
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hiddenCharacters } from '#contract';
import { excerptOf, spelledOut, segmentsOf, type Cause } from './segments.js';

const ask = (text: string, more = {}): Cause => ({ text, verdict: 'ask', ...more });
const draw = (segments: ReturnType<typeof segmentsOf>) =>
  segments.map(({ text, tone }) => (tone ? `[${tone} ${text}]` : text)).join('');
const drawn = (text: string, ...causes: Cause[]) => draw(segmentsOf(text, causes));

describe('highlighting', () => {
  test.each([
    ['the finding alone', 'ls && rm -r x', [ask('rm -r x')], 'ls && [ask rm -r x]'],
    ['whole words', 'cat i.sh | sh', [ask('sh')], 'cat i.sh | [ask sh]'],
    ['its own line', '# rm -r x\nrm -r x', [ask('rm -r x', { line: 2 })], '# rm -r x\n[ask rm -r x]'],
    [
      'the stricter of two',
      'sudo reboot',
      [ask('reboot', { verdict: 'deny' }), ask('sudo reboot')],
      '[ask sudo ][deny reboot]',
    ],
    ['a finding that was cut short', 'rm -r abc', [ask('rm -r a…')], '[ask rm -r a]bc'],
    ['nothing that is cleared', 'rm -r x', [ask('rm -r x', { cleared: { by: 'grant' } })], 'rm -r x'],
    ['nothing for text that is not there', 'ls', [ask('rm'), ask('')], 'ls'],
  ])('marks %s', (_, text, causes, wanted) => expect(drawn(text, ...causes)).toBe(wanted));

  test('never loses or adds a character', () => {
    const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n', '…') });
    const causes = fc.array(fc.tuple(text, fc.nat(3)).map(([words, line]) => ask(words, { line })));
    fc.assert(
      fc.property(
        text,
        causes,
        (whole, found) =>
          segmentsOf(whole, found)
            .map((each) => each.text)
            .join('') === whole,
      ),
      { seed: 1 },
    );
  });

  test.each([
    ['skips padding to reach the finding', `echo ${'x'.repeat(900)}; rm -r x`, 'rm -r x', '… [ask rm -r x]'],
    ['keeps a short text whole', 'ls; rm -r x', 'rm -r x', 'ls; [ask rm -r x]'],
    ['marks a finding of two lines', 'rm -r "a\nb"', 'rm -r "a\nb"', '[ask rm -r "a ⏎ b"]'],
    ['marks a finding that it cuts', 'x'.repeat(300), 'x'.repeat(300), `[ask ${'x'.repeat(240)}…]`],
    ['cuts no character in half', `a${'😀'.repeat(200)}`, '', `a${'😀'.repeat(119)}…`],
  ])('an excerpt %s', (_, text, found, wanted) => expect(draw(excerptOf(segmentsOf(text, [ask(found)])))).toBe(wanted));
});

describe('invisible characters', () => {
  test('are spelled, and a run of one is counted', () => {
    expect(spelledOut('a\u202eb\u200b\u200b\u200b\u{e0041}\n')).toEqual([
      { text: 'a' },
      { text: '<U+202E>', hidden: true },
      { text: 'b' },
      { text: '<U+200B>×3', hidden: true },
      { text: '<U+E0041>', hidden: true },
      { text: '\n' },
    ]);
  });

  test('so is a pile of marks, past what any script needs', () => {
    expect(spelledOut(`e${'\u0301'.repeat(200)}`)).toEqual([
      { text: `e${'\u0301'.repeat(4)}` },
      { text: '<U+0301>×196', hidden: true },
    ]);
  });

  test('a flood of them makes few elements, and none survives', () => {
    const pieces = spelledOut('a\u200b'.repeat(50_000));
    expect(pieces.length).toBeLessThan(1100);
    expect(
      pieces
        .map(({ text }) => text)
        .join('')
        .match(hiddenCharacters),
    ).toBeNull();
  });
});
