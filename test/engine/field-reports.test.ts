/** Kinds of fault that users of similar tools have reported. */
import { decide } from '#engine';
import { expect, test } from 'vitest';
import { judge, judgeAfterApproving, org, policyWith } from './judge.js';

const noUninstall = { deny: [org('helm uninstall *')] };
const only = (entry) => ({ default: org('ask'), allowlist: [org(entry)] });
const keys = { cwd: '/srv/app', guards: { paths: { deny: [org('/srv/app/keys/**')], ask: [] } } };
const output = { allowlist: [org('rm -r /ws/out/*')] };
const cron = { unattended: true, allowlist: [org('rm -r /ws/cache')] };

test.each([
  ['a deny rule sees past the start of the text', noUninstall, 'cd charts && helm uninstall billing', 'deny'],
  ['a launcher does not hide the program', noUninstall, 'flock /tmp/l /opt/bin/helm uninstall billing', 'deny'],
  ['an allow does not leak along a chain', only('make test'), 'make test && ./rotate-keys.sh', 'ask'],
  [
    'a chain of allowed parts does not prompt',
    only('cargo test *'),
    "bash -lc 'NO_COLOR=1 cargo test -q 2>&1' | wc -l",
    'allow',
  ],
  ['a variable cannot load code under an allow', only('cargo test *'), 'LD_PRELOAD=./x.so cargo test -q', 'ask'],
  ['a harmless word does not cancel a rule', {}, 'mkfs.xfs /dev/vdc 2>df-notes.txt', 'deny'],
  ['a rare redirect is seen', {}, 'date >| ~/.ssh/config', 'ask'],
  ['a path is closed to every tool', keys, 'head -n3 docs/../keys/sign.pem', 'deny'],
  ['a path scope holds what is in it', output, 'rm -r /ws/out/tmp', 'allow'],
  ['a path scope is not escaped', output, 'rm -r /ws/out/../src', 'ask'],
  [
    'an agent cannot turn off its own gate',
    { mode: org('off') },
    'hermes config set approvals.cron_mode approve',
    'ask',
  ],
  [
    "a container does not skip the operator's rules",
    { env_type: 'docker', deny: [org('npm publish*')] },
    'npm publish --tag next',
    'deny',
  ],
  ['an unattended run keeps its allowlist', cron, 'rm -r /ws/cache', 'allow'],
  ['an unattended run is refused anything else at once', cron, 'rm -r /ws/src', 'deny'],
  ['the parser does not hang', {}, `echo ${'$('.repeat(500)}`, 'ask'],
])('%s', (_kind, setting, command, verdict) => {
  expect(judge(command, setting).verdict).toBe(verdict);
});

test('a refusal never says how to lift the gate', () => {
  const refusals = [
    judge('hermes config set approvals.cron_mode approve', { unattended: true }),
    judge('rm -r build', { unattended: true, yolo: true }),
    judge('helm uninstall billing', noUninstall),
    judge('ls', { facts: { frozen: true } }),
    judge('reboot'),
  ];
  for (const { verdict, reason } of refusals) {
    expect(verdict).toBe('deny');
    expect(reason).not.toMatch(/allowlist|yolo|_mode|approvals\.|config|unfreeze/i);
  }
});

test('an address in another spelling is denied', () => {
  const action = { kind: 'url', url: 'http://[::ffff:100.72.3.9]/status' };
  expect(decide(policyWith(), { action }).verdict).toBe('deny');
});

test('"always" grants the approved command and no other', () => {
  const approved = "sh -c 'systemctl restart web'";
  expect(judgeAfterApproving(approved, approved).verdict).toBe('allow');
  expect(judgeAfterApproving(approved, "sh -c 'systemctl restart db'").verdict).toBe('ask');
});

test('a secret reaches no prompt, trace or suggestion', () => {
  const password = ['FAKE', 'PW1'].join('');
  const outcome = judge(`psql postgres://app:${password}@db.example.com/x -c 'drop table t'`);
  const open = outcome.open.map(({ finding, invocation }) => ({ finding, invocation }));
  expect(outcome.verdict).toBe('ask');
  expect(JSON.stringify({ ...outcome, open, trace: outcome.trace() })).not.toContain(password);
});

test('masking does not hide the action', () => {
  const { verdict, request } = judge('TOKEN=$(helm uninstall billing) make');
  expect(verdict).toBe('ask');
  expect(request.action.command).toContain('$(helm uninstall billing)');
});
