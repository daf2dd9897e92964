import { expect, it } from 'vitest';
import { decide, preparePolicy } from '#engine';
import { effectivePolicy, loadLayer, Tally } from '../index.js';

const policy = (source: string) => preparePolicy(effectivePolicy(loadLayer({ source }, 'org')).spec);
const [manual, smart] = [policy(''), policy('approvals: { mode: smart }')];

const recorded = { fleet: 'a', facts: {}, envelope: { agent: 'bot', at: '2027-01-01T12:00:00Z' } };
const asked = { ...decide(manual, { action: { kind: 'command', command: 'rm -r old' } }), ...recorded };
const clearedByModel = {
  ...asked,
  verdict: 'allow' as const,
  step: 'model',
  review: { model: 'm', risk: 'low', assessment: '' },
};

const askedOf = (command) => ({ ...decide(smart, { action: { kind: 'command', command } }), ...recorded });
const smartAndAsking = policy('approvals: { mode: smart, default: ask }');
const reviewedInPart = {
  ...askedOf('rm -r old && make'),
  verdict: 'allow',
  step: 'model',
  review: { model: 'm', risk: 'low', assessment: '' },
};

it.each([
  ['an opaque command, which no model may clear', askedOf('$CMD'), smart, 'unchanged'],
  ['a command too long for the model', askedOf(`rm -r old # ${'x '.repeat(5000)}`), smart, 'unchanged'],
  ['one that the model would now be asked more about', reviewedInPart, smartAndAsking, 'indeterminate'],
  ['an erased decision', null, manual, 'indeterminate'],
  ['a decision that a model would now be asked about', asked, smart, 'indeterminate'],
  ['one that the model passed to a person', { ...asked, review: { risk: 'high' } }, smart, 'unchanged'],
  ['one that the model cleared, still in smart mode', clearedByModel, smart, 'unchanged'],
  ['one that the model cleared, now in manual mode', clearedByModel, manual, 'tightened'],
  ['an ask, with approvals off', asked, policy('approvals: { mode: off }'), 'loosened'],
  [
    'one by the agent that a rule names',
    asked,
    policy(`rules: [{ id: a, verdict: deny, when: 'agent.name + agent.fleet == "bota"' }]`),
    'tightened',
  ],
  [
    'one whose key had a label',
    { ...asked, facts: { labels: { a: 'b' } } },
    policy(`rules: [{ id: a, verdict: deny, when: 'agent.labels.a == "b"' }]`),
    'tightened',
  ],
  ['one from before a rule starts', asked, policy('rules: [{ id: a, verdict: deny, from: 2027-01-02 }]'), 'unchanged'],
  ['one from while a rule holds', asked, policy('rules: [{ id: a, verdict: deny, until: 2027-01-02 }]'), 'tightened'],
  ['an ask, now denied', asked, policy('approvals: { deny: ["rm *"] }'), 'tightened'],
])('counts %s as it should', (_, data, draft, outcome) => {
  const tally = new Tally('recorded');
  Array.from(tally.addAll([{ seq: 1, data }], () => ({ draft, current: manual })));
  expect(tally.result()).toMatchObject({ unchanged: 0, loosened: 0, tightened: 0, indeterminate: 0, [outcome]: 1 });
});

it('takes smart mode for manual mode where there is no model', () => {
  const tally = new Tally('recorded', false);
  Array.from(tally.addAll([{ seq: 1, data: asked }], () => ({ draft: smart, current: manual })));
  expect(tally.result()).toMatchObject({ unchanged: 1, indeterminate: 0 });
});
