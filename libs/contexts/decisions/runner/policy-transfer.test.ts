import { expect, test } from 'vitest';
import { defaultPolicySpec, decide } from '#engine';
import { PolicyReceiver, PolicySender } from './policy-transfer.js';

const specWith = (...blocklists) => ({ ...defaultPolicySpec, guards: { ...defaultPolicySpec.guards, blocklists } });

test('fleets that take turns share one copy of a blocklist, and one that was dropped is sent again', () => {
  const [sender, receiver] = [new PolicySender(), new PolicyReceiver()];
  let copies = 0;
  const verdictUnder = (spec) => {
    const message = structuredClone(sender.send(spec));
    copies += message.content?.lists.filter(({ list }) => list).length ?? 0;
    return decide(receiver.receive(message), { action: { kind: 'url', url: 'https://bad.example/' } }).verdict;
  };
  const shared = { source: 'org', rules: ['bad.example'] };
  const fleets = Array.from({ length: 10 }, () => specWith(shared));
  expect(new Set([...fleets, ...fleets].map(verdictUnder))).toEqual(new Set(['deny']));
  expect(copies).toBe(1);

  for (let other = 0; other < 8; other++) expect(verdictUnder(specWith())).toBe('allow');
  expect([verdictUnder(fleets[9]), copies]).toEqual(['deny', 2]);
});
