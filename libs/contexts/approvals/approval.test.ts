import { expect, test } from 'vitest';
import type { Answer } from '#contract';
import { actor, after, given } from '../../../test/support/given.js';
import { approval, expired } from './approval.js';
import { approvalOpened, type Opened } from './events.js';

const question = { rule: 'delete.recursive', text: 'rm -r x', covers: { exact: 'hash-of-it', rule: 'hash-of-rule' } };
const opened = (more: Partial<Opened> = {}) =>
  approvalOpened(
    {
      decision_id: 'd',
      fleet: 'web',
      timeout: 300,
      session_idle: 3600,
      requested_by: 'Ann',
      questions: [question],
      ...more,
    },
    'a',
  );
const answer = (what: Answer, { by = 'bob', at = 10, selfApproval = true } = {}) => ({
  answer: what,
  by: { actor: actor(by), fleet: null, groups: [], party: { holders: [{ name: by }], issuers: [] } },
  requester: selfApproval ? undefined : { holders: [{ name: 'Ann' }, { name: 'ci' }], issuers: [] },
  separated: false,
  now: after(at),
});

test('an answer at the time-out is too late', () => {
  expect(given(approval, opened()).when(answer({ choice: 'always' }, { at: 300 }))).toMatchObject([
    { data: { status: 'expired' } },
  ]);
});

test('a withdrawal at the time-out is too late', () => {
  expect(given(approval, opened()).when({ withdrawnBy: actor('ci', 'agent'), now: after(300) })).toMatchObject([
    { data: { status: 'expired' } },
  ]);
});

test('a settled approval takes no other outcome', () => {
  expect(() => given(approval, opened(), expired('a', 'web')).when(answer({ choice: 'once' }))).toThrow(
    'already expired',
  );
});

test('"always" grants the exact invocation unless it is widened', () => {
  const { when } = given(approval, opened());
  expect(when(answer({ choice: 'always' }))).toMatchObject([
    { data: { status: 'approved' } },
    { data: { cover: 'hash-of-it' } },
  ]);
  expect(when(answer({ choice: 'always', scope: 'rule' }))[1].data).toMatchObject({ cover: 'hash-of-rule' });
});

test.each([
  ['always', { questions: [{ rule: 'instructions.file', text: 'tee AGENTS.md' }] }],
  ['session', {}],
] as const)('"%s" counts as once where it cannot apply', (choice, more) => {
  expect(given(approval, opened(more as Partial<Opened>)).when(answer({ choice }))).toMatchObject([
    { data: { status: 'approved', choice: 'once' } },
  ]);
});

test.each([' ann', 'CI'])('the requester "%s" can deny but not approve, where the policy says so', (by) => {
  const { when } = given(approval, opened());
  expect(when(answer({ choice: 'once' }, { by, selfApproval: false }))).toMatchObject([
    { type: 'approval.answer_refused' },
  ]);
  expect(when(answer({ choice: 'deny' }, { by, selfApproval: false }))).toMatchObject([{ data: { status: 'denied' } }]);
  expect(when(answer({ choice: 'once' }, { by }))).toMatchObject([{ data: { status: 'approved' } }]);
});
