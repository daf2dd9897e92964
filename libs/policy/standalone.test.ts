import { expect, it } from 'vitest';
import { compilePolicy, evaluate, PolicyError } from './standalone.js';

const verdictOf = (policy, action) => evaluate(policy, { action }).verdict;

it('is the default policy when it is given nothing', () => {
  expect(['ls', 'rm -r old'].map((command) => verdictOf(compilePolicy(), { kind: 'command', command }))).toEqual([
    'allow',
    'ask',
  ]);
});

it('compiles the files that a policy names', () => {
  const policy = compilePolicy('security: { website_blocklist: { shared_files: [sites.txt] } }', {
    'sites.txt': 'bad.example\n',
  });
  expect(verdictOf(policy, { kind: 'url', url: 'https://bad.example/' })).toBe('deny');
});

it('refuses a policy with a fault, naming its line', () => {
  expect(() => compilePolicy('approvals:\n  denny: [x]')).toThrow(PolicyError);
  expect(() => compilePolicy('approvals:\n  denny: [x]')).toThrow(/policy:2.*"deny"/);
});
