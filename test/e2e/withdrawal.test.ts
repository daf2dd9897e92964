import { describe, expect, test } from 'vitest';
import { createClient } from '#client';
import { exported, jsonLines } from '../support/audit.js';
import { gatehouse } from '../support/cli.js';
import { useService } from '../support/service.js';

describe('withdrawing an approval', () => {
  const service = useService();

  test('only the agent that asked can, and a wait for it ends in a refusal', async () => {
    const { admin, agent, approver, key } = await service.tenant();
    const client = createClient({ url: agent.url, key: agent.key });
    const decision = await agent.decide('rm -r x');
    const { id } = decision.approval;
    const waiting = client.enforce(decision).catch((error) => error);

    const others = [await key({ role: 'agent' }), approver, admin];
    const refused = await Promise.all(others.map((other) => other.request('DELETE', `/v1/approvals/${id}`)));
    expect(refused.map(({ status }) => status)).toEqual([404, 403, 403]);

    const withdrawn = await client.approvals.withdraw(id);
    expect(withdrawn).toMatchObject({ status: 'withdrawn', cause: 'withdrawal', choice: null });
    expect(await client.approvals.withdraw(id)).toEqual(withdrawn);
    expect(await waiting).toMatchObject({ kind: 'withdrawn' });
    expect((await approver.ok('GET', '/v1/approvals?status=pending')).items).toEqual([]);
    expect(await approver.answer(decision, 'always')).toMatchObject({
      status: 409,
      body: { approval_status: 'withdrawn' },
    });
  });

  test('the client withdraws what it stops waiting for, if its caller says so', async () => {
    const { agent } = await service.tenant();
    const client = createClient({ url: agent.url, key: agent.key });
    let asked = 0;
    async function statusAfter(options) {
      const action = { kind: 'command', command: `rm -r x${asked++}` };
      const { kind, decision } = await client.guard({ action }, options).catch((error) => error);
      expect(kind).toBe('unanswered');
      return (await client.approvals.get(decision.approval.id)).status;
    }
    const cancel = new AbortController();
    expect(await statusAfter({ wait: 10, withdraw: true })).toBe('withdrawn');
    expect(await statusAfter({ signal: cancel.signal, withdraw: true, onAsk: () => cancel.abort() })).toBe('withdrawn');
    expect(await statusAfter({ wait: 10 })).toBe('pending');
  });

  test('an answer that came first stands', async () => {
    const { agent, approver } = await service.tenant();
    const decision = await agent.decide('rm -r x');
    await approver.answer(decision, 'once');
    expect(await agent.request('DELETE', `/v1/approvals/${decision.approval.id}`)).toMatchObject({
      status: 409,
      body: { approval_status: 'approved' },
    });
  });

  test('the record shows it, and takes it for nobody’s answer', async () => {
    const { agent, admin } = await service.tenant();
    const decision = await agent.decide('rm -r x');
    await agent.ok('DELETE', `/v1/approvals/${decision.approval.id}`);

    expect(await admin.ok('GET', '/v1/summary')).toMatchObject({
      approvals: { pending: 0, denied: 0, withdrawn: 1 },
      prompting_rules: [{ asks: 1, withdrawn: 1 }],
      time_to_answer: { answers: 0 },
    });
    expect((await gatehouse(['logs', 'show', decision.id], { as: admin })).stdout).toMatch(/Outcome +withdrawn\n/);
    expect((await exported(admin, { format: 'csv' })).text).toMatch(/"withdrawn","[^"]+",,,,/);
    expect(jsonLines((await exported(admin, { format: 'ocsf' })).text)[1]).toMatchObject({
      message: 'The agent withdrew its request.',
      actor: { app_name: 'agent' },
      disposition: 'Blocked',
    });
  });
});
