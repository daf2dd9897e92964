/** An approval's context in words. */
import { expect, test } from 'vitest';
import { approvalContext } from './approval-text.js';
import type { Approval } from './approvals.js';

const textOf = (context: Approval['context'], longest?: number) => approvalContext({ context } as Approval, longest);

test('names the cluster first, and leaves out what is empty', () => {
  expect(textOf({ branch: 'main', repository: '', unsaved: [], kube_context: 'prod-eu' })).toBe(
    'default cluster “prod-eu”, branch “main”',
  );
  expect(textOf(undefined)).toBe('');
});

test('is one line with nothing hidden, and bounded', () => {
  expect(textOf({ branch: 'a\n\u001b[2K\u202e' })).toBe('branch “a ⏎ <U+001B>[2K<U+202E>”');
  expect(textOf({ branch: 'abcdef' }, 3)).toBe('branch “abc…”');
  expect(textOf({ unsaved: 'a b c d e f g'.split(' ') })).toBe('unsaved work “a, b, c, d, e and 2 more”');
});
