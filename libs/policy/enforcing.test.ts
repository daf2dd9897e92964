import { expect, test } from 'vitest';
import { withEnforced, withRuleset } from './enforcing.js';

const source = `enforcement: 'Monitor' # for now
rules:
  - { id: a, verdict: deny, mode: monitor, message: monitor }
  - id: b
    mode: monitor
    verdict: ask
  - { id: c, verdict: ask }
`;

test.each([
  ['a', source.replace('mode: monitor,', 'mode: enforce,')],
  ['rule.b', source.replace('mode: monitor\n', 'mode: enforce\n')],
  ['c', source],
  [undefined, source.replace('Monitor', 'enforce')],
])('enforcing %s changes one word at most', (id, expected) => {
  expect(withEnforced(source, id)).toEqual({ source: expected });
});

test('a rule that the layer does not have is refused', () => {
  expect(withEnforced(source, 'd')).toEqual({ refused: 'unknown' });
});

test.each(['a', 'b'])('the rule %s cannot be enforced alone where an anchor shares its mode', (id) => {
  const shared = 'rules:\n  - &a { id: a, verdict: deny, mode: monitor }\n  - { <<: *a, id: b }\n';
  expect(withEnforced(shared, id)).toEqual({ refused: 'shared' });
});

test.each([
  ['', 'enforcement: enforce\n'],
  ['# none\n', '# none\nenforcement: enforce\n'],
  ['{}', '{ enforcement: enforce, }'],
  ['# ours\n  ruleset: 2\n', '# ours\n  enforcement: enforce\n  ruleset: 2\n'],
])('a layer that says nothing of it, such as %j, gains the key', (before, after) => {
  expect(withEnforced(before)).toEqual({ source: after });
});

test.each([
  ['', { source: 'ruleset: 2\n' }],
  ['# 1 of ours\nruleset: 1 # since 1 May\n', { source: '# 1 of ours\nruleset: 2 # since 1 May\n' }],
  ['{"ruleset": "1"}', { source: '{"ruleset": "2"}' }],
  ['{}', { source: '{ ruleset: 2, }' }],
  ['ruleset: 2\r\n', { source: 'ruleset: 2\r\n' }],
  ['ruleset: &one 1\nterminal: { docker: { cpus: *one } }', { refused: 'shared' }],
  ['terminal: { docker: { cpus: &one 1 } }\nruleset: *one', { refused: 'shared' }],
])('switches %j to ruleset 2', (source, switched) => {
  expect(withRuleset(source, 2)).toEqual(switched);
});
