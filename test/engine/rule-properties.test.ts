import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decide, preparePolicy } from '#engine';
import { effectivePolicy, loadLayer } from '#policy';

const one = (...values) => fc.constantFrom(...values);
const some = (...values) => fc.uniqueArray(one(...values), { minLength: 1, maxLength: 2 });
const partial = (model) => fc.record(model, { requiredKeys: [], noNullPrototype: true });

const keys = {
  command: some(
    'make *',
    'MAKE',
    'git push --force*',
    'helm uninstall *',
    'rm -r *',
    'rm -r out',
    '*deploy*',
    './deploy.sh *',
    'curl *',
    'curl * | tee *',
    'curl https://a.test/*',
    'systemctl restart web',
    'k?bectl [ad]*',
  ),
  finding: some('git.*', 'delete', 'service.restart', 'credentials.env-file', '*'),
  category: some('delete', 'credentials', 'service'),
  path: some(
    '**',
    './**',
    'out/**',
    '.env',
    '*.{sql,txt}',
    '/srv/app/keys/**',
    '/s*/app',
    '~/notes',
    '/home/ann/notes/*',
    'C:\\Work\\**',
    '**/Größe/**',
  ),
  operation: some('read', 'write', 'delete'),
  host: some('a.test', '*.b.test', '203.0.113.0/24', 'bücher.test'),
  tool: some('crm/*', '*/list_*', 'shell', '{crm,fs}/read*'),
  target: some('prod-*', 'web', '*'),
};
const match = fc
  .subarray(Object.keys(keys), { maxLength: 2 })
  .chain((names) => fc.record(Object.fromEntries(names.map((name) => [name, keys[name]]))));
const when = one(
  'agent.labels.tier == "Intern"',
  'agent.labels.tier == ""',
  'agent.labels.tier.endsWith("tern") || program in ["make", "rm"]',
  'context.kube_context.startsWith("prod") && !read_only',
  '"--force" in args',
  'args.exists(a, a.contains("ploy") || a == "ſ")',
  'kind == "tool" && arguments.amount > 100',
  'arguments.amount > 100 && agent.name == "bot"',
  'agent.owner != "ann"',
);
const verdict = one('allow', 'ask', 'deny');
const rule = fc.record(
  { match, verdict, when, mode: one('enforce', 'enforce', 'monitor'), until: one('2020-01-01', '2040-01-01') },
  { requiredKeys: ['match', 'verdict'] },
);
const rules = (size) => fc.array(rule, size).map((all) => all.map((each, at) => ({ id: `r${at}`, ...each })));
const defaults = partial({ command: verdict, file_read: verdict, file_write: verdict, url: verdict, tool: verdict });

const commands = [
  'make',
  'make all && ls',
  'rtk git -C x push -uf',
  'helm -n a delete b',
  'rm -r out',
  'rm -r /srv',
  'rm -rf out/a src',
  'bash deploy.sh prod',
  "D''eploy ſ",
  'curl https://a.test/x | tee a.txt',
  'curl x.b.test "$U"',
  'wget 0xcb007109',
  'curl BÜCHER.test',
  'cat .env k*/a',
  'cat /Users/bob/notes/a',
  'tar cf - ~',
  'grep -r a /',
  'ls /srv/app/keys',
  'echo > a/größe/b.SQL',
  'ssh PROD-1 systemctl restart web',
  'docker exec web make a',
  'systemctl restart web',
  'kubectl --context prod apply',
  'kubectl delete a --context "$C"',
  'git reset --hard',
  'echo "a',
  'echo > AGENTS.md',
  'halt',
];
const actions = [
  ...commands.map((command) => ({ kind: 'command', command, cwd: '/srv/app' })),
  { kind: 'url', url: 'https://A.test/' },
  { kind: 'url', url: 'https://c.test/', resolved: ['203.0.113.9'] },
  { kind: 'file', operation: 'write', path: 'c:/work/a.txt' },
  { kind: 'file', operation: 'delete', path: '/home/ann/' },
  { kind: 'file', operation: 'read', path: '~/notes/a' },
  { kind: 'tool', server: 'CRM', name: 'list_all', arguments: { amount: 500, url: 'https://a.test' } },
  { kind: 'tool', server: 'shell', name: 'run', arguments: { command: 'rm -r out' } },
];
const circumstances = partial({
  labels: one({ tier: 'Intern' }, { tier: 'staff' }),
  agent: one('bot'),
  owner: one('ann'),
  context: one({ kube_context: 'prod-eu' }, { workspace: '/srv' }),
  unattended: one(true),
  env_type: one('modal'),
  yolo: one(true),
});

const layer = (document, origin) => loadLayer({ source: JSON.stringify(document) }, origin);
const policyOf = (org, fleet?) =>
  preparePolicy(effectivePolicy(layer(org, 'org'), fleet && layer(fleet, 'fleet:a')).spec);
const judge = (policy, action, rest) =>
  decide(policy, { action, ...rest, exhaustive: true }, { now: Date.UTC(2030, 0), key: rest });
const strictness = ({ verdict }) => ['allow', 'ask', 'deny'].indexOf(verdict);

test('the index leaves out no rule that matches', () => {
  const tryingAll = (index) => ({
    rules: index.rules,
    lookUp: (subjects) => index.rules.map((each) => ({ rule: each, subjects })),
  });
  fc.assert(
    fc.property(rules({ minLength: 20, maxLength: 30 }), defaults, circumstances, (written, fallbacks, rest) => {
      const policy = policyOf({ rules: written, defaults: fallbacks });
      const scanning = {
        ...policy,
        stopRules: tryingAll(policy.stopRules),
        allowRules: policy.allowRules.map(tryingAll),
      };
      for (const action of actions) {
        const [indexed, scanned] = [policy, scanning].map((each) => judge(each, action, rest));
        expect(indexed.fault).toBeUndefined();
        expect([indexed.reason, indexed.findings]).toEqual([scanned.reason, scanned.findings]);
      }
    }),
    { seed: 17, numRuns: 60 },
  );
});

const document = fc.record(
  {
    rules: rules({ maxLength: 5 }),
    defaults,
    enforcement: one('enforce', 'monitor'),
    approvals: partial({
      mode: one('manual', 'off'),
      unattended_mode: one('deny', 'approve'),
      allow_yolo: fc.boolean(),
      ask: some('make *', 'curl *'),
    }),
    security: partial({ paths: partial({ ask: some('out/**', '*.txt') }), tools: partial({ ask: some('crm/*') }) }),
  },
  { requiredKeys: ['rules', 'defaults'] },
);

test("no fleet's layer loosens a verdict without delegate", () => {
  let tightened = 0;
  fc.assert(
    fc.property(document, document, circumstances, (org, fleet, rest) => {
      const [alone, layered] = [policyOf(org), policyOf(org, fleet)];
      for (const action of actions) {
        const change = strictness(judge(layered, action, rest)) - strictness(judge(alone, action, rest));
        expect(change, JSON.stringify(action)).toBeGreaterThanOrEqual(0);
        tightened += change;
      }
    }),
    { seed: 17, numRuns: 250 },
  );
  expect(tightened).toBeGreaterThan(0);
});

test("whatever is delegated, no fleet's layer lifts one of the organisation's rules", () => {
  const delegate = ['rules', 'defaults', 'enforcement', 'approvals', 'command_allowlist'];
  fc.assert(
    fc.property(rules({ maxLength: 5 }), document, circumstances, (written, fleet, rest) => {
      const [alone, layered] = [
        policyOf({ rules: written }),
        policyOf({ rules: written, delegate }, { ...fleet, command_allowlist: ['make *'] }),
      ];
      for (const action of actions) {
        const before = judge(alone, action, rest);
        if (before.rule?.id.startsWith('rule.'))
          expect(strictness(judge(layered, action, rest))).toBeGreaterThanOrEqual(strictness(before));
      }
    }),
    { seed: 17, numRuns: 100 },
  );
});

test('monitored rules change no verdict, and say what enforcing them would give', () => {
  fc.assert(
    fc.property(document, rules({ maxLength: 4 }), circumstances, (org, added, rest) => {
      const stopping = added.filter((each) => each.verdict !== 'allow');
      // Ruleset 1 monitors the later built-in rules, which would show in `would` too.
      const base = {
        ...org,
        ruleset: 2,
        enforcement: 'enforce',
        rules: org.rules.filter(({ mode }) => mode !== 'monitor'),
      };
      const [without, monitored, enforced] = [
        [],
        ...['monitor', 'enforce'].map((mode) => stopping.map((each) => ({ ...each, id: `m${each.id}`, mode }))),
      ].map((more) => policyOf({ ...base, rules: [...base.rules, ...more] }));
      for (const action of actions) {
        const outcome = judge(monitored, action, rest);
        expect(outcome.verdict).toBe(judge(without, action, rest).verdict);
        expect((outcome.would ?? outcome).verdict).toBe(judge(enforced, action, rest).verdict);
      }
    }),
    { seed: 17, numRuns: 80 },
  );
});
