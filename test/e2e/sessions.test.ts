/** A session's memory, and the scripts that a request sends, through the service and the CLI. */
import { describe, expect, test } from 'vitest';
import { gatehouse } from '../support/cli.js';
import { eventually } from '../support/programs.js';
import { hasProduction } from '../support/modes.js';
import { describeEachStore, useService } from '../support/service.js';
import { requestFor } from '../support/tenant.js';

const cwd = '/srv/app';
const inApp = (command: string) => ({ kind: 'command', command, cwd });
const write = (path: string, content: string) => ({ kind: 'file', operation: 'write', path, content, cwd });

/** Live decisions of one session. */
const sessionOf =
  (agent, session = 's-1') =>
  (action, more = {}) =>
    agent.decide(typeof action === 'string' ? inApp(action) : action, { session, ...more });

const tainted = 'rules: [{ id: tainted, when: outbound && "credentials" in session.categories, verdict: deny }]';

describeEachStore('a session', (service) => {
  test('clears what it made, for itself alone, also in a dry run and after a rebuild', async () => {
    const { agent, key } = await service.tenant();
    await sessionOf(agent)('mkdir scratch');
    const verdictOf = async (api, session?) => (await sessionOf(api, session)('rm -rf scratch')).verdict;

    expect(await verdictOf(agent, 's-2')).toBe('ask');
    expect(await verdictOf(await key({ role: 'agent', name: 'other' }))).toBe('ask');
    expect(await agent.evaluate(inApp('rm -rf scratch'), { session: 's-1' })).toMatchObject({ verdict: 'allow' });
    await service.restart({ rebuild: true });
    expect(await sessionOf(agent)('rm -rf scratch')).toMatchObject({
      verdict: 'allow',
      findings: [{ rule: 'delete.recursive', cleared: { by: 'own_work' } }],
    });
  });

  test('is told from another whose name is masked alike', async () => {
    const { agent } = await service.tenant();
    const [one, other] = ['a', 'b'].map((letter) => sessionOf(agent, `ghp_${`${letter}1B2`.repeat(9)}`));
    await one('mkdir scratch');
    expect([(await one('rm -rf scratch')).verdict, (await other('rm -rf scratch')).verdict]).toEqual(['allow', 'ask']);
  });

  test('remembers what a script would do and not its text, until that decision is erased', async () => {
    const { agent, admin } = await service.tenant();
    const ask = sessionOf(agent);
    const written = await ask(write('inner.sh', '# private remark\nrm -rf uploads'));
    await ask(write('outer.sh', 'sh inner.sh'));

    const run = await ask('sh outer.sh');
    expect(run).toMatchObject({
      verdict: 'ask',
      findings: [{ file: '/srv/app/inner.sh', line: 2, text: 'rm -rf uploads' }],
    });
    expect(JSON.stringify(await admin.events())).not.toContain('private remark');

    await admin.ok('POST', '/v1/erasures', { decision_id: written.id });
    expect((await ask('sh outer.sh')).verdict).toBe('allow');
  });

  test.each([
    ['remembered', (ask, text) => ask(write('x.sh', text)).then(() => ({}))],
    ['sent', (_, content) => ({ files: { '/srv/app/x.sh': { content, changed: true } } })],
  ])('loses its grant for a %s script when that changes', async (_, provide) => {
    const { agent, approver } = await service.tenant();
    const ask = sessionOf(agent);
    const first = await provide(ask, 'rm -rf uploads');
    await approver.answer(await ask('sh x.sh', first), 'session');

    expect(await ask('sh x.sh', first)).toMatchObject({ verdict: 'allow', rule: { source: 'grant' } });
    expect((await ask('sh x.sh', await provide(ask, 'rm -rf uploads\nls'))).verdict).toBe('ask');
  });

  test('counts an ask once it is approved, and as a denial once it is refused', async () => {
    const { agent, approver, publish } = await service.tenant();
    await publish(
      tainted.replace(/]$/, ', { id: refused, when: session.denied == 1 && program == "make", verdict: deny }]'),
    );
    const ask = sessionOf(agent);
    const rules = async () => [(await ask('curl https://example.com')).rule?.id, (await ask('make')).rule?.id];

    const refused = await ask('cat .env');
    expect(await rules()).toEqual([undefined, undefined]);
    await approver.answer(refused, 'deny');
    expect(await rules()).toEqual([undefined, 'rule.refused']);
    await approver.answer(await ask('cat .env'), 'once');
    expect((await ask('curl https://example.com')).rule.id).toBe('rule.tainted');
  });

  test('is seen by a backtest as it then was, also by a rule that is new', async () => {
    const { agent, admin, publish } = await service.tenant();
    const source = 'command_allowlist: [cat .env]\n';
    await publish(source);
    const ask = sessionOf(agent);
    const steps = [
      'git push',
      'mkdir w',
      'rm -rf w',
      write('x.sh', 'rm -rf uploads'),
      'sh x.sh',
      'cat .env',
      'git push',
    ];
    for (const step of steps) await ask(step);

    const { id } = await admin.ok('POST', '/v1/policy/backtests', { source: source + tainted });
    const report = await eventually(async () => (await admin.ok('GET', `/v1/policy/backtests/${id}`)).report);
    expect(report).toMatchObject({
      tightened: 1,
      loosened: 0,
      unchanged: 6,
      flips: [{ rule: { id: 'rule.tainted' } }],
    });
  });

  test('under ruleset 1 is asked about its own work, which the report of what would change counts', async () => {
    const { agent, admin } = await service.oldTenant();
    const ask = sessionOf(agent);
    await ask('mkdir scratch');

    expect(await ask('rm -rf scratch')).toMatchObject({ verdict: 'ask', findings: [{ own_work: true }] });
    expect(await ask('npm publish')).toMatchObject({ verdict: 'allow', would: { rule: { id: 'publish.package' } } });
    expect(await admin.ok('GET', '/v1/summary/monitored')).toMatchObject({ own_work: { asks: 1 }, would: { ask: 1 } });
  });

  test('survives a path that Postgres could not store', async () => {
    const ask = sessionOf((await service.tenant()).agent);
    await ask(write('a\0\ud800.ps1', 'ls'));
    expect((await ask({ ...inApp('& "./a\0\ud800.ps1"'), shell: 'powershell' })).verdict).toBe('allow');
  });

  test('is remembered by eval alike with a server and without, and only from lines that were allowed', async () => {
    const { admin } = await service.tenant();
    const steps = [
      ['a', 'mkdir w', 'allow'],
      ['b', 'rm -rf w', 'ask'],
      ['a', 'rm -rf w', 'allow'],
      ['a', 'sudo mkdir v', 'ask'],
      ['a', 'rm -rf v', 'ask'],
      ['a', 'echo "rm -rf ~" > x.sh', 'allow'],
      ['a', 'sh x.sh', 'deny'],
      [undefined, 'sh x.sh', 'allow'],
    ];
    const input = steps.map(([session, command]) => JSON.stringify(requestFor(inApp(command), { session }))).join('\n');
    for (const as of [undefined, admin]) {
      const { stdout } = await gatehouse(['eval'], { input, as });
      const answers = stdout.trim().split('\n');
      expect(answers.map((line) => JSON.parse(line).verdict)).toEqual(steps.map(([, , verdict]) => verdict));
    }
  });
});

describe.runIf(hasProduction)('two replicas', () => {
  const service = useService();

  test('share a memory as soon as a decision has been answered', async () => {
    const { agent } = await service.tenant();
    const second = await service.installation.serve({ worker: false });
    const replicas = [sessionOf(agent), sessionOf(agent.at(second))];
    const verdicts = [];
    for (let round = 0; round < 10; round++) {
      await replicas[round % 2](write('x.sh', round % 3 ? 'ls' : 'reboot'));
      verdicts.push((await replicas[1 - (round % 2)]('sh x.sh')).verdict);
    }
    expect(verdicts).toEqual(Array.from({ length: 10 }, (_, round) => (round % 3 ? 'allow' : 'deny')));
  });
});
