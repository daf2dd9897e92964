import { expect, it } from 'vitest';
import { evaluate, preparePolicy } from '#engine';
import { effectivePolicy, loadLayer, Tally } from '../index.js';

const policy = (source: string) => preparePolicy(effectivePolicy(loadLayer({ source }, 'org')).spec);
const [manual, smart] = [policy(''), policy('approvals: { mode: smart }')];

const asked = { ...evaluate(manual, { action: { kind: 'command', command: 'rm -r old' } }), fleet: 'a', facts: {} };
const clearedByModel = { ...asked, verdict: 'allow' as const, step: 'model', review: { risk: 'low' } };

it.each([
  ['an erased decision', null, manual, 'indeterminate'],
  ['a decision that a model would now be asked about', asked, smart, 'indeterminate'],
  ['one that the model passed to a person', { ...asked, review: { risk: 'high' } }, smart, 'unchanged'],
  ['one that the model cleared, still in smart mode', clearedByModel, smart, 'unchanged'],
  ['one that the model cleared, now in manual mode', clearedByModel, manual, 'tightened'],
  ['an ask, with approvals off', asked, policy('approvals: { mode: off }'), 'loosened'],
  ['an ask, now denied', asked, policy('approvals: { deny: ["rm *"] }'), 'tightened'],
])('counts %s as it should', (_, data, draft, outcome) => {
  const tally = new Tally('recorded');
  Array.from(tally.addAll([{ seq: 1, data }], () => ({ draft, current: manual })));
  expect(tally.result()).toMatchObject({ unchanged: 0, loosened: 0, tightened: 0, indeterminate: 0, [outcome]: 1 });
});
