/** A decision names the engine's version, so one version must always give the same verdicts. */
import { readFileSync } from 'node:fs';
import { engineVersion } from '#engine';
import { describe, expect, test } from 'vitest';
import { checkSuccessor, format, judgeCases, parse, RECORD_FILE } from './record.js';

test("no case's verdict changes unless the engine's version does", () => {
  const recorded = parse(readFileSync(RECORD_FILE, 'utf8'));
  const { verdicts, commands } = judgeCases();

  expect(() => checkSuccessor(recorded, { version: engineVersion, verdicts }, commands)).not.toThrow();
});

describe('the record', () => {
  const record = (version, verdicts) => ({ version, verdicts: new Map(Object.entries(verdicts)) });
  const recorded = record('7', { a: 'allow', b: 'ask' });

  test('takes new cases under its version, and any verdict under a later one', () => {
    expect(() => checkSuccessor(recorded, record('7', { a: 'allow', b: 'ask', c: 'deny' }))).not.toThrow();
    expect(() => checkSuccessor(recorded, record('10', { a: 'deny' }))).not.toThrow();
  });

  test.each([
    ['a changed verdict', record('7', { a: 'ask', b: 'ask' }), 'allow → ask'],
    ['a removed case', record('7', { a: 'allow' }), 'ask → removed'],
    ['an earlier version', record('6', { a: 'ask' }), 'version 7 is already recorded'],
  ])('refuses %s', (_, current, message) => {
    expect(() => checkSuccessor(recorded, current)).toThrow(message);
  });

  test('is read back whatever its line endings, but not once it is edited or emptied', () => {
    const text = format(recorded);

    expect(parse(text.replaceAll('\n', '\r\n'))).toEqual(recorded);
    for (const edited of [text.replace('a allow', 'a ask'), text.replace('b ask\n', ''), text.replace('7', '6'), '']) {
      expect(() => parse(edited)).toThrow('does not match its digest');
    }
  });
});
