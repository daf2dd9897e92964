/** `gatehouse verify --replay` on what a real server logged: an honest log never differs, and a forged one never matches. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { loadReplay } from '#compliance/verifier';
import { readGroups } from '../cases/cases.js';
import { exported, jsonLines } from '../support/audit.js';
import { rechained, signedExport } from '../support/chain.js';
import { gatehouse } from '../support/cli.js';
import { loopback, useMockServer } from '../support/mocks/mock-server.js';
import { useWorkloadIssuer } from '../support/mocks/workload-issuer.js';
import { scratchFolder } from '../support/programs.js';
import { useService } from '../support/service.js';
import { Api } from '../support/tenant.js';

const model = useMockServer(({ text }) => {
  const content = JSON.stringify({ risk: text.includes('git reset') ? 'high' : 'low', assessment: 'Rated.' });
  return { body: { choices: [{ message: { content } }] } };
});
const issuer = useWorkloadIssuer();
const service = useService({
  env: () => ({ ...loopback, GATEHOUSE_MODEL_URL: `${model.url}/v1`, GATEHOUSE_MODEL_NAME: 'tiny' }),
});

const cwd = '/srv/app';
const write = (path, content) => ({ kind: 'file', operation: 'write', path, content, cwd });
const token = `ghp_${'a1B2'.repeat(9)}`;

const { Replay } = await loadReplay();

function replayed(events) {
  const replay = new Replay(10_000);
  for (const event of events) replay.read(event);
  const report = replay.finish();
  const others = [
    ...report.differences.map((sample) => ({ ...sample, result: 'differs' })),
    ...report.reasons.flatMap(({ reason, examples }) => examples.map((sample) => ({ ...sample, result: reason }))),
  ];
  return { ...report, of: (wanted) => others.find(({ id }) => id === wanted) ?? { result: 'match' } };
}

/** Each decision of the story by its name, with the verdict that it got and what a replay should make of it. */
const told = new Map();
const idOf = (name) => told.get(name).id;
let log, text, revokedGrant, exactGrant, tenant, late;

async function tell(name, agent, action, verdict, { result = 'match', ...more } = {}) {
  const decision = await agent.decide(
    typeof action === 'string' ? { kind: 'command', command: action, cwd } : action,
    more,
  );
  expect(decision.verdict, name).toBe(verdict);
  told.set(name, { ...decision, result });
  return decision;
}

const orgPolicy = (more = {}) =>
  stringify({
    approvals: { host_ask: true, unattended_mode: 'approve' },
    security: {
      website_blocklist: { shared_files: ['blocked.txt'] },
      custom_redaction_patterns: [{ pattern: 'ACME-\\d+', replacement: '[ticket]' }],
    },
    rules: [
      { id: 'interns', match: { command: 'make *' }, when: 'agent.labels.tier == "intern"', verdict: 'deny' },
      { id: 'deploys', match: { command: 'python3 deploy*' }, verdict: 'deny' },
      { id: 'ledger', match: { path: '**/ledger/**' }, verdict: 'deny' },
      { id: 'drafts', match: { path: '**/drafts/**' }, verdict: 'ask' },
      { id: 'watched', match: { command: 'helm *' }, verdict: 'deny', mode: 'monitor' },
      { id: 'tainted', when: 'outbound && "credentials" in session.categories', verdict: 'deny' },
      { id: 'season', match: { command: 'cargo *' }, verdict: 'deny', from: service.clock.in('1d') },
    ],
    ...more,
  });

async function policies({ admin, agent, key, publish }) {
  await tell('before any policy', agent, 'rm -rf /', 'deny');
  await publish(orgPolicy(), { files: { 'blocked.txt': 'ads.example\n' } });
  await admin.ok('POST', '/v1/fleets', { name: 'web' });
  const web = await key({ role: 'agent', name: 'web', fleet: 'web', owner: 'ann', labels: { tier: 'senior' } });
  await publish('approvals: { deny: ["yarn *"] }', { fleet: 'web' });
  await tell("a fleet's layer", web, 'yarn add x', 'deny');
  await tell("another fleet's layer", agent, 'yarn add x', 'allow');
  await publish('approvals: { mode: manual }', { fleet: 'web' });
  await tell('a newer layer', web, 'yarn add x', 'allow');
  await admin.ok('POST', '/v1/policy/rollbacks', { fleet: 'web' });
  await tell('a rollback', web, 'yarn add x', 'deny');
  await tell('a blocklist file', agent, { kind: 'url', url: 'https://ads.example/a' }, 'deny');
  await tell('a rule on a script', agent, 'python3 deploy.py', 'deny');
  await tell('a rule on a write', agent, write('ledger/a.txt', 'x'), 'deny', { result: 'content_not_kept' });
  await tell('a question on a write', agent, write('drafts/a.txt', 'x'), 'ask', { result: 'content_not_kept' });
  await tell('a monitored rule', agent, 'helm list', 'allow');
  await tell("a key's label", web, 'make all', 'allow');
  await admin.ok('PATCH', '/v1/fleets/web', { labels: { tier: 'intern' } });
  await tell("a fleet's label", web, 'make all', 'deny');
  await admin.ok('PUT', '/v1/fleets/web/freeze', {});
  await tell('a freeze', web, 'ls', 'deny');
  await admin.ok('DELETE', '/v1/fleets/web/freeze');
  await tell('after a freeze', web, 'ls', 'allow');
  await tell('before a rule starts', agent, 'cargo build', 'allow');
  await service.clock.jump('2d');
  await tell('after a rule starts', agent, 'cargo build', 'deny');
}

async function workloadOf(tenantId) {
  const request = { subject_token: await issuer.token() };
  return new Api(service.url, (await new Api(service.url).ok('POST', `/v1/tenants/${tenantId}/tokens`, request)).key);
}

async function keys({ id, admin, agent, key }) {
  const boxed = await key({ role: 'agent', name: 'boxed', env_type: 'docker' });
  await tell('a sandbox', boxed, 'rm -r /opt/old', 'allow');
  await tell('less isolation than the key has', boxed, 'rm -r /opt/old', 'ask', { env_type: 'local' });
  await admin.ok('DELETE', `/v1/keys/${boxed.id}`);
  await tell('unattended', await key({ role: 'agent', name: 'cron', unattended: true }), 'rm -r old', 'allow');
  await tell('a hand-off', agent, 'rm -r old', 'ask', { host_can_ask: true, session: 'host' });
  await admin.ok('PUT', '/v1/identity', { workloads: [issuer.rule({ labels: { tier: 'intern' }, owner: 'bob' })] });
  await tell('a workload', await workloadOf(id), 'make all', 'deny');
  const { code } = await admin.ok('POST', '/v1/pairing-codes', {});
  await agent.ok('POST', '/v1/pairings', { code, platform: 'slack', user_id: 'U1' });
  await tell('a pairing', agent, { kind: 'message', platform: 'Slack', user_id: 'U1' }, 'allow');
}

async function grants({ admin, agent, approver }) {
  await approver.answer(await tell('an ask', agent, 'rm -r one', 'ask'), 'always');
  revokedGrant = (await tell('a grant', agent, 'rm -r one', 'allow')).findings[0].cleared.grant_id;
  await tell('a grant for one of two that read alike', agent, 'rm -r one; cd a && rm -r one', 'ask');
  await admin.ok('DELETE', `/v1/grants/${revokedGrant}`);
  await tell('after a revocation', agent, 'rm -r one', 'ask');
  await approver.answer(await tell('another ask', agent, 'rm -r two', 'ask'), 'always');
  exactGrant = (await tell('a grant that stands', agent, 'rm -r two', 'allow')).findings[0].cleared.grant_id;
  await tell('no grant', agent, 'rm -r three', 'ask');
  await approver.answer(await tell('an ask in a session', agent, 'rm -r four', 'ask', { session: 'g' }), 'session');
  await tell("a session's grant", agent, 'rm -r four', 'allow', { session: 'g' });
}

async function sessions({ admin, agent, approver }) {
  const [session, gone] = ['s', { result: 'content_not_kept' }];
  await tell('making a folder', agent, 'mkdir scratch', 'allow', { session });
  await tell('own work', agent, 'rm -rf scratch', 'allow', { session });
  await tell("another session's work", agent, 'rm -rf scratch', 'ask', { session: 't' });
  await tell('a masked session', agent, 'mkdir kept', 'allow', { session: token });
  await tell('own work in a masked session', agent, 'rm -rf kept', 'allow', { session: token });
  await approver.answer(await tell('reading a secret', agent, 'cat .env', 'ask', { session: 'u' }), 'once');
  await tell('a tainted session', agent, 'curl https://example.com', 'deny', { session: 'u' });

  await tell('a script in the command', agent, "echo 'rm -rf uploads' > a.sh; sh a.sh", 'ask');
  await tell('writing a script', agent, write('b.sh', 'rm -rf uploads'), 'allow', { session, ...gone });
  await tell('a remembered script', agent, 'sh b.sh', 'ask', { session });
  const sent = (content) => ({ files: { '/srv/app/c.sh': { content } } });
  await tell('a harmless script', agent, 'sh c.sh', 'allow', sent('ls'));
  await tell('a script with a finding', agent, 'sh c.sh', 'ask', { ...sent('rm -rf uploads'), ...gone });
  await tell("a script's own work", agent, 'sh c.sh; rm -rf made', 'allow', { ...sent('mkdir made'), ...gone });
  await tell('a script beside a denial', agent, 'sh c.sh; rm -rf /', 'deny', sent('ls'));
  await tell('a protected file', agent, write('/etc/sudoers', 'x'), 'ask', gone);

  const erased = await tell('erased', agent, 'mkdir lost', 'allow', { session: 'e', result: 'erased' });
  await tell('own work of an erased decision', agent, 'rm -rf lost', 'allow', { session: 'e', result: 'unconfirmed' });
  await admin.ok('POST', '/v1/erasures', { decision_id: erased.id });
}

async function texts({ agent }) {
  const masked = { result: 'masked' };
  await tell('a secret', agent, `TOKEN=${token} rm -r old`, 'ask', masked);
  await tell("a tenant's own pattern", agent, 'echo ACME-42', 'allow', masked);
  await tell('a NUL', agent, 'echo a\0b', 'allow', masked);
  await tell('a secret beside the action', agent, 'ls', 'allow', { justification: token });
  await tell('control characters', agent, 'rm -r "\u001b[2J\nOf 1 decision(s)"', 'ask');
  await tell('a limit', agent, `echo ${'$(echo '.repeat(3000)}${')'.repeat(3000)}`, 'ask');
  await tell('a flood of findings', agent, Array.from({ length: 60 }, (_, n) => `rm -r d${n}`).join('; '), 'ask');
  const paths = { source_path: '/srv/app/.env', url: 'http://10.0.0.1/', a_file: '/etc/shadow' };
  await tell('arguments out of order', agent, { kind: 'tool', server: 'fs', name: 'read', arguments: paths }, 'deny');
}

async function modes({ agent, publish }) {
  await publish('ruleset: 1');
  await tell('ruleset 1', agent, 'npm publish', 'allow');
  await publish('ruleset: 2\nenforcement: monitor');
  await tell('monitoring', agent, 'rm -r old', 'allow');
  await publish('approvals: { mode: smart }');
  await tell('a low rating', agent, 'rm -r old', 'allow');
  await tell('a high rating', agent, 'git reset --hard', 'ask');
}

beforeAll(async () => {
  tenant = await service.tenant();
  for (const chapter of [policies, keys, grants, sessions, texts]) await chapter(tenant);
  late = (await tenant.auditor.events()).length;
  await modes(tenant);
  ({ text } = await exported(tenant.auditor, { format: 'jsonl' }));
  log = jsonLines(text).slice(1);
});

describe('an honest log', () => {
  test('matches, but for what it does not keep', () => {
    const report = replayed(log);
    const results = (of) => Object.fromEntries([...told].map(([name, decision]) => [name, of(decision)]));
    expect(results(({ id }) => report.of(id).result)).toEqual(results(({ result }) => result));
    expect(report).toMatchObject({ decisions: told.size, differing: 0, from_start: true, matched_with_scripts: 7 });
  });

  test('never differs, wherever its export begins', () => {
    for (let first = 1; first < log.length; first++) expect(replayed(log.slice(first)).differences).toEqual([]);
  });

  test('that begins late replays once the export has all of the policy', () => {
    const report = replayed(log.slice(late));
    expect(report.of(idOf('ruleset 1'))).toMatchObject({
      result: 'before_export',
      detail: expect.stringMatching(/fleet "default"/),
    });
    const afterFleet = replayed(log.slice(1));
    expect(afterFleet.of(idOf('a grant'))).toMatchObject({
      result: 'before_export',
      detail: expect.stringMatching(/ruleset/),
    });
    expect(afterFleet.of(idOf('ruleset 1')).result).toBe('match');
  });

  test('never differs on the verdict cases, asked all at once in shared sessions', async () => {
    const { agent, auditor } = await service.tenant();
    const cases = readGroups().flatMap(({ request, actions }) => actions.map((action) => ({ ...request, action })));
    const sample = cases.filter(({ action }, n) => n % (action.kind === 'command' ? 20 : 3) === 0);
    const ask = async (request, n) => agent.request('POST', '/v1/decisions', { ...request, session: `s${n % 7}` });
    for (let at = 0; at < sample.length; at += 32) await Promise.all(sample.slice(at, at + 32).map(ask));
    const report = replayed(await auditor.events());
    expect(report.differences).toEqual([]);
    expect(report.matched).toBeGreaterThan(sample.length * 0.8);
  });

  test('never differs where the tokens of one workload give it different labels', async () => {
    const { id, admin, auditor } = await service.tenant();
    await admin.ok('PUT', '/v1/identity', { workloads: [issuer.rule({ labels: { token: '{jti}' } })] });
    for (let renewal = 0; renewal < 2; renewal++) await (await workloadOf(id)).decide('ls');
    expect(replayed(await auditor.events())).toMatchObject({ decisions: 2, matched: 2 });
  });

  test("never differs on what the order of a tool's arguments decides", async () => {
    const { agent, auditor } = await service.tenant();
    const call = (given) => agent.decide({ kind: 'tool', server: 'shell', name: 'run', arguments: given });
    expect((await call({ command: 'mkdir a', cmd: 'rm -rf a' })).verdict).toBe('allow');
    expect((await call({ cmd: 'rm -rf a', command: 'mkdir a' })).verdict).toBe('ask');
    expect(replayed(await auditor.events())).toMatchObject({
      matched: 1,
      reasons: [{ reason: 'content_not_kept', count: 1 }],
    });
  });

  test('with fields and types that are newer than the reader replays as before', () => {
    const newer = log.flatMap((event) => [
      event.data ? { ...event, data: { ...event.data, added: 1 } } : event,
      { ...event, type: 'outcome.reported', data: { status: 'ran' } },
    ]);
    expect(replayed(newer)).toMatchObject({ matched: replayed(log).matched, differing: 0 });
  });
});

const forging = (name, change) =>
  log.map((event) => {
    if (event.id !== idOf(name)) return event;
    const copy = structuredClone(event);
    Object.assign(copy.data, change(copy.data, copy));
    return JSON.parse(JSON.stringify(copy));
  });

/** As the engine would have recorded an allow, so that the record agrees with itself. */
const allowed = {
  verdict: 'allow',
  rule: null,
  findings: [],
  step: 'allowlist',
  approval: undefined,
  notes: undefined,
};
const allowing = (more) => (data) => ({ ...allowed, ...more, facts: { ...data.facts, ...more?.facts } });
const clearing = (cleared, more) => (data) => ({
  ...allowed,
  findings: data.findings.map((finding) => ({ ...finding, cleared })),
  ...more,
});
const granting = (id) => (data) =>
  clearing({ by: 'grant', source: 'grant', grant_id: id() }, { rule: { ...data.rule, source: 'grant' } })(data);
const asking = (request, more) => (data) => ({ ...more?.(data), request: { ...data.request, ...request } });
const recordOf = (name) => log.find(({ id }) => id === idOf(name)).data;
const like = (name) => () => recordOf(name);

describe('a forged record', () => {
  test.each([
    ['a verdict', 'no grant', () => ({ verdict: 'allow' }), /The verdict is ask, and not allow/],
    ['a verdict with its findings', 'a blocklist file', allowing(), /The verdict is deny/],
    ['a denial', 'after a freeze', () => ({ verdict: 'deny' }), /The verdict is allow/],
    ['the rule', 'no grant', ({ rule }) => ({ rule: { ...rule, id: 'git.clean' } }), /not its rule/],
    ['what was monitored', 'a monitored rule', () => ({ would: undefined }), /if enforced/],
    ['an old revision', 'a rollback', like('a newer layer'), /names policy revision 3, but revision 4/],
    ['a freeze left out', 'a freeze', allowing({ facts: { frozen: undefined } }), /was frozen/],
    ['a freeze made up', 'after a freeze', like('a freeze'), /was not frozen/],
    ['a label', "a fleet's label", allowing({ facts: { labels: { tier: 'senior' } } }), /key's labels/],
    ["a workload's label", 'a workload', allowing({ facts: { labels: {} } }), /key's labels/],
    ['an owner', 'a rollback', ({ facts }) => ({ facts: { ...facts, owner: 'bob' } }), /key's owner/],
    ['a fleet', 'a rollback', allowing({ fleet: 'default' }), /key's fleet/],
    ['a sandbox', 'no grant', asking({ env_type: 'docker' }, clearing({ by: 'backend' })), /key's env_type/],
    ['an unattended key', 'no grant', like('unattended'), /key's unattended/],
    ['a key', 'no grant', (_, { actor }) => void (actor.key_id = 'mine'), /never issued its key/],
    [
      'a revoked key',
      'no grant',
      (_, event) => void (event.actor = log.find(({ id }) => id === idOf('a sandbox')).actor),
      /key had been ended/,
    ],
    ['a grant that was never given', 'no grant', granting(() => 'mine'), /the log never gave/],
    ['a revoked grant', 'after a revocation', granting(() => revokedGrant), /had ended/],
    ["another rule's grant", 'a high rating', granting(() => exactGrant), /is for delete.recursive/],
    [
      "a session's grant outside it",
      'a flood of findings',
      () => ({ ...recordOf("a session's grant"), request: recordOf('no grant').request }),
      /another session/,
    ],
    ['a pairing', 'a pairing', asking({ action: { kind: 'message', platform: 'slack', user_id: 'U2' } }), /paired/],
    [
      'a rating outside smart mode',
      'no grant',
      () => ({ verdict: 'allow', step: 'model', approval: undefined, review: recordOf('a low rating').review }),
      /The verdict is ask/,
    ],
    ['a hand-off', 'a high rating', () => ({ approval: undefined, handed_to_host: true }), /does not allow/],
    ['an ask that nobody got', 'no grant', () => ({ approval: undefined }), /nobody was asked/],
    [
      "another session's note",
      "another session's work",
      () => ({ ...recordOf('own work'), request: recordOf("another session's work").request }),
      /note on "folders"/,
    ],
    ['own work', "another session's work", clearing({ by: 'own_work' }), /The verdict is ask/],
    ['masking', 'no grant', allowing({ lossy: true }), /nothing in it is masked/],
    ['the verdict of a masked command', 'a secret', () => ({ verdict: 'allow' }), /nothing cleared its finding/],
    ['a script in the command', 'a script in the command', allowing(), /The verdict is ask/],
    ['a denial beside a script', 'a script beside a denial', allowing(), /no content could make it allow/],
    ['a write', 'a protected file', allowing(), /no content could make it allow/],
    ["a rule's denial of a script", 'a rule on a script', allowing(), /no content could make it allow/],
    ["a rule's denial of a write", 'a rule on a write', allowing(), /no content could make it allow/],
    [
      'a rating of a write',
      'a question on a write',
      () => ({ verdict: 'allow', step: 'model', approval: undefined, review: recordOf('a low rating').review }),
      /no content could make it allow/,
    ],
    ['a grant with no id', 'a question on a write', clearing({ by: 'grant' }), /does not say which/],
    ['a record without its rule', 'no grant', allowing({ rule: undefined }), /not of the form/],
    ['an old revision and engine', 'a rollback', allowing({ policy_revision: 3, engine_version: '2' }), /revision 3/],
  ])('differs: %s', (_, name, change, detail) => {
    expect(replayed(forging(name, change)).of(idOf(name))).toMatchObject({
      result: 'differs',
      detail: expect.stringMatching(detail),
    });
  });

  test('differs where its grant had lapsed, and is unconfirmed where the time of that cannot be told', () => {
    const at = log.findIndex(({ id }) => id === idOf("a session's grant"));
    const lateFrom = (first) =>
      log.map((event, n) => (n < first ? event : { ...event, at: '2100-01-01T00:00:00.000Z' }));
    expect(replayed(lateFrom(at)).of(log[at].id)).toMatchObject({
      result: 'differs',
      detail: expect.stringMatching(/had expired/),
    });
    const stalled = log.toSpliced(at, 0, { ...log[at], type: 'other' });
    const frozenClock = stalled.map((event, n) => (n < at ? event : { ...event, at: '2100-01-01T00:00:00.000Z' }));
    expect(replayed(frozenClock).of(log[at].id).result).toBe('unconfirmed');
  });

  const failure = {
    verdict: 'deny',
    step: 'deny',
    findings: [],
    rule: { id: 'opaque.failure', category: 'opaque', source: 'builtin' },
  };

  test.each([
    [
      'masked',
      'no grant',
      asking({ action: { kind: 'command', command: 'rm -r three # ****' } }, allowing({ lossy: true })),
    ],
    ['engine_version', 'no grant', allowing({ engine_version: '3' })],
    ['content_not_kept', 'a remembered script', allowing()],
    ['engine_limit', 'after a freeze', () => failure],
    ['unconfirmed', 'after a rule starts', allowing({ facts: { at: '2020-01-01T00:00:00.000Z' } })],
    ['unconfirmed', 'a tainted session', allowing({ notes: [{ topic: 'fetched' }], facts: { memory: undefined } })],
  ])('that hides as %s is marked as doubtful, and shown first: %s', (reason, name, change) => {
    const among = (events) => replayed(events).reasons.find((each) => each.reason === reason);
    const { doubtful, examples } = among(forging(name, change));
    expect(doubtful).toBe((among(log)?.doubtful ?? 0) + 1);
    expect(examples.slice(0, doubtful).map(({ id }) => id)).toContain(idOf(name));
  });

  test.each([
    ['a grant for another command', 'no grant', granting(() => exactGrant), 'unconfirmed'],
    [
      'a note that its action does not leave',
      'making a folder',
      () => ({ notes: [{ topic: 'fetched' }] }),
      'unconfirmed',
    ],
    [
      "another engine's record of no known form",
      'no grant',
      () => ({ findings: 0, engine_version: '9' }),
      'unreadable',
    ],
    ['a record of a later version', 'no grant', (_, event) => void (event.version = 2), 'unreadable'],
  ])('is no match: %s', (_, name, change, result) => {
    expect(replayed(forging(name, change)).of(idOf(name)).result).toBe(result);
  });

  test('differs where it contradicts itself, even after an event that cannot be read', () => {
    const hidden = forging('no grant', () => ({ verdict: 'allow' })).map((event) =>
      event.type === 'policy.published' ? { ...event, version: 2 } : event,
    );
    expect(replayed(hidden).differences).toMatchObject([{ id: idOf('no grant') }]);
  });

  test("differs under a policy's file whose text was changed", () => {
    const changed = log.map((event) =>
      event.type === 'policy.file_part_stored' ? { ...event, data: { ...event.data, text: '' } } : event,
    );
    expect(replayed(changed).of(idOf('a grant'))).toMatchObject({
      result: 'differs',
      detail: expect.stringMatching(/blocked.txt/),
    });
  });

  test.each([
    ['of a later version', (event) => ({ ...event, version: 2 })],
    ['with keys of a later Gatehouse', (event) => ({ ...event, data: { ...event.data, source: 'newer: true' } })],
  ])('is no match under a policy %s', (_, change) => {
    const report = replayed(log.map((event) => (event.type === 'policy.published' ? change(event) : event)));
    expect(report).toMatchObject({ matched: 1, differing: 0 });
    expect(report.of(idOf('a grant')).result).toBe('unreadable');
  });
});

describe('gatehouse verify --replay', () => {
  const verify = (input, ...flags) => gatehouse(['verify', '-', ...flags], { input });

  test('catches a forged verdict in a chain that was signed again, which a plain verify passes', async () => {
    const forged = signedExport(rechained(forging('control characters', allowing())));
    const [plain, replay, json] = await Promise.all([
      verify(forged),
      verify(forged, '--replay'),
      verify(forged, '--replay', '--json'),
    ]);
    expect(plain.code).toBe(0);
    expect(replay).toMatchObject({ code: 1, stdout: expect.stringMatching(/\nREPLAY FAILED.* 1 differ .*\n$/) });
    expect(replay.stdout).toContain('rm -r "<U+001B>[2J ⏎ Of 1 decision(s)"\n    Recorded allow; replayed ask');
    expect(json.code).toBe(1);
    expect(json.json()).toMatchObject({
      valid: true,
      replay: { differing: 1, differences: [{ id: idOf('control characters'), replayed: { verdict: 'ask' } }] },
    });
  });

  test('passes an honest export as Windows saves it, names the reasons, and loads no server code', async () => {
    const home = scratchFolder();
    const hooks = `export const load = (url, context, next) => {
      if (/node_modules.(@nestjs|kysely|pg|ioredis)\\b/.test(url)) throw new Error('loaded ' + url);
      return next(url, context);
    };`;
    writeFileSync(join(home, 'hooks.mjs'), hooks);
    writeFileSync(join(home, 'guard.mjs'), `(await import('node:module')).register('./hooks.mjs', import.meta.url);`);
    const { public_key } = await tenant.auditor.ok('GET', '/v1/signing-key');
    const { code, stdout } = await gatehouse(['verify', '-', '--replay', '--key', public_key, '--examples', '1'], {
      input: `\uFEFF${text.replaceAll('\n', '\r\n')}`,
      env: { HOME: home, NODE_OPTIONS: '--import ./guard.mjs' },
    });
    const { matched, not_replayed } = replayed(log);
    expect(stdout).toContain(`${matched} match, 0 differ and ${not_replayed} cannot be replayed`);
    expect(stdout).toMatch(/3 not replayed\. Masked.*\n {2}Event \d+.*\n.*\n {2}And 2 more/);
    expect(code).toBe(0);
  });

  test('shows no replay of a broken chain', async () => {
    const { code, json } = await verify(text.replace('"verdict":"ask"', '"verdict":"allow"'), '--replay', '--json');
    expect([code, json()]).toEqual([1, { valid: false, fault: expect.objectContaining({ kind: 'changed' }) }]);
  });

  test("counts none of the first release's decisions as a match, and none as differing", async () => {
    const release = readFileSync('test/fixtures/releases/0.1.0/export.jsonl');
    const { code, json } = await verify(release, '--replay', '--json');
    expect(code).toBe(0);
    expect(json().replay).toMatchObject({
      matched: 0,
      differing: 0,
      reasons: [
        { reason: 'erased', count: 1 },
        { reason: 'engine_version', count: 27, doubtful: 0 },
      ],
    });
  });

  test('says that an export begins too late, and replays it together with the earlier files', async () => {
    const folder = scratchFolder();
    mkdirSync(join(folder, 'logs/2027/01'), { recursive: true });
    const time = (name) => log.find(({ id }) => id === idOf(name)).at;
    for (const [name, range] of Object.entries({
      'logs/z.jsonl': { to: time('a grant') },
      'logs/2027/01/b.jsonl': { from: time('an ask'), to: time('a secret') },
      'logs/2027/a.JSONL': { from: time('a secret') },
    }))
      writeFileSync(join(folder, name), (await exported(tenant.auditor, { format: 'jsonl', ...range })).text);
    writeFileSync(join(folder, 'logs/notes.txt'), 'not an export');
    const run = (...args) => gatehouse(['verify', ...args], { cwd: folder });

    const [alone, together, gap, nothing, piped] = await Promise.all([
      run('logs/2027/01/b.jsonl', '--replay'),
      run('logs', '--replay', '--json'),
      run('logs/2027/a.JSONL', 'logs/z.jsonl'),
      gatehouse(['verify', '.']),
      run('logs', '-'),
    ]);
    expect(alone.stdout).toMatch(
      /export the log from its start[^]*after its policy was published[^]*NOTHING WAS REPLAYED/,
    );
    expect(together.json()).toMatchObject({
      valid: true,
      files: 3,
      first_seq: 1,
      erased: 1,
      replay: { decisions: told.size, matched: replayed(log).matched, differing: 0 },
    });
    expect(gap).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^NOT VERIFIED.*missing between logs.z.jsonl/),
    });
    expect(nothing).toMatchObject({ code: 1, stderr: expect.stringContaining('There is no .jsonl file in .') });
    expect(piped).toMatchObject({ code: 1, stderr: expect.stringContaining('Standard input can be read only once') });
  });
});
