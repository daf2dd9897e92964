import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import type { Action } from '#contract';
import { decide, preparePolicy } from '#engine';
import { convertPolicy, effectivePolicy, loadLayer, validateLayer } from '../index.js';
import type { ConversionTerms } from './convert.js';

function converted(source: string, terms: Partial<ConversionTerms> = {}) {
  const result = convertPolicy({ source }, { origin: 'org', ...terms });
  if (!result.ok) throw new Error(JSON.stringify(result.errors));
  return { ...result, document: parse(result.source), kept: result.report.kept.map(({ path }) => path) };
}

const orgLayer = (source: string) => loadLayer({ source }, 'org');

it('moves the lists with their comments, and renames the rules of tests', () => {
  const { source } = converted(`# Our policy
approvals:
  mode: off # nobody is asked
  default: ask # for now
  # No releases
  deny:
    - npm publish* # by hand
    # Nor these
    - 'helm *'
# Routine work
command_allowlist: [make *, "rule:git.reset-hard"] # agreed
security:
  # Closed
  paths:
    deny: [/srv/keys/**]
tests:
  - { command: npm publish, expect: deny, rule: policy.deny }
  - { command: rm -rf /, expect: deny, rule: hardline.delete-system }
# The end
`);
  expect(source).toMatchInlineSnapshot(`
    "# Our policy
    approvals:
      mode: off # nobody is asked
    defaults:
      command: ask # for now
    rules:
      # No releases
      - id: denied-commands
        match:
          command:
            - npm publish* # by hand
            # Nor these
            - 'helm *'
        verdict: deny
      # Closed
      - id: denied-paths
        match:
          path: [/srv/keys/**]
        verdict: deny
      # Routine work
      - id: allowed-commands
        match:
          command: [make *] # agreed
        verdict: allow
      - id: allowed-findings
        match:
          finding: ["git.reset-hard"]
        verdict: allow
    tests:
      - {command: npm publish, expect: deny, rule: rule.denied-commands}
      - {command: rm -rf /, expect: deny, rule: hardline.delete-system}

    # The end
    "
  `);
  expect(validateLayer({ source }, 'org').ok).toBe(true);
});

it('keeps every comment of a section that it empties, and adds to the rules that are there', () => {
  const { source, document } = converted(`# one
approvals: # two
  # three
  deny: # four
    - a b # five
  # six
# seven
security: { tools: { deny: [a/b] } } # eight
rules: [{ id: denied-commands, match: { command: c }, verdict: deny }] # nine
`);
  expect(source.match(/(?<=# )\w+/g)?.sort()).toEqual('eight five four nine one seven six three two'.split(' '));
  expect(Object.keys(document)).toEqual(['rules']);
  expect(document.rules.map(({ id }) => id)).toEqual(['denied-commands', 'denied-commands-2', 'denied-tools']);
});

it('keeps an ask list that something can clear, unless it is told otherwise', () => {
  const source = `security: { paths: { ask: [db/**] }, tools: { ask: [crm/*] } }
command_allowlist: [touch db/*]
tests: [{ command: touch db/a, expect: allow }]`;
  expect(converted(source).kept).toEqual(['security.paths.ask']);
  const { kept, report } = converted(source, { all: true });
  expect(kept).toEqual([]);
  expect(report.differs.map(({ path }) => path)).toEqual(['security.paths.ask', 'tests[0]']);
});

it("converts a fleet's allowlist only over an organisation under which a rule does the same", () => {
  const kept = (org?: string) =>
    converted('approvals: { default: ask }\ncommand_allowlist: [make *]', {
      origin: 'fleet:ci',
      org: org === undefined ? undefined : orgLayer(org),
    }).kept.length;
  expect([kept('{}'), kept('defaults: { command: ask }'), kept('delegate: [rules]'), kept()]).toEqual([0, 1, 1, 1]);
});

it('leaves a list that an alias shares', () => {
  const source = 'security:\n  paths: { deny: &closed [a] }\n  tools: { deny: *closed }\n';
  expect(converted(source)).toMatchObject({ source, kept: ['security.paths.deny', 'security.tools.deny'] });
});

const one = (...values) => fc.constantFrom(...values);
const some = (...values) => fc.uniqueArray(one(...values), { minLength: 1, maxLength: 2 });
const partial = (model) => fc.record(model, { requiredKeys: [], noNullPrototype: true });
const seldom = (value) => fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary: value });

const globs = ['make *', 'git push*', 'touch *', 'systemctl restart web', 'rm -r out'];
const denyOrAsk = (values) => partial({ deny: seldom(values), ask: values });
const allowRule = one(
  { command: 'make *' },
  { path: 'db/**' },
  { tool: 'crm/*' },
  { host: 'a.test' },
  { finding: 'policy.ask' },
  { category: 'git' },
  { target: 'web' },
).map((match) => [{ id: 'own', match, verdict: 'allow' }]);
const layer = {
  enforcement: seldom(one('monitor', 'enforce')),
  approvals: partial({
    mode: seldom(one('off', 'smart', 'smart')),
    default: one('allow', 'ask', 'ask', 'deny'),
    allow_yolo: seldom(fc.boolean()),
    unattended_mode: seldom(one('approve', 'deny')),
    deny: seldom(some(...globs)),
    ask: seldom(some(...globs)),
  }),
  defaults: seldom(partial({ file_write: one('ask', 'deny'), tool: one('ask', 'deny') })),
  command_allowlist: some(...globs, 'rule:git.force-push', 'rule:policy.tool-ask', 'rule:policy.default'),
  security: partial({ paths: denyOrAsk(some('db/**', 'out')), tools: denyOrAsk(some('crm/*', '*/drop')) }),
  rules: seldom(allowRule),
};
const delegate = fc.subarray(['approvals', 'command_allowlist', 'rules', 'defaults', 'enforcement']);

const commands = ['make a', 'make db/a', 'git push -f', 'touch db/a', 'cat db/a', 'systemctl restart web', 'rm -r out'];
const actions: Action[] = [
  ...[...commands, 'ssh web make a', 'npm ci && make a'].map((command) => ({ kind: 'command', command }) as const),
  { kind: 'file', operation: 'write', path: 'db/a' },
  { kind: 'tool', server: 'crm', name: 'drop', arguments: { path: 'db/a' } },
  { kind: 'tool', server: 'crm', name: 'list' },
];

function verdicts(org: string, fleet: string) {
  const layers = effectivePolicy(orgLayer(org), loadLayer({ source: fleet }, 'fleet:ci'));
  const policy = preparePolicy(layers.spec);
  return actions.flatMap((action) =>
    [{}, { yolo: true }, { unattended: true }].map((terms) => {
      const { verdict, would, needsRating } = decide(
        policy,
        { action, ...terms },
        { key: { unattended: 'unattended' in terms } },
      );
      return JSON.stringify([action, terms, verdict, would?.verdict, needsRating]);
    }),
  );
}

it('changes no verdict, for the organisation or a fleet, and nothing at all the second time', () => {
  const seen = new Set<string>();
  const property = fc.property(partial({ ...layer, delegate }), partial(layer), (ours, theirs) => {
    const [org, fleet] = [stringify(ours), stringify(theirs)];
    const terms = { origin: 'fleet:ci', org: orgLayer(org) } as const;
    const [newOrg, newFleet] = [converted(org), converted(fleet, terms)];
    const before = verdicts(org, fleet);
    expect(verdicts(newOrg.source, fleet)).toEqual(before);
    expect(verdicts(org, newFleet.source)).toEqual(before);
    expect(converted(newOrg.source).source).toBe(newOrg.source);
    expect(converted(newFleet.source, terms).source).toBe(newFleet.source);
    for (const { path } of newFleet.report.converted) seen.add(path);
  });
  fc.assert(property, { seed: 17, numRuns: 80 });
  expect(seen.size).toBe(8);
}, 60_000);
