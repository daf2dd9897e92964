/** Completion, against the schema that the server really publishes. */
import { expect, test } from 'vitest';
import { catalogue, checkCategory, checkCondition, checkFinding, variableNames } from '#engine';
import { policyJsonSchema } from '#policy';
import { completionsFor, type Schema } from './completion.js';

const offer = (before: string) => completionsFor(policyJsonSchema as Schema, catalogue, before);
const labels = (before: string) => offer(before).options.map(({ label }) => label);
const rule = 'rules:\n  - id: a\n    ';

test.each([
  ['app', 'approvals'],
  ['approvals:\n  deny:\n    - "x"\n  ti', 'timeout'],
  ['approvals:\n  mode: manual\nsecurity:\n  website_blocklist:\n    sh', 'shared_files'],
  ['tests:\n  - command: ls\n    ex', 'expect'],
  ['defaults:\n  fi', 'file_write'],
  ['defaults: { url: deny, t', 'tool'],
  [`${rule}match:\n      ho`, 'host'],
  ['rules:\n  - { id: a, match: { host: [a.example, "b, }"], op', 'operation'],
  ['rules:\n  - { id: a, match: { host: a.example }, ve', 'verdict'],
])('offers the keys that belong after %j', (before, wanted) => expect(labels(before)).toContain(wanted));

test("offers a key's values, and nothing inside free text", () => {
  expect(labels('approvals:\n  mode: m')).toEqual(['manual', 'smart', 'off']);
  expect(labels('approvals:\n  allow_yolo: ')).toEqual(['true', 'false']);
  expect(labels('approvals:\n  deny:\n    - git')).toEqual([]);
  expect(labels('# app')).toEqual([]);
});

test('offers every key of a rule', () => {
  expect(labels(rule)).toEqual(['id', 'match', 'when', 'verdict', 'message', 'mode', 'from', 'until', 'approval']);
});

test.each([
  ['enforcement: ', ['enforce', 'monitor']],
  ['ruleset: ', ['1', '2']],
  ['defaults: { url: d', ['allow', 'ask', 'deny']],
  [`${rule}match:\n      operation: w`, ['read', 'write', 'delete']],
  [`${rule}match: { operation: [write, d`, ['read', 'write', 'delete']],
  [`${rule}match:\n      operation:\n        - d`, ['read', 'write', 'delete']],
  [`${rule}message: Ask ab`, []],
  [`${rule}match: { command: [gi`, []],
])('offers the values that belong after %j', (before, wanted) => expect(labels(before)).toEqual(wanted));

test('offers the built-in rules and categories that a rule can name', () => {
  const findings = offer(`${rule}match: { finding: ["git.force-p`);
  expect(findings.word).toBe('git.force-p');
  expect(findings.options.map(({ label }) => label)).toEqual(expect.arrayContaining(['git.force-push', 'git.*']));
  expect(findings.options.flatMap(({ label }) => checkFinding(label, 'deny') ?? [])).toEqual([]);
  const categories = labels(`${rule}match:\n      category: `);
  expect(categories).toContain('credentials');
  expect(categories.flatMap((label) => checkCategory(label, 'deny') ?? [])).toEqual([]);
});

test.each([
  ['when: !re', 're', 'read_only'],
  [`when: 'program == "a, b" && agent.o`, 'agent.o', 'agent.owner'],
  ['when: "program == \\"git\\" && ha', 'ha', 'has'],
  ['when: context.branch.sta', 'sta', 'startsWith'],
  ['when: agent.labels.tier.trim().lo', 'lo', 'lowerAscii'],
  ['when: >-\n      read_only &&\n      context.', 'context.', 'context.kube_context'],
])('completes the condition %j', (typed, word, wanted) => {
  expect(offer(rule + typed).word).toBe(word);
  expect(labels(rule + typed)).toContain(wanted);
});

test.each(['program == "re', 'agent.labels.t', 'arguments.', 'arguments.amount > 1.', 'read_only # ag'])(
  'offers nothing after the condition %j',
  (typed) => expect(labels(`${rule}when: ${typed}`)).toEqual([]),
);

test('offers every variable, and only functions that the engine accepts', () => {
  const names = labels(`${rule}when: `);
  expect(names).toEqual(expect.arrayContaining([...variableNames]));
  const calls = [
    ...names.filter((name) => !variableNames.includes(name)).map((name) => `${name}(arguments.a)`),
    ...labels(`${rule}when: program.`).map((name) => `program.${name}()`),
  ];
  expect(checkCondition('program.reverse()')?.message).toContain('there is no function');
  expect(calls.filter((call) => checkCondition(call)?.message.includes('there is no function'))).toEqual([]);
});
