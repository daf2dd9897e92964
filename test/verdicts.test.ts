/** Runs the cases in test/cases, one test for each heading. cases.ts describes their format. */
import { catalogue } from '#engine';
import { expect, test } from 'vitest';
import { judgeGroup, parseGroups, readGroups } from './cases/cases.js';

const groups = readGroups();

test.for(groups)('$place: $expect $rule', (group) => {
  const wrong = judgeGroup(group)
    .filter(
      ({ outcome: { verdict, rule, findings } }) =>
        verdict !== group.expect ||
        rule?.id !== group.rule ||
        (group.alsoFinds && !findings.some(({ category }) => category === group.alsoFinds)),
    )
    .map(({ action, outcome: { verdict, rule, reason } }) => ({ action, verdict, rule: rule?.id, reason }));

  expect(group.actions).not.toEqual([]);
  expect(wrong).toEqual([]);
});

test('every rule in the catalogue decides at least one case', () => {
  const deciding = new Set(groups.filter((group) => group.expect !== 'allow').map(({ rule }) => rule));

  expect(catalogue.map(({ id }) => id).filter((id) => !deciding.has(id))).toEqual([]);
});

test.each([
  ['{"expect":"ask"}\n"sudo ls"', /x:1: .*must name the "rule"/],
  ['{"expect":"deny"}\n"reboot"', /x:1: .*must name the "rule"/],
  ['{"expect":"allow","command":"ls"}', /x:1: .*"command"/],
  ['\n"ls"', /x:2: a case needs a heading/],
])('refuses %j', (text, message) => {
  expect(() => parseGroups('x', text)).toThrow(message);
});
