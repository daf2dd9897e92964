/** What only real processes can show: a kill, a shutdown, and two replicas. */
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { chainFaults } from '../support/chain.js';
import { describeModes, describeProduction } from '../support/modes.js';
import { eventually } from '../support/programs.js';
import type { Api } from '../support/tenant.js';

const read = (api: Api, { approval }: { approval: { id: string } }, wait: number) =>
  api.ok('GET', `/v1/approvals/${approval.id}?wait=${wait}`);

describeModes('stopping', (running) => {
  test('every answered decision is there after kill -9, in an unbroken chain', async () => {
    const { agent, auditor } = await running.server.tenant();
    const answered: string[] = [];
    const asking = Array.from({ length: 64 }, async () => {
      for (let turn = 0; turn < 200; turn++) {
        if (answered.push((await agent.decide(turn % 10 ? `echo ${turn}` : 'rm -r x')).id) === 1000)
          running.server.program.child.kill('SIGKILL');
      }
    });
    await Promise.allSettled(asking);
    running.server = await running.server.restart('SIGKILL');
    const events = await auditor.events();
    const logged = new Set(events.map(({ id }) => id));
    expect(answered.length).toBeGreaterThanOrEqual(1000);
    expect(answered.filter((id) => !logged.has(id))).toEqual([]);
    expect(chainFaults(events)).toEqual([]);
  });

  test('a shutdown releases long polls, and approvals outlive it; they expire with no worker', async () => {
    const { agent, approver, publish } = await running.server.tenant();
    const decision = await agent.decide('rm -r x');
    const waiting = read(agent, decision, 60);
    await publish('approvals:\n  timeout: 1');
    const { program, installation } = running.server;
    await eventually(async () => /^gatehouse_long_polls\S* 1$/m.test((await agent.request('GET', '/metrics')).text));
    expect(await program.stop()).toBe(0);
    expect((await waiting).status).toBe('pending');

    running.server = await installation.serve({ worker: false });
    expect((await approver.at(running.server).answer(decision, 'once')).status).toBe(200);
    const restarted = agent.at(running.server);
    expect((await read(restarted, await restarted.decide('rm -r y'), 60)).status).toBe('expired');
  });
});

describeProduction('approvals across replicas', (running) => {
  test('two approvers on two replicas race each other and the time-out, and each approval has one outcome', async () => {
    const { agent, approver, admin, auditor, publish } = await running.server.tenant();
    const second = await running.server.installation.serve();
    await publish('approvals:\n  timeout: 2');
    const told = await Promise.all(
      Array.from({ length: 30 }, async (_, n) => {
        const decision = await agent.decide(`rm -r x${n}`);
        const heard = read(agent.at(second), decision, 60);
        await setTimeout(n * 100);
        const answers = await Promise.all([
          approver.answer(decision, 'once'),
          admin.at(second).answer(decision, 'deny'),
        ]);
        const { status } = await heard;
        expect(answers.map((answer) => answer.status)).toEqual([
          status === 'approved' ? 200 : 409,
          status === 'denied' ? 200 : 409,
        ]);
        return `${decision.approval.id} ${status}`;
      }),
    );
    const settled = await auditor.events('approval.settled');
    expect(settled.map(({ data }) => `${data.approval_id} ${data.status}`).sort()).toEqual(told.sort());
  });

  test('1,000 agents wait on a pool of two connections, and a revocation reaches the other replica', async () => {
    const { agent, approver } = await running.server.tenant();
    const small = await running.server.installation.serve({ worker: false, env: { GATEHOUSE_DATABASE_POOL: '2' } });
    const there = agent.at(small);
    const decision = await agent.decide('rm -r x');
    const waiting = [];
    for (let wave = 0; wave < 20; wave++) {
      waiting.push(...Array.from({ length: 50 }, () => read(there, decision, 60)));
      expect((await there.decide('ls')).verdict).toBe('allow');
    }
    await approver.answer(decision, 'always');
    expect(new Set((await Promise.all(waiting)).map(({ status }) => status))).toEqual(new Set(['approved']));

    expect((await there.decide('rm -r x')).verdict).toBe('allow');
    await approver.ok('DELETE', `/v1/grants/${(await approver.ok('GET', '/v1/grants')).items[0].id}`);
    expect((await there.decide('rm -r x')).verdict).toBe('ask');
  });
});
