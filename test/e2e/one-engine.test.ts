/** The live decision, the dry run and the backtest call one function, so they agree whatever the facts are. */
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { decide, factsOf } from '#engine';
import { compilePolicy } from '../../libs/policy/standalone.js';
import { useMockServer } from '../support/mocks/mock-server.js';
import { useService } from '../support/service.js';

const model = useMockServer(({ text }) => {
  const content = JSON.stringify({ risk: text.includes('git reset') ? 'high' : 'low', assessment: 'Rated.' });
  return { body: { choices: [{ message: { content } }] } };
});

const maybe = <T>(...values: T[]) => fc.constantFrom(undefined, ...values);

const commands = [
  'ls',
  'make',
  'rm -r old',
  'cd app && rm -r old',
  'git reset --hard',
  'helm list',
  '$CMD',
  'rm -rf /',
];
const action = fc.oneof(
  {
    weight: 6,
    arbitrary: fc
      .array(fc.constantFrom(...commands, 'rm -r old', 'rm -r old'), { minLength: 1, maxLength: 2 })
      .map((parts) => ({ kind: 'command', command: parts.join('; ') })),
  },
  {
    weight: 2,
    arbitrary: fc.constantFrom(
      { kind: 'file', operation: 'read', path: '/srv/app/.env' },
      { kind: 'url', url: 'https://blocked.example/' },
      { kind: 'message', platform: 'slack', user_id: 'paired' },
      { kind: 'message', platform: 'slack', user_id: 'stranger' },
    ),
  },
);

const scenario = fc.record({
  approvals: fc.record({
    mode: fc.constantFrom('manual', 'manual', 'smart', 'smart', 'off'),
    default: maybe('ask'),
    unattended_mode: maybe('approve'),
    allow_yolo: maybe(true),
    ask: maybe(['make']),
    deny: maybe(['helm *']),
  }),
  allowlist: maybe(['git reset --hard']),
  terms: fc.record({ env_type: maybe('local', 'docker', 'modal'), unattended: fc.constantFrom(false, false, true) }),
  requests: fc.array(
    fc.record({
      action,
      env_type: maybe('ssh'),
      unattended: maybe(undefined, false, true),
      yolo: maybe(undefined, true),
      answer: fc.constantFrom('always', 'session', 'deny'),
    }),
    { minLength: 12, maxLength: 12 },
  ),
});

const rules = [
  { id: 'interns', match: { finding: 'git.*' }, when: 'agent.labels.tier == "intern"', verdict: 'deny' },
  { id: 'seniors', match: { command: 'rm -r old' }, when: 'agent.labels.tier == "senior"', verdict: 'allow' },
  { id: 'owned', match: { command: 'make' }, when: 'agent.owner == "ann"', verdict: 'ask' },
  { id: 'prod', match: { command: 'helm *' }, when: 'context.kube_context.startsWith("prod")', verdict: 'ask' },
  { id: 'current', match: { command: 'ls' }, verdict: 'ask', from: '2020-01-01', until: '2200-01-01' },
  { id: 'coming', match: { command: 'ls' }, verdict: 'deny', from: '2200-01-01' },
  {
    id: 'watched',
    match: { category: 'delete' },
    when: 'agent.labels.team == "web"',
    verdict: 'deny',
    mode: 'monitor',
  },
];

const labels = fc.record({ tier: maybe('intern', 'senior'), team: maybe('web', 'data') });

const scenarioWithRules = fc.record({
  policy: fc.record({
    rules: fc.subarray(rules, { minLength: 5 }),
    enforcement: maybe(undefined, undefined, 'monitor'),
  }),
  terms: fc.record({ owner: maybe('ann', 'bob'), labels }),
  requests: fc.array(
    fc.record({
      action,
      context: maybe({ kube_context: 'prod-eu' }, { kube_context: 'staging' }),
      fleetLabels: fc.option(labels, { freq: 2 }),
      answer: fc.constantFrom('always', 'session', 'deny'),
    }),
    { minLength: 12, maxLength: 12 },
  ),
});

const judgement = ({ verdict, rule, reason, findings, would }) => ({ verdict, rule, reason, findings, would });

/** A record does not say which grant covered which of two findings that read alike. */
const withoutGrantIds = (value: object) =>
  JSON.parse(JSON.stringify(value, (name, each) => (name === 'grant_id' ? undefined : each)));

describe('one engine', () => {
  const service = useService({ env: () => ({ GATEHOUSE_MODEL_URL: `${model.url}/v1`, GATEHOUSE_MODEL_NAME: 'tiny' }) });

  test('a live decision equals the dry run before it and the backtest after it', async () => {
    const seen = new Set<string>();
    const agree = fc.asyncProperty(scenario, async ({ approvals, allowlist, terms, requests }) => {
      const { admin, approver, auditor, key, publish } = await service.tenant();
      const security = { website_blocklist: { domains: ['blocked.example'] } };
      const source = stringify({ approvals, command_allowlist: allowlist, security });
      await publish(source);
      const agent = await key({ role: 'agent', ...terms });
      const { code } = await admin.ok('POST', '/v1/pairing-codes', {});
      await agent.ok('POST', '/v1/pairings', { code, platform: 'slack', user_id: 'paired' });

      for (const [at, { action, answer, ...claims }] of requests.entries()) {
        if (at === requests.length - 1) await admin.ok('PUT', '/v1/fleets/default/freeze', {});
        const request = { ...claims, session: 's' };
        const dry = await agent.evaluate(action, { ...request, unattended_key: terms.unattended });
        const live = await agent.decide(action, request);
        // The one fact that a dry run lacks is the model's rating.
        const rated = live.review?.risk === 'low' && {
          verdict: 'allow',
          reason: expect.stringContaining('low risk'),
        };
        expect(judgement(live)).toEqual({ ...judgement(dry), ...rated });
        if (live.approval) await approver.answer(live, answer);
      }

      const records = await auditor.events('decision');
      const policy = compilePolicy(source);
      for (const { data: record, actor, at } of records) {
        expect(judgement(decide(policy, record.request, factsOf(record, { agent: actor.id, at })))).toEqual(
          judgement(record),
        );
        const cleared = record.findings.flatMap(({ cleared }) => cleared?.by ?? []);
        for (const mark of [record.step, ...Object.keys(record.facts), ...cleared]) seen.add(mark);
      }
      const { id } = await admin.ok('POST', '/v1/policy/backtests', { source, against: 'recorded' });
      await service.runJobs();
      const { report } = await admin.ok('GET', `/v1/policy/backtests/${id}`);
      expect(report).toMatchObject({ decisions: records.length, unchanged: records.length });
    });
    await fc.assert(agree, { seed: 16, numRuns: 25, endOnFailure: true });

    // The scenarios must have used every kind of fact.
    expect([...seen]).toEqual(
      expect.arrayContaining(['frozen', 'paired', 'unattended_key', 'backend', 'grant', 'model', 'unattended']),
    );
  });

  test('they agree under rules that read labels, the owner, the context and the clock, also monitored ones', async () => {
    const seen = new Set<string>();
    const agree = fc.asyncProperty(scenarioWithRules, async ({ policy, terms, requests }) => {
      const { admin, approver, auditor, key, publish } = await service.tenant();
      const source = stringify(policy);
      await publish(source);
      const agent = await key({ role: 'agent', ...terms });

      for (const { action, context, fleetLabels, answer } of requests) {
        if (fleetLabels) await admin.ok('PATCH', '/v1/fleets/default', { labels: fleetLabels });
        const dry = await agent.evaluate(action, { context, session: 's' });
        const live = await agent.decide(action, { context, session: 's' });
        expect(judgement(live)).toEqual(judgement(dry));
        if (live.approval) await approver.answer(live, answer);
      }

      const records = await auditor.events('decision');
      const compiled = compilePolicy(source);
      for (const { data: record, actor, at } of records) {
        const replayed = decide(compiled, record.request, factsOf(record, { agent: actor.id, at }));
        expect(withoutGrantIds(judgement(replayed))).toEqual(withoutGrantIds(judgement(record)));
        for (const mark of [record.rule?.id, `would ${record.would?.rule.id}`, ...Object.keys(record.facts)])
          seen.add(mark);
      }
      // A backtest takes each decision's labels from its record, not from the fleet as it is now.
      await admin.ok('PATCH', '/v1/fleets/default', { labels: { tier: 'other', team: 'other' } });
      const { id } = await admin.ok('POST', '/v1/policy/backtests', { source, against: 'recorded' });
      await service.runJobs();
      const { report } = await admin.ok('GET', `/v1/policy/backtests/${id}`);
      expect(report).toMatchObject({ decisions: records.length, unchanged: records.length });
    });
    await fc.assert(agree, { seed: 17, numRuns: 20, endOnFailure: true });

    const decisive = ['interns', 'seniors', 'owned', 'prod', 'current'].map((id) => `rule.${id}`);
    expect([...seen]).toEqual(expect.arrayContaining([...decisive, 'would rule.watched', 'owner', 'labels', 'at']));
  });
});
