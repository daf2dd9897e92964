import { expect, it } from 'vitest';
import { withAllowlistEntries } from './index.js';

it.each([
  ['', 'command_allowlist:\n  - "b *"\n'],
  ['# mine', '# mine\ncommand_allowlist:\n  - "b *"\n'],
  ['approvals:\n    mode: off # why\n', 'approvals:\n    mode: off # why\ncommand_allowlist:\n  - "b *"\n'],
  ['command_allowlist:\n- a # why\ntests: []\n', 'command_allowlist:\n- a # why\n- "b *"\ntests: []\n'],
  ['command_allowlist:\n    - a', 'command_allowlist:\n    - a\n    - "b *"'],
  ["command_allowlist: ['a'] # why", 'command_allowlist: [\'a\', "b *"] # why'],
  ['command_allowlist: []', 'command_allowlist: ["b *"]'],
  ['command_allowlist:\ntests: []', 'command_allowlist: ["b *"]\ntests: []'],
  ['command_allowlist: # none yet', 'command_allowlist: ["b *"] # none yet'],
  ['command_allowlist: ~', 'command_allowlist: ["b *"]'],
  ['{}', '{"command_allowlist": ["b *"]}'],
  ['{"tests": []}', '{"command_allowlist": ["b *"], "tests": []}'],
  ['command_allowlist: [b *]', 'command_allowlist: [b *]'],
])('adds to %j', (source, expected) => {
  expect(withAllowlistEntries(source, ['b *', 'b *'])).toBe(expected);
});

it('declines when another key shares the list', () => {
  expect(withAllowlistEntries('command_allowlist: &l [a]\napprovals: { ask: *l }', ['b'])).toBeUndefined();
});
