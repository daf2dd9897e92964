import { expect, test } from 'vitest';
import { Decision, Evaluation } from '#contract';
import { chainFaults } from '../support/chain.js';
import { describeEachStore } from '../support/service.js';
import { requestFor } from '../support/tenant.js';

describeEachStore('decisions', (service) => {
  test('each verdict is in the log by the time it is answered', async () => {
    const { agent, auditor } = await service.tenant();
    for (const [command, verdict] of [
      ['ls -la', 'allow'],
      ['rm -rf ./old', 'ask'],
      ['rm -rf /', 'deny'],
    ]) {
      const decision = Decision.parse(await agent.decide(command, { agent: 'ci-7' }));
      expect(decision).toMatchObject({ verdict, policy_revision: 0 });
      expect(decision.approval !== undefined).toBe(verdict === 'ask');
      const { items } = await auditor.ok('GET', `/v1/events?after=${decision.seq! - 1}&limit=1`);
      expect(items).toMatchObject([
        {
          id: decision.id,
          type: 'decision.made',
          actor: { type: 'agent', key_id: agent.id },
          data: { verdict, request: { agent: 'ci-7', action: { command } } },
        },
      ]);
    }
    expect(chainFaults(await auditor.events())).toEqual([]);
  });

  test('a dry run has a trace, and leaves nothing behind', async () => {
    const { approver, auditor } = await service.tenant();
    const before = await auditor.events();
    const evaluation = await approver.evaluate('cd /srv && rm -rf old');
    expect(Evaluation.strict().parse(evaluation)).toMatchObject({
      verdict: 'ask',
      rule: { category: 'delete', source: 'builtin' },
    });
    expect(evaluation.trace.commands).toContain('rm -rf old');
    expect(await auditor.events()).toEqual(before);
  });

  test('the very next decision follows a publication, a freeze and a revocation', async () => {
    const { admin, agent, publish } = await service.tenant();
    expect((await agent.decide('npm pack')).verdict).toBe('allow');
    await publish('approvals:\n  deny: ["npm pack*"]');
    expect(await agent.decide('npm pack')).toMatchObject({
      verdict: 'deny',
      rule: { source: 'org' },
      policy_revision: 1,
    });
    await admin.ok('PUT', '/v1/fleets/default/freeze');
    expect((await agent.decide('ls')).verdict).toBe('deny');
    await admin.ok('DELETE', '/v1/fleets/default/freeze');
    expect((await agent.decide('ls')).verdict).toBe('allow');
    await admin.ok('DELETE', `/v1/keys/${agent.id}`);
    expect((await agent.request('POST', '/v1/decisions', requestFor('ls'))).status).toBe(401);
  });

  test('retries with one Idempotency-Key get one decision, even at the same moment', async () => {
    const { agent, auditor, key } = await service.tenant();
    const send = (api = agent, command = 'rm -rf ./old') =>
      api.request('POST', '/v1/decisions', requestFor(command), { 'idempotency-key': 'try-1' });
    const answers = await Promise.all(Array.from({ length: 12 }, () => send()));
    for (const { body } of answers) expect(body).toEqual(answers[0].body);
    expect(await auditor.events('decision')).toHaveLength(1);
    expect(await auditor.events('approval')).toHaveLength(1);
    expect((await send(agent, 'ls')).status).toBe(422);
    expect((await send(await key({ role: 'agent' }))).body.id).not.toBe(answers[0].body.id);
  });

  test('an agent cannot claim more isolation or less attendance than its key has', async () => {
    const { agent, key, publish } = await service.tenant();
    await publish('approvals:\n  unattended_mode: approve');
    expect(
      (await agent.request('POST', '/v1/decisions', requestFor('rm -rf ./old', { env_type: 'docker' }))).status,
    ).toBe(403);
    expect((await agent.decide('rm -rf ./old', { unattended: true })).verdict).toBe('deny');
    expect((await (await key({ role: 'agent', unattended: true })).decide('rm -rf ./old')).verdict).toBe('allow');
    const boxed = await key({ role: 'agent', env_type: 'docker' });
    expect((await boxed.decide('rm -rf ./old')).verdict).toBe('allow');
    expect((await boxed.decide('rm -rf ./old', { env_type: 'local' })).verdict).toBe('ask');
    expect((await agent.evaluate('rm -rf ./old', { env_type: 'docker' })).verdict).toBe('allow');
  });

  test("naming another isolated backend is never looser than the key's own", async () => {
    const { key, publish } = await service.tenant();
    await publish('terminal: { docker: { allowed_mounts: [/srv/app] } }');
    const [docker, modal] = await Promise.all(['docker', 'modal'].map((env_type) => key({ role: 'agent', env_type })));
    for (const env_type of [undefined, 'docker', 'modal', 'singularity', 'daytona', 'vercel_sandbox'])
      expect((await docker.decide('rm -rf /', { env_type })).verdict).toBe('deny');
    expect((await modal.decide('rm -rf /', { env_type: 'daytona' })).verdict).toBe('allow');
    expect((await modal.decide('rm -rf /', { env_type: 'docker' })).verdict).toBe('deny');
  });

  test('bad requests get a clear answer and leave their neighbours alone', async () => {
    const { agent, auditor } = await service.tenant();
    const command = (json: string) => `{"action":{"kind":"command","command":${json}}}`;
    const cases: [body: string | Buffer, status: number, says: RegExp][] = [
      ['{"action":', 400, /not valid JSON/],
      ['', 400, /action/],
      ['[]', 400, /expected object/],
      ['{"action":{"kind":"command","command":"ls","comand":1}}', 400, /comand/],
      ['{"action":{"kind":"spell"}}', 400, /action.kind/],
      ['{"__proto__":{},"action":{"kind":"command","command":1}}', 400, /action.command/],
      [
        `{"action":{"kind":"tool","server":"s","name":"n","arguments":${'['.repeat(9000)}${']'.repeat(9000)}}}`,
        400,
        /nested/,
      ],
      [command(JSON.stringify('x'.repeat(3 << 20))), 413, /limit of \d+ bytes/],
      [command(String.raw`"echo \u0000; rm -rf /"`), 200, /"deny"/],
      [command(String.raw`"echo \ud800 \\u0000"`), 200, /"allow"/],
      [
        String.raw`{"agent":"\u0000\udc00","action":{"kind":"tool","server":"s","name":"n","arguments":{"\u0000":1e999,"__proto__":1}}}`,
        200,
        /"allow"/,
      ],
      [Buffer.from(`\ufeff${command('"ls"')}\r\n`, 'utf16le'), 200, /"allow"/],
    ];
    const good = () => Array.from({ length: 10 }, () => agent.decide('ls'));
    const [before, answers, after] = await Promise.all([
      Promise.all(good()),
      Promise.all(cases.map(([body]) => agent.request('POST', '/v1/decisions', body))),
      Promise.all(good()),
    ]);
    expect(answers.map(({ status, text }) => [status, text])).toEqual(
      cases.map(([, status, says]) => [status, expect.stringMatching(says)]),
    );
    expect(answers[0].headers.get('content-type')).toContain('application/problem+json');
    const events = await auditor.events();
    expect(events.map(({ id }) => id)).toEqual(expect.arrayContaining([...before, ...after].map(({ id }) => id)));
    expect(chainFaults(events)).toEqual([]);
  });

  test('a short command that takes much work is read to its end', async () => {
    const { agent } = await service.tenant();
    expect((await agent.decide('cat f{1..3000}')).verdict).toBe('allow');
    expect(await agent.decide('cat f{1..3000}; rm -rf /')).toMatchObject({
      verdict: 'deny',
      rule: { category: 'hardline' },
    });
  });
});
