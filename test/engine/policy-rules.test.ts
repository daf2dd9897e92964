import { describe, expect, test } from 'vitest';
import { decide } from '#engine';
import { compilePolicy } from '../../libs/policy/standalone.js';

const policyOf = (rules, rest = {}) => compilePolicy(JSON.stringify({ rules: [rules].flat(), ...rest }));
const toAction = (action) =>
  typeof action === 'string' ? { kind: 'command', command: action, cwd: '/srv/app' } : action;
const judge = (policy, action, request = {}, facts = {}) =>
  decide(policy, { action: toAction(action), ...request }, facts);
const said = (...args) => {
  const { verdict, rule } = judge(...args);
  return [verdict, rule?.id].filter(Boolean).join(' ');
};
const tool = (name, given?) => ({
  kind: 'tool',
  server: name.split('/')[0],
  name: name.split('/')[1],
  arguments: given,
});
const file = (operation, path) => ({ kind: 'file', operation, path, cwd: '/srv/app' });
const grantsFor = (outcome) =>
  outcome.grantCandidates().map(({ finding, position }) => ({ id: 'g', finding, position }));

describe('a deny rule', () => {
  test.each([
    [{ command: 'helm uninstall *' }, ['cd x && flock l helm -n a delete b', 'rtk helm uninstall a'], ['helm list']],
    [{ command: 'curl * | tee *' }, ['curl a.test | tee b'], ['curl a.test']],
    [{ finding: 'git.*' }, ['git reset --hard', 'ssh a git clean -f'], ['git status']],
    [{ finding: 'git' }, ['git reset --hard'], ['git push']],
    [{ finding: 'opaque.syntax' }, ['echo "a'], ['echo a']],
    [{ category: 'credentials' }, ['cat .env', file('read', '~/.ssh/id_rsa')], ['cat a']],
    [{ command: 'cat *', category: 'credentials' }, ['cat .env'], ['cat a; echo .env']],
    [
      { path: '**/migrations/**', operation: ['write', 'delete'] },
      [
        'echo a > db/migrations/1.sql',
        'sed -i s/a/b/ migrations/1.sql',
        'mv migrations/1.sql /tmp',
        'git rm migrations/1.sql',
        'git mv migrations/1.sql a.sql',
        'touch migrations/2.sql',
        'mkdir migrations/2',
        'cd db/migrations && rm *.sql',
        file('write', 'migrations/1.sql'),
        tool('fs/write_file', { path: '/srv/migrations/1.sql', content: '' }),
      ],
      ['cat migrations/1.sql > a.sql', 'ls migrations', 'git add migrations/1.sql', file('read', 'migrations/1.sql')],
    ],
    [{ operation: 'delete' }, ['rm a', file('delete', 'a')], ['echo a > b']],
    [{ path: '/srv/app/keys/**' }, ['tar cf - /srv', 'cat k*/a', 'ls keys'], ['cat /srv/app/a']],
    [
      { host: ['example.com', '203.0.113.0/24'] },
      ['curl a.example.com', 'ssh me@example.com', { kind: 'url', url: 'https://a.test', resolved: ['203.0.113.9'] }],
      ['curl notexample.com', 'curl "$URL"', 'echo example.com'],
    ],
    [{ command: 'wget *', host: 'example.com' }, ['wget example.com'], ['wget a.test; curl example.com']],
    [{ tool: 'billing/*' }, [tool('Billing/refund')], [tool('crm/billing'), 'billing/refund']],
    [{ tool: 'shell/run', command: 'make *' }, [tool('shell/run', { command: 'make a' })], ['make a']],
    [
      { target: 'prod-*' },
      [
        'ssh me@prod-1 ls',
        'ssh prod-1',
        'docker exec -it prod-db ls',
        'kubectl exec pod/prod-a -- ls',
        'kubectl exec deploy/prod-a -- ls',
        'ssh -o HostName=prod-1 a ls',
        'ssh a ssh prod-1 ls',
      ],
      ['ssh dev-1 ls prod-1', 'echo prod-1'],
    ],
    [{ target: 'db.a.test' }, ['ssh db.a.test. ls', 'ssh ssh://me@db.a.test:22 ls'], ['ssh a.test ls']],
    [{ target: 'prod-*', command: 'make *' }, ['ssh prod-1 "cd a && make b"'], ['make b; ssh prod-1 ls']],
  ])('matches %j', (match, matched, missed) => {
    const policy = policyOf({ id: 'x', match, verdict: 'deny' });
    expect(matched.filter((action) => said(policy, action) !== 'deny rule.x')).toEqual([]);
    expect(missed.filter((action) => said(policy, action) !== 'allow')).toEqual([]);
  });

  test('names itself and gives its message, in every backend and mode', () => {
    const rule = { id: 'x', match: { finding: 'delete.*' }, verdict: 'deny', message: 'Use make clean' };
    const outcome = judge(policyOf(rule, { approvals: { mode: 'off' } }), 'rm -r a', { env_type: 'modal' });
    expect(outcome).toMatchObject({ verdict: 'deny', reason: 'Use make clean.' });
    expect(outcome.rule).toEqual({ id: 'rule.x', category: 'policy', source: 'org' });
  });

  test('beats ask, which beats allow, in any order', () => {
    const [allow, ask, deny] = ['allow', 'ask', 'deny'].map((id) => ({
      id,
      verdict: id,
      match: { command: 'make *' },
    }));
    expect(said(policyOf([allow, ask, deny]), 'make a')).toBe('deny rule.deny');
    expect(said(policyOf([allow, ask]), 'make a')).toBe('ask rule.ask');
  });

  test('is one finding for a tool call and the command in it, and for a wrapper and what it starts', () => {
    const policy = policyOf({ id: 'x', verdict: 'deny' });
    for (const action of [tool('shell/run', { command: 'a; b' }), 'timeout 9 make'])
      expect(judge(policy, action).findings).toHaveLength(1);
  });
});

describe('an ask rule', () => {
  const rule = { id: 'x', match: { command: 'kubectl *' }, verdict: 'ask', message: 'Ask SRE.' };

  test('decides before a built-in finding does', () => {
    expect(judge(policyOf(rule), 'kubectl delete pod a')).toMatchObject({ rule: { id: 'rule.x' }, reason: 'Ask SRE.' });
  });

  test.each([
    [{ approvals: { mode: 'off' } }, {}],
    [{ approvals: { allow_yolo: true } }, { yolo: true }],
    [{ approvals: { mode: 'smart' } }, {}],
    [{ command_allowlist: ['kubectl apply *'] }, {}],
    [{}, { env_type: 'modal' }],
  ])('is not cleared by %j %j', (rest, request) => {
    const outcome = judge(policyOf(rule, rest), 'kubectl apply -f a', request);
    expect(outcome.verdict).toBe('ask');
    expect(outcome.needsRating).toBeUndefined();
    expect(outcome.open[0].invocation).toBeUndefined();
  });

  test('denies when unattended, even where other asks are approved', () => {
    const policy = policyOf(rule, { approvals: { unattended_mode: 'approve' } });
    const facts = { key: { unattended: true } };
    expect([said(policy, 'kubectl apply', {}, facts), said(policy, 'rm -r a', {}, facts)]).toEqual([
      'deny rule.x',
      'allow delete.recursive',
    ]);
  });

  test('is cleared by a grant, which is bound to the context that the rule reads', () => {
    const policy = policyOf({ ...rule, when: 'context.kube_context.startsWith("prod")' });
    const ask = (kube_context, facts?) =>
      judge(policy, 'kubectl apply', { context: { kube_context, branch: kube_context } }, facts);
    expect(ask('prod-eu', { grants: grantsFor(ask('prod-eu')) }).verdict).toBe('allow');
    const subjects = ['prod-eu', 'prod-eu', 'prod-us'].map((name) => ask(name).open[0].grantable.subject);
    expect(new Set(subjects).size).toBe(2);
  });
});

describe('an allow rule', () => {
  test.each([
    [
      { command: 'rm -r /srv/app/out/*' },
      ['rm -r /srv/app/out/a'],
      ['rm -r /srv/app/out/../src', 'rm -r /srv/app/out/a; rm -r b'],
    ],
    [{ command: 'git *' }, [], ['git reset --hard']],
    [{ finding: 'service.*' }, ['systemctl restart web'], ['sudo systemctl restart web']],
    [
      { path: '.env.test' },
      ['cat .env.test', file('read', '.env.test')],
      ['cat .env.test .env', 'cat /other/.env.test'],
    ],
    [{ path: '.env.test', operation: 'read' }, ['cat .env.test'], ['echo a > .env.test']],
    [
      { path: 'out/**', operation: 'delete' },
      ['rm -r out/a', 'rm -r out'],
      ['rm -r out/a src', 'cd /tmp && rm -r out', 'rm -r "out/$x"'],
    ],
    [{ path: './out/**', operation: 'delete' }, ['rm -r /srv/app/out/a'], ['rm -r src/out']],
    [{ path: 'out/**' }, [], ['rm -r out/a']],
    [{ path: ['out/**', '/srv/out/**'], operation: 'delete' }, [], ['ssh a rm -r out', 'docker exec a rm -r /srv/out']],
    [{ path: '/srv/out/**', operation: 'delete', target: 'a' }, ['ssh a rm -r /srv/out'], ['ssh b rm -r /srv/out']],
    [{ path: ['v?', 'out/*'], operation: 'delete' }, ['rm -r v1', 'rm -r out/*'], ['rm -r v*']],
    [{ target: 'a' }, [], ['ssh -o HostName=prod a rm -r b']],
    [
      { target: 'sandbox' },
      ['ssh sandbox rm -r a'],
      ['rm -r a', 'ssh "$h" rm -r a', 'ssh prod docker exec sandbox rm -r a', 'docker run --privileged sandbox ls'],
    ],
    [{ tool: 'fs/*' }, [], [tool('fs/read_file', { path: '/srv/app/.env' })]],
  ])('with %j', (match, cleared, kept) => {
    const policy = policyOf({ id: 'x', match, verdict: 'allow' });
    expect(cleared.filter((action) => said(policy, action) !== 'allow rule.x')).toEqual([]);
    expect(kept.filter((action) => judge(policy, action).verdict !== 'ask')).toEqual([]);
  });

  test('never clears the hardline floor, a guard or an always-ask finding', () => {
    const policy = policyOf({ id: 'x', verdict: 'allow' });
    const actions = ['rm -r a', 'rm -rf /', 'curl 169.254.169.254', 'echo a > AGENTS.md', 'echo "a'];
    expect(actions.map((action) => judge(policy, action).verdict)).toEqual(['allow', 'deny', 'deny', 'ask', 'ask']);
  });

  test('clears a default only for what its keys name', () => {
    const defaults = { command: 'ask', url: 'deny', tool: 'deny' };
    const verdictOf = (match, action) =>
      judge(policyOf({ id: 'x', match, verdict: 'allow' }, { defaults }), action).verdict;
    expect(verdictOf({ command: 'curl *', host: 'a.test' }, 'curl -s https://a.test/b')).toBe('allow');
    expect(verdictOf({ command: 'curl *', host: 'a.test' }, 'curl https://a.test https://b.test')).toBe('deny');
    expect(verdictOf({ host: 'a.test' }, 'wget https://a.test/b')).toBe('ask');
    expect(verdictOf({ command: 'curl https://a.test/*' }, 'curl https://a.test/b')).toBe('allow');
    for (const command of ['curl *', 'curl https://*', 'curl https://a.test*'])
      expect(verdictOf({ command }, 'curl https://a.test.b.test/')).toBe('deny');
    expect(verdictOf({ tool: 'web/*' }, tool('web/fetch', { url: 'https://a.test' }))).toBe('deny');
  });

  test('on a host clears the default only where no other host can be reached', () => {
    const policy = policyOf({ id: 'x', match: { host: 'a.test' }, verdict: 'allow' }, { defaults: { url: 'deny' } });
    const reachesOthers = [
      'curl "https://a.test:a$X"',
      'https_proxy=http://b.test curl https://a.test',
      'export ALL_PROXY=b.test:1080; git clone https://a.test/b',
      'git clone "$URL"',
      'git push me@backup:b.git',
      'scp b "$HOST:c"',
      'scp b "a.test$X:c"',
    ];
    const staysThere = [
      'scp b "a.test:$DIR"',
      'rsync -a b/ "me@a.test:/srv/$DIR"',
      'git clone "git@a.test:b/$NAME"',
      'git clone "../$NAME" b',
      'git push origin "$BRANCH"',
      'https_proxy= curl https://a.test',
    ];
    expect(reachesOthers.filter((command) => said(policy, command) !== 'deny policy.default-url')).toEqual([]);
    expect(staysThere.filter((command) => judge(policy, command).verdict !== 'allow')).toEqual([]);
  });

  test('makes an exception to a list of tools', () => {
    const policy = policyOf(
      { id: 'x', match: { tool: 'crm/list_*' }, verdict: 'allow' },
      { security: { tools: { ask: ['crm/*'] } } },
    );
    expect([said(policy, tool('crm/list_a')), said(policy, tool('crm/close'))]).toEqual([
      'allow rule.x',
      'ask policy.tool-ask',
    ]);
  });

  test('holds from its start until just before its end', () => {
    const policy = policyOf({
      id: 'x',
      match: { command: 'rm -r a' },
      verdict: 'allow',
      from: '2027-01-01',
      until: '2027-01-04T01:00+0100',
    });
    const times = ['2026-12-31T23:59:59Z', '2027-01-01T00:00:00Z', '2027-01-03T23:59:59Z', '2027-01-04T00:00:00Z'];
    expect(times.map((at) => judge(policy, 'rm -r a', { at }).verdict)).toEqual(['ask', 'allow', 'allow', 'ask']);
    expect(judge(policy, 'rm -r a', {}, { now: Date.parse(times[1]) }).verdict).toBe('allow');
    expect(judge(policy, 'rm -r a').reason).toContain('"x" failed, which counts as false: the time is not known');
  });
});

describe('a condition', () => {
  const holds = (when, action = 'make a', request = {}, facts = {}) => {
    const { verdict, reason } = judge(policyOf({ id: 'x', when, verdict: 'deny' }), action, request, facts);
    return reason.includes('counts as true') ? 'fails' : verdict === 'deny';
  };

  test('takes who asks from the facts, and not from the request', () => {
    const facts = {
      key: { env_type: 'docker', unattended: true },
      agent: { name: 'a', fleet: 'f', owner: 'o', labels: { tier: 't' } },
    };
    const when = `agent.name + agent.fleet + agent.owner + agent.labels.tier + agent.labels["no-such"] == "afot"
      && agent.env_type == "docker" && agent.unattended && has(agent.labels.tier) && !has(agent.labels.other)`;
    const claims = { agent: 'b', labels: { tier: 'u' }, env_type: 'local', unattended: false };
    expect(holds(when, 'make', claims, facts)).toBe(true);
  });

  test.each([
    ['kubectl apply', 'prod', true],
    ['kubectl apply', undefined, false],
    ['kubectl --context dev apply', 'prod', false],
    ['kubectl apply --context=prod', 'dev', true],
    ['helm --kube-context prod upgrade a b', 'dev', true],
    ['HELM_KUBECONTEXT=prod helm upgrade a b', 'dev', true],
    ['HELM_KUBECONTEXT=dev kubectl apply', 'prod', true],
    ['rtk kubectl --context prod apply', 'dev', true],
    ['kubectl exec a -- b --context dev', 'prod', true],
    ['docker --context dev build .', 'prod', true],
    ['kubectl config use-context prod && kubectl apply', 'dev', true],
    ['kubectx dev; kubectl apply', 'prod', true],
    ['kubectl --context "$C" apply', 'dev', 'fails'],
    ['KUBECONFIG=other kubectl apply', 'dev', 'fails'],
    ['KUBECONFIG=other HELM_KUBECONTEXT=dev helm upgrade a b', 'dev', 'fails'],
    ['HELM_KUBEAPISERVER=https://a.test helm upgrade a b', 'dev', 'fails'],
    ['kubectl -s=https://a.test apply', 'dev', 'fails'],
    ['aws eks update-kubeconfig --name a && kubectl apply', 'dev', 'fails'],
    ['gcloud container clusters get-credentials a && kubectl apply', 'dev', 'fails'],
    ['kubectl config set-context --current --cluster=a; kubectl apply', 'dev', 'fails'],
    ['kubectl config set-context --current --namespace=a; kubectl apply', 'dev', false],
    ['kubectl --context dev --server https://a.test apply', 'dev', 'fails'],
  ])('reads the cluster of %s, in %s', (command, kube_context, expected) => {
    expect(holds('context.kube_context == "prod"', command, { context: { kube_context } })).toBe(expected);
  });

  test.each([
    'aws --profile prod s3 ls',
    'AWS_PROFILE=prod terraform plan',
    'export AWS_PROFILE=prod; aws s3 ls',
    'AWS_PROFILE=dev aws --profile prod s3 ls',
    'env AWS_PROFILE=prod bash -c "aws s3 ls"',
    'aws-vault exec prod -- aws s3 ls',
    'gcloud --configuration=prod info',
  ])('reads the cloud profile of %s', (command) => {
    expect(holds('context.cloud_profile == "prod"', command, { context: { cloud_profile: 'dev' } })).toBe(true);
  });

  test.each([
    ['ls | wc -l', false],
    ['bash -c "git log"', false],
    ['cat a > b', true],
    ['rtk git push', true],
    ['echo "a', true],
    [file('read', 'a'), false],
    [file('write', 'a'), true],
    [{ kind: 'url', url: 'https://a.test' }, false],
    [tool('a/get_b'), true],
  ])('knows whether %j may change something', (action, expected) => {
    expect(holds('!read_only', action)).toBe(expected);
  });

  test.each([
    ['arguments.amount > 100', { amount: 100.5 }, true],
    ['arguments.amount > 100', { amount: 100, constructor: 'a' }, false],
    ['arguments.amount == 100', { amount: 100 }, true],
    ['arguments.amount > 100', { amount: '5' }, 'fails'],
    ['arguments.amount > 100', {}, 'fails'],
    ['arguments.amount > 100', undefined, 'fails'],
    ['has(arguments.toString)', {}, false],
    ['arguments.to.exists(a, !a.mail.endsWith("@a.test"))', { to: [{ mail: 'b@a.test' }, { mail: 'b@c.test' }] }, true],
    ['arguments.to[0].matches("^b+$") && arguments.to.join("-").contains("b-c")', { to: ['bb', 'c'] }, true],
    ['arguments.dry_run', { dry_run: 1 }, 'fails'],
  ])('%s on %j', (when, given, expected) => {
    expect(holds(when, tool('a/b', given))).toBe(expected);
  });

  test('reads the invocation and the clock', () => {
    expect(holds('kind == "command" && program == "make" && args == ["a b", "-j"]', 'ls; /usr/bin/make "a b" -j')).toBe(
      true,
    );
    const friday = 'now.getDayOfWeek("Asia/Tokyo") == 5 && now < timestamp("2027-02-01T00:00:00Z") + duration("1h")';
    expect(['2026-12-31T14:00:00Z', '2026-12-31T16:00:00Z'].map((at) => holds(friday, 'make', { at }))).toEqual([
      false,
      true,
    ]);
  });

  test.each([
    ['args.all(a, args.all(b, args.all(c, args.all(d, a + b + c + d != "")))) || true', `make ${'a '.repeat(500)}`],
    ['args.exists(a, args.exists(b, args.exists(c, a == "x")))', `make ${'a '.repeat(500)}`],
    ['args.map(a, args.join(args[0])).size() == 0', `make ${'a'.repeat(100_000)} ${'b '.repeat(2000)}`],
    [`[b"a"]${'.map(a, a + a + a + a)'.repeat(14)}.size() == 0`, 'make'],
    [`[1]${'.map(a, {"b": a, "c": a, "d": a})'.repeat(14)}.size() == 0`, 'make'],
    ['args[0].contains(args[1])', `make ${'a'.repeat(200_000)} b${'a'.repeat(100_000)}`],
  ])('fails once %s has taken too many steps', (when, command) => {
    const { reason } = judge(policyOf({ id: 'x', when, verdict: 'deny' }), command);
    expect(reason).toContain('counts as true: it takes too many steps');
  });

  test('names the function that failed as its author wrote it', () => {
    const policy = policyOf({ id: 'x', when: 'arguments.to.contains("a")', verdict: 'deny' });
    expect(judge(policy, tool('a/b', { to: ['a'] })).reason).toContain("'contains(list");
  });

  test('matches regular expressions without backtracking', () => {
    expect(holds('args[0].matches("^(a+)+$")', `make ${'a'.repeat(5000)}b`)).toBe(false);
  });

  test('that fails in an allow rule counts as false, and the answer says so', () => {
    const rule = { id: 'small', match: { tool: 'a/b' }, when: 'arguments.n < 5', verdict: 'allow' };
    const { verdict, reason } = judge(policyOf(rule, { defaults: { tool: 'ask' } }), tool('a/b', {}));
    expect(verdict).toBe('ask');
    expect(reason).toContain('The condition of the allow rule "small" failed, which counts as false: No such key: n.');
  });

  test('shows no secret, in its failure or in the stored context', () => {
    const secret = `ghp_${'a1B2'.repeat(9)}`;
    const policy = policyOf({ id: 'x', when: 'arguments[arguments.name] == 1', verdict: 'deny' });
    const outcome = judge(policy, tool('a/b', { name: secret }), {
      context: { repository: `https://x:${secret}@a.test/b` },
    });
    expect(outcome.reason).toContain('No such key');
    expect(JSON.stringify([outcome, outcome.trace()])).not.toContain(secret);
  });
});

describe('monitoring', () => {
  const monitored = (id, verdict, command) => ({ id, verdict, mode: 'monitor', match: { command } });
  const told = ({ verdict, would }) => [verdict, would?.verdict, would?.rule.id].filter(Boolean).join(' ');

  test('a rule changes no verdict, and shows where it would be stricter', () => {
    const policy = policyOf([
      monitored('a', 'ask', ['make *', 'rm *', 'git *']),
      monitored('d', 'deny', ['git *', 'halt*']),
    ]);
    expect(['make a', 'rm -r a', 'git clean -f', 'halt', 'ls'].map((command) => told(judge(policy, command)))).toEqual([
      'allow ask rule.a',
      'ask',
      'ask deny rule.d',
      'deny',
      'allow',
    ]);
    expect(told(judge(policy, 'make a', { unattended: true }))).toBe('allow deny rule.a');
    expect(judge(policy, 'git clean -f').open.map(({ finding }) => finding.rule)).toEqual(['git.clean']);
  });

  test('each monitored finding says what it would have done', () => {
    const outcome = judge(policyOf([monitored('a', 'ask', 'make *'), monitored('d', 'deny', 'make *')]), 'make a');
    expect(outcome.rule).toBeNull();
    expect(outcome.findings.map(({ cleared }) => cleared)).toEqual([
      { by: 'monitor', would: 'ask' },
      { by: 'monitor', would: 'deny' },
    ]);
    expect(outcome.trace().steps).toContainEqual(
      expect.objectContaining({ step: 'monitor', detail: expect.stringContaining('rule.d would deny') }),
    );
  });

  test('a monitored rule does not stand in for the default, nor does a monitored allow rule clear it', () => {
    for (const verdict of ['ask', 'allow'])
      expect(said(policyOf(monitored('a', verdict, 'make *'), { defaults: { command: 'ask' } }), 'make a')).toBe(
        'ask policy.default',
      );
  });

  test('a whole policy lifts all but a freeze and the hardline floor', () => {
    const policy = policyOf([], {
      enforcement: 'monitor',
      defaults: { tool: 'deny' },
      command_allowlist: ['rm -r ok'],
    });
    const actions = ['rm -r a', 'rm -r ok', 'echo a > AGENTS.md', 'curl 169.254.169.254', tool('a/b'), 'rm -r a /'];
    expect(actions.map((action) => told(judge(policy, action)))).toEqual([
      'allow ask delete.recursive',
      'allow',
      'allow ask instructions.agent-file',
      'allow deny ssrf.metadata',
      'allow deny policy.default-tool',
      'deny',
    ]);
    expect(judge(policy, 'ls', {}, { frozen: true }).verdict).toBe('deny');
    expect(told(judge(policy, 'rm -r a', {}, { grants: grantsFor(judge(policy, 'rm -r a')) }))).toBe('allow');
  });
});
