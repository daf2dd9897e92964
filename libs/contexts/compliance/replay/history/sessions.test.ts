/** What a replay has had to forget is never held against a decision. */
import { expect, it } from 'vitest';
import { Sessions } from './sessions.js';

const decision = (seq, session, data) => ({
  type: 'decision.made',
  seq,
  actor: { key_id: 'key' },
  data: { request: { session }, facts: {}, ...data },
});
const citing = (session, note) => decision(9999, session, { facts: { memory: [note] } });

it('accepts a note that newer ones have pushed out, and none that it would still have', () => {
  const sessions = new Sessions(0);
  for (let seq = 1; seq < 200; seq += 2) sessions.apply(decision(seq, 's', { notes: [{ topic: 'fetched' }] }));
  const kindAt = (seq) => sessions.check(citing('s', { topic: 'fetched', seq }))?.kind;
  expect([1, 199, 198, undefined].map(kindAt)).toEqual([undefined, undefined, 'differs', 'differs']);
});

it('forgets the sessions that have been idle longest, and knows that it has', () => {
  const sessions = new Sessions(0);
  const note = { topic: 'folders', activities: [{ kind: 'makes', path: 'a'.repeat(1_000_000) }] };
  for (let seq = 1; seq <= 40; seq++) sessions.apply(decision(seq, `s${seq}`, { notes: [note] }));
  expect(['s1', 's40'].map((name) => sessions.about(citing(name), ['folders']).length)).toEqual([0, 1]);
  expect(sessions.isWhole).toBe(false);
  expect(sessions.check(citing('s1', { ...note, seq: 1 }))).toBeUndefined();
});

it.each([
  ['pending', []],
  ['approved', ['fetched']],
  ['expired', ['denied']],
  ['withdrawn', []],
])('of an ask that is %s, counts %j', (status, topics) => {
  const sessions = new Sessions(0);
  sessions.apply(decision(1, 's', { approval: { id: 'a' }, notes: [{ topic: 'fetched' }, { topic: 'denied' }] }));
  if (status !== 'pending') sessions.apply({ type: 'approval.settled', data: { approval_id: 'a', status } });
  expect(sessions.about(citing('s'), ['fetched', 'denied']).map(({ topic }) => topic)).toEqual(topics);
});
