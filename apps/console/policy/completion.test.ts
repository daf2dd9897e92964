/** Completion, against the schema that the server really publishes. */
import { expect, test } from 'vitest';
import { policyJsonSchema } from '#policy';
import { completionsFor, type Schema } from './completion.js';

const labels = (before: string) => completionsFor(policyJsonSchema as Schema, before).map(({ label }) => label);

test.each([
  ['app', 'approvals'],
  ['approvals:\n  deny:\n    - "x"\n  ti', 'timeout'],
  ['approvals:\n  mode: manual\nsecurity:\n  website_blocklist:\n    sh', 'shared_files'],
  ['tests:\n  - command: ls\n    ex', 'expect'],
])('offers the keys that belong after %j', (before, wanted) => expect(labels(before)).toContain(wanted));

test("offers a key's values, and nothing inside free text", () => {
  expect(labels('approvals:\n  mode: m')).toEqual(['manual', 'smart', 'off']);
  expect(labels('approvals:\n  allow_yolo: ')).toEqual(['true', 'false']);
  expect(labels('approvals:\n  deny:\n    - git')).toEqual([]);
  expect(labels('# app')).toEqual([]);
});
