import { describe, expect, it } from 'vitest';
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

describe("evaluate takes the first release's facts", () => {
  const action = { kind: 'command', command: 'rm -r old; rm -r new' };

  it('asks grantFor about each finding', () => {
    const verdictWith = (grantFor) => evaluate(compilePolicy(), { action }, { grantFor }).verdict;
    expect(verdictWith(() => 'grant-1')).toBe('allow');
    expect(verdictWith(({ subject }) => (subject.includes('old') ? 'grant-1' : undefined))).toBe('ask');
    expect(verdictWith(() => JSON.parse('{'))).toBe('deny');
  });

  it('reads a fact that is a getter of a class', () => {
    class Fleet {
      get frozen() {
        return true;
      }
    }
    expect(evaluate(compilePolicy(), { action }, new Fleet())).toMatchObject({ verdict: 'deny', step: 'frozen' });
  });

  it('counts unattendedKey only in an unattended run', () => {
    const policy = compilePolicy('approvals: { unattended_mode: approve }');
    expect(evaluate(policy, { action, unattended: true }, { unattendedKey: true }).verdict).toBe('allow');
    expect(evaluate(policy, { action, unattended: true }).verdict).toBe('deny');
    expect(evaluate(policy, { action }, { unattendedKey: true }).verdict).toBe('ask');
  });
});
