import { expect, test } from 'vitest';
import { defaultPolicySpec, efforts, decide, preparationSteps, redact, TooCostly, within } from '#engine';
import { org, policyWith } from './judge.js';

const many = (count, entry) => Array.from({ length: count }, (_, at) => org(entry(at)));
const command = (text) => ({ kind: 'command', command: text });
const words = 'some/file.txt '.repeat(100);
const expressions = Array.from({ length: 100 }, (_, at) => `key${at}_[a-z]{20,40}`);
const masking = {
  redaction: { enabled: true, patterns: expressions.map((pattern) => ({ pattern, replacement: '*' })) },
};
const scanRule = (pattern) => ({ id: pattern, pattern, message: '', verdict: 'ask', paths: [], source: 'org' });

// Each glob holds only text that the action holds too, so the index cannot rule it out.
const unindexed = (at) => `[${String.fromCodePoint(0x4e00 + at)}]`;

test.each([
  ['deny globs', { deny: many(5000, (at) => `*file${unindexed(at)}*`) }, {}, command(`echo ${words}`)],
  ['ask globs', { ask: many(5000, (at) => `${unindexed(at)}*`) }, {}, command('a;'.repeat(60))],
  ['an allowlist', { allowlist: many(2000, (at) => `rm -r * ${unindexed(at)}`) }, {}, command(`rm -r ${words}`)],
  ['path globs', {}, { paths: { deny: many(2000, (at) => `*.${unindexed(at)}`), ask: [] } }, command(`cat ${words}`)],
  [
    'tool globs',
    {},
    { tools: { deny: many(5000, (at) => `*${unindexed(at)}*`), ask: [] } },
    { kind: 'tool', server: 'a'.repeat(200), name: 'read' },
  ],
  ['redaction patterns', {}, masking, command(`echo ${words}`)],
  [
    'scan rules',
    {},
    { scanning: { enabled: true, rules: expressions.map(scanRule) } },
    { kind: 'file', operation: 'write', path: 'a.txt', content: 'a line\n'.repeat(500) },
  ],
])('trying %s counts as effort', (_, approvals, guards, action) => {
  const policy = policyWith(approvals, guards);
  const { verdict } = decide(policyWith(), { action }, {}, efforts.brief);
  expect(() => decide(policy, { action }, {}, efforts.brief)).toThrow(TooCostly);
  expect(decide(policy, { action }, {}, efforts.long).verdict).toBe(verdict);
});

test.each([
  ['deny globs', { deny: many(5000, (at) => `*word${at}*`) }, {}, `echo ${words}`],
  ['ask globs', { ask: many(5000, (at) => `tool${at} *`) }, {}, 'a;'.repeat(60)],
  ['allowlist entries', { allowlist: many(2000, (at) => `rm -r * dir${at}`) }, {}, 'rm -r a b c'],
  ['path globs', {}, { paths: { deny: many(2000, (at) => `*.x${at}`), ask: [] } }, `cat ${words}`],
])('%s that the index rules out cost nothing each', (_, approvals, guards, text) => {
  const { verdict } = decide(policyWith(), { action: command(text) });
  expect(decide(policyWith(approvals, guards), { action: command(text) }, {}, efforts.brief).verdict).toBe(verdict);
});

test('masking that runs out of effort gives no result, even for a frozen fleet', () => {
  const policy = policyWith({}, masking);
  expect(() => decide(policy, { action: command(words) }, { frozen: true }, 1000)).toThrow(TooCostly);
  expect(within(1000, () => redact(policy.guards, words))).toBeUndefined();
  expect(redact(policy.guards, words)).toBe(words);
});

test('the first short command under a full list is brief work', () => {
  const policy = policyWith({ deny: many(10_000, (at) => `fresh${at} push --force*`) });
  expect(decide(policy, { action: command('fresh7 push -v --force') }, {}, efforts.brief).verdict).toBe('deny');
});

test('a policy is prepared a pattern at a time, and shares what another has compiled', () => {
  const deny = many(100, (at) => `tool${at} *`);
  const paths = { deny: many(50, (at) => `/srv/${at}`), ask: [] };
  const { approvals, guards } = defaultPolicySpec;
  const steps = preparationSteps({ approvals: { ...approvals, deny }, guards: { ...guards, paths } });
  let [step, count] = [steps.next(), 0];
  for (; !step.done; step = steps.next()) count++;
  expect(count).toBeGreaterThanOrEqual(150);
  expect(decide(step.value, { action: command('cat /srv/7/a') }).verdict).toBe('deny');
  const [again, first] = [policyWith({ deny: [org('halt')] }, { paths }), step.value].map(
    ({ stopRules }) => stopRules.rules[7].match.paths[0],
  );
  expect(again).toBe(first);
});

test('a glob whose braces multiply still matches each alternative', () => {
  const policy = policyWith({}, { paths: { deny: [org(`/x/${'{a,b}'.repeat(8)}`)], ask: [] } });
  const verdicts = ['/x/abbaabab', '/x/abbaabac'].map((path) => decide(policy, { action: command(`cat ${path}`) }));
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(['deny', 'allow']);
});
