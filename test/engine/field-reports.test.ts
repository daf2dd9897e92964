/** Kinds of fault that users of similar products have reported. */
import { decide } from '#engine';
import { expect, test } from 'vitest';
import { judge, judgeAfterApproving, org, policyWith } from './judge.js';

const noUninstall = { deny: [org('helm uninstall *')] };
const only = (entry) => ({ default: org('ask'), allowlist: [org(entry)] });
const keys = { cwd: '/srv/app', guards: { paths: { deny: [org('/srv/app/keys/**')], ask: [] } } };
const output = { allowlist: [org('rm -r /ws/out/*')] };
const cron = { unattended: true, allowlist: [org('rm -r /ws/cache')] };

test.each([
  [
    'a deny rule sees past the start of the text',
    noUninstall,
    'cd charts && helm uninstall billing',
    'deny policy.deny',
  ],
  [
    'a launcher does not hide the program',
    noUninstall,
    'flock /tmp/l /opt/bin/helm uninstall billing',
    'deny policy.deny',
  ],
  ['an allow does not leak along a list', only('make test'), 'make test && ./rotate-keys.sh', 'ask policy.default'],
  [
    'a pipeline of allowed parts does not prompt',
    only('cargo test *'),
    "bash -lc 'NO_COLOR=1 cargo test -q 2>&1' | wc -l",
    'allow policy.default',
  ],
  [
    'a variable cannot load code under an allow',
    only('cargo test *'),
    'LD_PRELOAD=./x.so cargo test -q',
    'ask opaque.loads-code',
  ],
  ['a harmless word does not cancel a rule', {}, 'mkfs.xfs /dev/vdc 2>df-notes.txt', 'deny hardline.format-device'],
  ['a rare redirect is seen', {}, 'date >| ~/.ssh/config', 'ask credentials.access'],
  ['a path is closed to every program', keys, 'head -n3 docs/../keys/sign.pem', 'deny policy.path-deny'],
  ['a path scope holds what is in it', output, 'rm -r /ws/out/tmp', 'allow delete.recursive'],
  ['a path scope is not escaped', output, 'rm -r /ws/out/../src', 'ask delete.recursive'],
  [
    'an agent cannot turn off its own checks',
    { mode: org('off') },
    'hermes config set approvals.cron_mode approve',
    'ask instructions.gate',
  ],
  [
    "a container does not skip the operator's rules",
    { env_type: 'docker', deny: [org('npm publish*')] },
    'npm publish --tag next',
    'deny policy.deny',
  ],
  ['an unattended run keeps its allowlist', cron, 'rm -r /ws/cache', 'allow delete.recursive'],
  ['an unattended run is refused anything else at once', cron, 'rm -r /ws/src', 'deny delete.recursive'],
  ['the parser does not hang', {}, `echo ${'$('.repeat(500)}`, 'ask opaque.limit'],
])('%s', (_kind, setting, command, expected) => {
  const { verdict, rule } = judge(command, setting);
  expect(`${verdict} ${rule?.id}`).toBe(expected);
});

test('a refusal never says how to turn the checks off', () => {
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
