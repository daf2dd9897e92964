/** Grants are stored under a hash of their subject. If one of these changes, every grant in force stops matching. */
import { decide } from '#engine';
import { expect, test } from 'vitest';
import { compilePolicy } from '../../libs/policy/standalone.js';
import { policyWith } from './judge.js';

test.each([
  [
    { kind: 'command', command: 'A=1 timeout 5 rm -r old/* >> log', cwd: '/srv' },
    '["invocation","/srv",[["bash","/srv",["A=1"],["rm","-r",["old/*"]],[],false],[["append","log"]]]]',
  ],
  [
    { kind: 'command', command: 'rm -r "$X"' },
    '["command","bash",null,"rm -r \\"$X\\"",[["bash",null,[],["rm","-r","$X"],[],false]]]',
  ],
  [{ kind: 'file', operation: 'read', path: '.env', cwd: '/srv' }, '["file","read",".env","/srv",null,null,null]'],
  [{ kind: 'tool', server: 'fs', name: 'read', arguments: { path: '.env' } }, '["tool","fs","read",{"path":".env"}]'],
  [{ kind: 'container', image: 'a', mounts: [], flags: ['--privileged'] }, '["container","a",[],["--privileged"]]'],
])('the subject of %j', (action, subject) => {
  expect(decide(policyWith(), { action }).open[0]?.grantable?.subject).toBe(subject);
});

test.each([
  [2, 'kubectl delete namespace a', 2],
  [2, 'kubectl --context staging delete namespace a', 1],
  [2, 'rm -r old', 1],
  [1, 'kubectl delete namespace a', 1],
])('under ruleset %i, `%s` has %i subjects on two clusters', (ruleset, command, count) => {
  const subjects = ['staging', 'prod'].map((kube_context) => {
    const request = { action: { kind: 'command', command }, context: { kube_context } };
    return decide(compilePolicy(`ruleset: ${ruleset}`), request).open[0].grantable.subject;
  });
  expect(new Set(subjects).size).toBe(count);
});

test.each([
  ['Drop Table "Order Items";', 'drop database if exists `shop`;'],
  ['DROP TABLE a;', 'DROP TABLE b;'],
])('SQL with no client around it is part of the subject: %j', (...commands) => {
  const [one, other] = commands.map((command) =>
    decide(policyWith(), { action: { kind: 'command', command } }).open.flatMap(
      ({ grantable }) => grantable?.subject ?? [],
    ),
  );
  expect(one).not.toEqual([]);
  expect(one.filter((subject) => other.includes(subject))).toEqual([]);
});
