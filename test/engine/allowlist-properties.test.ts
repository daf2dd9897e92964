/** What no allowlist may do, tried on the verdict cases with entries made from their own words. */
import { clearsDestructive } from '#engine';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCommands } from '../cases/cases.js';
import { judge, org } from './judge.js';

const stopped = readCommands('version-control', 'containers', 'clouds', 'machine', 'agents').filter(
  (line) => line.expect !== 'allow',
);

/** A command, and an entry in which some of its words are replaced by `*` or cut short with one. */
const blurred = fc
  .tuple(fc.constantFrom(...stopped), fc.array(fc.nat(3), { minLength: 12 }))
  .map(([{ command }, blurs]) => {
    const words = command.split(' ').map((word, at) => ['*', `${word.slice(0, 3)}*`][blurs[at]] ?? word);
    return { command, entry: words.join(' ') };
  });

test('an entry clears a destructive finding only if publication said that it could, and never a denial or a rule that always asks', () => {
  let cleared = 0;
  const holds = fc.property(blurred, ({ command, entry }) => {
    const before = judge(command);
    const after = judge(command, { allowlist: [org(entry)] });
    if (before.step !== 'ask') expect(after.step).toBe(before.step);
    if (!after.findings.some((finding) => finding.cleared?.by === 'allowlist' && finding.destructive)) return;
    cleared++;
    expect(clearsDestructive(entry)).toBe(true);
  });
  fc.assert(holds, { seed: 1, numRuns: 600 });
  expect(cleared).toBeGreaterThan(10);
});

test('an entry for one command clears nothing else in the same list', () => {
  const holds = fc.property(blurred, fc.constantFrom(';', '&&', '||', '\n'), ({ command, entry }, operator) => {
    const { verdict } = judge(`shred -u notes.txt ${operator} ${command}`, { allowlist: [org(entry)] });
    expect(verdict).not.toBe('allow');
  });
  fc.assert(holds, { seed: 1, numRuns: 200 });
});
