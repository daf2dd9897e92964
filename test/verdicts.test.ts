/** Runs every line of test/cases/*.jsonl through the default policy. A new verdict case is one line of data. */
import { readdirSync, readFileSync } from 'node:fs';
import { defaultPolicySpec, decide, preparePolicy } from '#engine';
import { describe, expect, test } from 'vitest';

const folder = new URL('cases/', import.meta.url);
const policy = preparePolicy(defaultPolicySpec);

describe.each(readdirSync(folder).filter((name) => name.endsWith('.jsonl')))('%s', (name) => {
  const lines = readFileSync(new URL(name, folder), 'utf8').split('\n');
  const cases = lines.filter((line) => line.trim()).map((line) => JSON.parse(line));

  test.each(cases)('$expect: $command', ({ command, shell, cwd, expect: verdict, category }) => {
    const outcome = decide(policy, { action: { kind: 'command', command, shell, cwd } });

    expect(outcome.verdict, `${command}\n${outcome.reason}`).toBe(verdict);
    // For an allowed command the category only says why the case is there.
    if (verdict !== 'allow' && category)
      expect(
        outcome.findings.map((finding) => finding.category),
        command,
      ).toContain(category);
  });
});
