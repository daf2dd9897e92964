import { describe, expect, test } from 'vitest';
import { decide, preparePolicy } from '#engine';
import {
  auditPolicy,
  compareVersions,
  effectivePolicy,
  formatProblem,
  loadLayer,
  locateRule,
  policyInForce,
  validateLayer,
} from './index.js';

const load = (source, origin = 'org') => loadLayer({ source }, origin);
const now = Date.UTC(2027, 0, 10);

function problemsOf(source, org?, terms = {}) {
  const around = org === undefined ? undefined : { org: load(org), fleets: new Map() };
  const { errors = [], warnings } = validateLayer({ source }, around ? 'fleet:web' : 'org', around, { now, ...terms });
  const lines = (problems) => problems.map((problem) => formatProblem(problem, 'p'));
  return { errors: lines(errors), warnings: lines(warnings) };
}
const saying = (...parts) => parts.map((part) => expect.stringContaining(part));

describe('a rule is refused', () => {
  test.each([
    ['{ verdict: deny }', 'has no "id"'],
    ['{ id: a, verdict: block }', 'write allow, ask or deny'],
    ['{ id: a, verdict: deny, approval: { count: 2 } }', 'a rule that says deny asks nobody'],
    ['{ id: a, verdict: ask, approval: { count: 0 } }', 'a whole number from 1 to 10'],
    ['{ id: a, verdict: ask, approval: { by: [] } }', 'is an empty list'],
    ['{ id: a, verdict: ask, approval: { choices: [forever] } }', 'once, session, always or deny'],
    ['{ id: a, verdict: ask, approval: { max_grant: soon } }', 'a span such as 90m or 8h'],
    ['{ id: a, verdict: ask, approval: { by: sre, host_ask: true } }', 'a host cannot meet'],
    ['{ id: a, verdict: deny, match: { comand: a } }', 'did you mean "command"?'],
    ['{ id: a, verdict: deny, match: { command: [] } }', 'is an empty list'],
    ['{ id: a, verdict: deny, match: { command: } }', 'is empty'],
    ['{ id: a, verdict: deny, match: { finding: git.reset-hrd } }', 'did you mean "git.reset-hard"?'],
    ['{ id: a, verdict: deny, match: { finding: policy.ask } }', "the policy's own"],
    ['{ id: a, verdict: allow, match: { finding: hardline.* } }', 'no allow rule can clear that'],
    ['{ id: a, verdict: allow, match: { command: "rule:git.clean" } }', 'match.finding'],
    ['{ id: a, verdict: allow, match: { command: "a && b" } }', 'one command at a time'],
    ['{ id: a, verdict: deny, match: { category: credential } }', 'did you mean "credentials"?'],
    ['{ id: a, verdict: deny, match: { operation: edit } }', 'write read, write or delete'],
    ['{ id: a, verdict: deny, match: { host: "*" } }', 'set defaults.url'],
    ['{ id: a, verdict: allow, match: { host: github.com/acme } }', 'covers a whole host'],
    ['{ id: a, verdict: deny, match: { target: root@db } }', 'without its user'],
    ['{ id: a, verdict: allow, match: { tool: github } }', 'write SERVER/TOOL'],
    ['{ id: a, verdict: deny, until: 2027-02-30 }', 'write a date'],
    ['{ id: a, verdict: deny, until: "2027-02-01T09:00" }', 'with its zone'],
    ['{ id: a, verdict: deny, from: 2027-02-02, until: 2027-02-01 }', 'would never apply'],
    ['{ id: a, verdict: deny }, { id: A, verdict: ask }', 'is taken on line 1'],
  ])('%s', (rule, message) => {
    expect(problemsOf(`rules: [${rule}]`).errors).toEqual(saying(message));
  });
});

describe('a condition is refused with its line and column', () => {
  const rule = (when) => `rules:\n  - id: a\n    verdict: deny\n    when: ${when}\n`;

  test.each([
    ['agent.nme == "a"', 'p:4:17:', 'did you mean agent.name?'],
    ['read_only && branch == "a"', 'p:4:24:', 'did you mean context.branch?'],
    ['has(context.branch)', 'p:4:11:', 'is always true'],
    ['program == "Remove-Item"', 'p:4:22:', 'a base name in lower case'],
    ['program in ["ls", "git push"]', 'p:4:22:', 'program is never "git push"'],
    ['matches(program, "a")', 'p:4:11:', 'write VALUE.matches('],
    ['session.fetchd', 'p:4:19:', 'did you mean session.fetched'],
    ['read_only || agent.name == 1', 'p:4:24:', 'string == int'],
    [String.raw`"program == \"a\" && nope"`, 'p:4:32:', 'no variable "nope"'],
    ["'program == ''a'' && nope'", 'p:4:32:', 'no variable "nope"'],
    ['>-\n      read_only &&\n        nope', 'p:6:9:', 'no variable "nope"'],
    ['agent.name', 'p:4:11:', 'must be true or false'],
    ['program = "a"', 'p:4:19:', 'unexpected character'],
    ['kind == "comand"', 'p:4:19:', 'did you mean command?'],
    ['program.startswith("a")', 'p:4:19:', 'did you mean startsWith?'],
    ['cel.bind(a, 1, a == 1)', 'p:4:15:', 'no function "bind"'],
    ['program.matches("(?=a)")', 'p:4:27:', 'linear time'],
    ['program.matches(args[0])', 'p:4:27:', 'only a text in quotes'],
    ['now.getHours("Berlin") > 1', 'p:4:24:', 'is not a time zone'],
    ['now > timestamp("soon")', 'p:4:27:', 'is not a time'],
    ['context["bran" + "ch"] == "a"', 'p:4:11:', 'read by its fields'],
    [`program == "${'a'.repeat(2000)}"`, 'p:4:11:', 'longer than 2000'],
  ])('%s', (when, place, message) => {
    const { errors } = problemsOf(rule(when));
    expect(errors).toEqual(saying(message));
    expect(errors[0].split(' ')[0]).toBe(place);
  });
});

describe("an entry spelled as in an agent's settings", () => {
  test.each([
    ["approvals: { deny: ['Bash(npm publish:*)'] }", 'write "npm publish*"'],
    ["approvals: { ask: ['make:*'] }", 'write "make *"'],
    ["approvals: { ask: ['git push --force:*'] }", 'write "git push --force*"'],
    ["approvals: { ask: ['docker push:*'] }", 'write "docker push*"'],
    ["approvals: { ask: ['git push origin:*'] }", 'write "git push origin*"'],
    ["approvals: { ask: ['uv run pytest:*'] }", 'write "uv run pytest*"'],
    ["approvals: { ask: ['python manage.py:*'] }", 'write "python manage.py*"'],
    ["approvals: { deny: ['cat .env:*'] }", 'write "cat .env*"'],
    ["approvals: { deny: ['rm -rf ~:*'] }", 'write "rm -rf ~*"'],
    ["approvals: { deny: ['g++:*'] }", 'write "g++ *"'],
    ["approvals: { deny: ['make '] }", 'write "make *"'],
    ["approvals: { deny: ['Read(./.env)'] }", 'write ".env" in security.paths.deny'],
    ['approvals: { deny: [mcp__crm__close] }', 'write "crm/close" in security.tools.deny'],
    ["command_allowlist: ['WebFetch(domain:a.test)']", 'write "a.test" in match.host of an allow rule'],
    ["command_allowlist: ['rm -r ${cwd}/out/*']", 'not expanded'],
    ["security: { paths: { deny: ['Edit(//etc/app)'] } }", 'write "/etc/app"'],
    ["security: { paths: { deny: ['{cwd}/drafts/**'] } }", '"**/drafts/**"'],
    ["security: { paths: { ask: ['/home/$USER/a'] } }", '$USER'],
    ['security: { tools: { ask: [mcp__crm] } }', 'write "crm/*"'],
    ["rules: [{ id: a, verdict: deny, match: { command: 'Read(a)' } }]", 'write "a" in match.path'],
  ])('%s is warned of under ruleset 1, and refused under 2', (source, remedy) => {
    expect(problemsOf(source)).toEqual({ errors: [], warnings: saying(remedy) });
    expect(problemsOf(`ruleset: 2\n${source}`)).toEqual({ errors: saying(remedy), warnings: [] });
  });

  test("is refused in a fleet's layer under the organisation's ruleset 2, except in a rollback", () => {
    const source = "approvals: { deny: ['make:*'] }";
    expect(problemsOf(source, 'ruleset: 2')).toEqual({ errors: saying('make *'), warnings: [] });
    expect(problemsOf(source, 'ruleset: 2', { isRollback: true })).toEqual({ errors: [], warnings: saying('make *') });
  });

  test('is told from one that means what it says', () => {
    const source = `ruleset: 2
approvals: { deny: ['npm run deploy:*', 'rake db:*', 'docker pull nginx:*', 'scp * prod:*', 'echo $TOKEN*', 'make[:]*', 'find * {} *'] }
rules: [{ id: a, verdict: ask, match: { command: ['curl http:*', 'curl localhost:*', 'git show HEAD:*', 'git push origin main:*', 'docker run -v /:*'] } }]
command_allowlist: ['scripts/build_*']
security: { paths: { deny: ['$HOME/a', 'C:/$RECYCLE.BIN', 'routes/$id.tsx', '*.{a,b}'] } }`;
    expect(problemsOf(source)).toEqual({ errors: [], warnings: [] });
  });
});

test.each([
  ["approvals: { deny: ['git push'] }", 'write "git push*"'],
  ["command_allowlist: ['crm/list_*']\nsecurity: { tools: { ask: ['crm/*'] } }", 'never clears a tool call'],
  ['rules: [{ id: a, verdict: deny, until: 2027-01-09 }]', 'ended at 2027-01-09T00:00:00Z'],
  ['rules: [{ id: a, verdict: deny, when: arguments.n > 1 }]', 'add match.tool'],
  ['rules: [{ id: a, verdict: allow }]', 'clears every finding'],
  ['rules: [{ id: a, verdict: allow, mode: monitor, match: { command: a } }]', 'no effect while it is monitored'],
  ['rules: [{ id: a, verdict: allow, match: { host: a.test } }]', 'unless defaults.url'],
  [
    "command_allowlist: [make a]\nrules: [{ id: a, verdict: ask, match: { command: 'make *' } }]",
    'only a person settles',
  ],
])('%s gets a warning', (source, warning) => {
  expect(problemsOf(source)).toEqual({ errors: [], warnings: saying(warning) });
});

describe("a fleet's layer", () => {
  const egress = 'rules: [{ id: a, verdict: allow, match: { host: a.test } }]';
  const verdictOf = (org, fleet, command) => {
    const policy = preparePolicy(effectivePolicy(load(org), load(fleet, 'fleet:web')).spec);
    return decide(policy, { action: { kind: 'command', command } }).verdict;
  };

  test.each([
    ['{}', 'enforcement: monitor', 'enforcement'],
    ['ruleset: 2', 'ruleset: 1', 'ruleset'],
    ['defaults: { url: deny }', 'defaults: { url: ask }', 'defaults.url'],
    ['approvals: { default: deny }', 'defaults: { command: ask }', 'defaults.command'],
    ['defaults: { url: deny }', egress, 'rules'],
    ['defaults: { url: deny }', egress, 'defaults'],
    ['defaults: { url: deny }', `defaults: { url: deny }\n${egress}`, 'rules'],
    [
      '{}',
      'defaults: { command: ask }\nrules: [{ id: a, verdict: allow, match: { command: systemctl restart a } }]',
      'rules',
    ],
    ['{}', 'rules: [{ id: a, verdict: allow, match: { finding: git.clean } }]', 'rules'],
  ])('under %s cannot say %s unless %s is delegated', (org, fleet, key) => {
    expect(problemsOf(fleet, org).errors).toEqual(saying('under delegate'));
    expect(problemsOf(fleet, `${org.replace('{}', '')}\ndelegate: [${key}]`).errors).toEqual([]);
  });

  test("makes exceptions to its own default, and to the organisation's only if that is delegated", () => {
    const fleet = `defaults: { url: deny }\n${egress}`;
    expect(problemsOf(fleet, '{}')).toEqual({ errors: [], warnings: [] });
    const orgs = ['{}', 'defaults: { url: ask }', 'defaults: { url: ask }\ndelegate: [rules]'];
    expect(orgs.map((org) => verdictOf(org, fleet, 'curl a.test'))).toEqual(['allow', 'ask', 'allow']);
    expect(orgs.map((org) => verdictOf(org, fleet, 'curl b.test'))).toEqual(['deny', 'deny', 'deny']);
  });

  test("clears the organisation's ask for commands with its allowlist, and not its deny", () => {
    const verdicts = ['ask', 'deny'].map((verdict) =>
      verdictOf(`defaults: { command: ${verdict} }`, 'command_allowlist: [make]', 'make'),
    );
    expect(verdicts).toEqual(['allow', 'deny']);
  });

  test("cannot lift the organisation's default by monitoring a finding that would stand in for it", () => {
    const [org, fleet] = [
      'defaults: { command: ask }\ndelegate: [enforcement]',
      'enforcement: monitor\napprovals: { deny: [make *] }',
    ];
    expect(['make a', 'rm -r a', 'cat .env'].map((command) => verdictOf(org, fleet, command))).toEqual([
      'ask',
      'ask',
      'allow',
    ]);
  });

  test('may enforce what the organisation only monitors', () => {
    expect(['{}', 'enforcement: enforce'].map((fleet) => verdictOf('enforcement: monitor', fleet, 'rm -r a'))).toEqual([
      'allow',
      'ask',
    ]);
  });
});

describe("a policy's tests", () => {
  const rules = `rules:
  - { id: a, verdict: deny, when: 'agent.fleet + agent.name + agent.owner + agent.labels.tier + context.branch == "webbotann1main"' }
  - { id: b, verdict: ask, mode: monitor, match: { tool: a/b }, when: arguments.n > 1 && arguments.s == "2" }
  - { id: c, verdict: deny, match: { command: make * }, from: 2027-01-05, until: 2027-02-01 }
tests:\n`;

  test('may suppose a key, a context, a time and arguments, and name what would happen', () => {
    const tests = `
  - { command: ls, agent: bot, owner: ann, labels: { tier: 1 }, context: { branch: main }, expect: deny, rule: rule.a }
  - { tool: a/b, arguments: { n: 2, s: '2' }, expect: allow, would: ask, rule: rule.b }
  - { tool: a/b, arguments: { n: 1, s: '2' }, expect: allow, would: allow }
  - { command: make a, expect: deny }
  - { command: make a, at: 2027-02-01, expect: allow }`;
    expect(problemsOf(rules + tests, '{}').errors).toEqual([]);
    const labels = new Map([['web', { tier: '2' }]]);
    expect(problemsOf(rules + tests, '{}', { labels }).errors).toEqual(
      saying('"ls" expects deny by rule.a and gets allow'),
    );
  });

  test('say so when a rule that they expect is only monitored', () => {
    const { errors } = problemsOf(`${rules}  - { tool: a/b, arguments: { n: 2, s: '2' }, expect: ask }`);
    expect(errors).toEqual(saying('gets allow, and would get ask by rule.b (org) if that were enforced'));
  });
});

test.each([
  ['', 'verdict: deny', 'tightens'],
  ['', 'verdict: allow', 'loosens'],
  ['', 'verdict: deny, mode: monitor', 'neutral'],
  ['verdict: ask', '', 'loosens'],
  ['verdict: ask, mode: monitor', 'verdict: ask', 'tightens'],
  ['verdict: deny', 'verdict: ask', 'loosens'],
  ['verdict: ask', 'verdict: ask, message: Why', 'neutral'],
  ['verdict: ask, match: { host: a.test }', 'verdict: ask, match: { host: [a.test, b.test] }', 'tightens'],
  ['verdict: allow, match: { host: a.test }', 'verdict: allow, match: { host: [a.test, b.test] }', 'loosens'],
  ['verdict: allow', 'verdict: allow, until: 2027-01-01', 'tightens'],
  ['verdict: deny, when: read_only', 'verdict: deny, when: agent.unattended', 'loosens'],
])('a diff of the rule {%s} to {%s} says that it %s', (before, after, effect) => {
  const version = (rule) => {
    const source = `rules: [${rule && `{ id: a, ${rule} }`}]`;
    return { name: '', source, layer: load(source) };
  };
  expect(compareVersions(version(before), version(after)).changes).toMatchObject([{ key: 'rules', effect }]);
});

test('what is in force, the evidence, the audit and the line behind a verdict all know rules', () => {
  const source = `defaults: { tool: ask }
rules:
  - { id: no, verdict: deny, match: { command: make * } }
  - { id: yes, verdict: allow, match: { category: git }, when: agent.unattended }`;
  const layer = load(source);
  const inForce = policyInForce(layer);
  expect(inForce.rules[0]).toMatchObject({
    key: 'rules',
    value: 'no: deny command "make *"',
    line: 3,
    rule: { id: 'no', mode: 'enforce' },
  });
  expect(validateLayer({ source }, 'org').evidence.sources).toMatchObject([
    { key: 'rules', rules: 2, probe: { rule: { id: 'rule.no' } } },
  ]);
  expect(auditPolicy(inForce).filter(({ check }) => check === 'allowlist')).toMatchObject([{ line: 4 }]);
  expect(auditPolicy(policyInForce(load('enforcement: monitor')))).toContainEqual(
    expect.objectContaining({ key: 'enforcement' }),
  );

  const policy = preparePolicy(effectivePolicy(layer).spec);
  const actions = [
    { kind: 'tool', server: 'a', name: 'b' },
    ...['make a', 'git clean -f'].map((command) => ({ kind: 'command', command })),
  ];
  const outcomes = actions.map((action) => decide(policy, { action, unattended: action.kind === 'command' }));
  expect(outcomes.map(({ rule, findings }) => locateRule([layer], rule, findings)?.line)).toEqual([1, 3, 4]);
});

test('an allow rule that lets an ask rule be reached under a default of deny gets no warning', () => {
  const pair = ['allow', 'ask'].map((id) => ({ id, verdict: id, match: { command: 'helm *' } }));
  expect(problemsOf(JSON.stringify({ defaults: { command: 'deny' }, rules: pair }))).toEqual({
    errors: [],
    warnings: [],
  });
});
