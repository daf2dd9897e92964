/** The in-process service and its clock, on which the other tests rely. */
import { QueryBus } from '@nestjs/cqrs';
import { expect, test } from 'vitest';
import { ListTenants } from '#tenancy';
import { useMockServer } from '../support/mocks/mock-server.js';
import { eventually } from '../support/programs.js';
import { describeEachStore } from '../support/service.js';

const endpoint = useMockServer();

describeEachStore(
  'a service in the test’s process',
  (service) => {
    test('offers the typed client and its providers', async () => {
      const { id, agent } = await service.tenant();
      expect((await agent.client.decide({ action: { kind: 'command', command: 'rm -rf /' } })).verdict).toBe('deny');
      expect((await service.get(QueryBus).execute(new ListTenants())).items).toMatchObject([{ id }]);
    });

    test('starts threads', async () => {
      const { agent, publish } = await service.tenant();
      await publish(`approvals: { deny: ["helm *"] }\n${'# padding\n'.repeat(5000)}`);
      expect((await agent.decide(`helm list # ${'x'.repeat(20_000)}`)).verdict).toBe('deny');
    });

    test('has one time in JavaScript, in queries and in SQL functions, forward and back', async () => {
      for (const time of ['2031-05-06T07:00:00Z', '2021-02-03T04:00:00Z']) {
        await service.clock.set(time);
        const { auditor, agent } = await service.tenant();
        await agent.decide('ls');
        const [{ at }] = await auditor.events('decision');
        const [{ now }] = await service.sql('select now()');
        for (const seen of [new Date(), new Date(Date.now()), new Date(at), now])
          expect(seen.toISOString().slice(0, 13)).toBe(time.slice(0, 13));
      }
      await service.clock.reset();
    });

    test('moves the time of a view, and has run the scheduled jobs after a move', async () => {
      const { agent, approver, auditor } = await service.tenant();
      await approver.answer(await agent.decide('rm -r x'), 'always', { expires_at: service.clock.in('90m') });
      await service.clock.advance('1h');
      expect((await agent.decide('rm -r x')).verdict).toBe('allow');
      await service.clock.advance('1h');
      expect((await agent.decide('rm -r x')).verdict).toBe('ask');
      expect(await auditor.events('grant.revoked')).toMatchObject([{ data: { cause: 'expired' } }]);
    });

    test('has run a job once it is due, and not before', async () => {
      const { agent, auditor, publish } = await service.tenant();
      await publish('approvals: { timeout: 3600 }');
      await agent.decide('rm -r x');
      await service.clock.advance('50m');
      expect(await auditor.events('approval.settled')).toEqual([]);
      await service.clock.advance('10m');
      expect(await auditor.events('approval.settled')).toMatchObject([{ data: { status: 'expired' } }]);
    });

    test('moves its own time-outs, and the delays between a job’s attempts', async () => {
      const { admin, agent, publish } = await service.tenant();
      await publish('approvals: { timeout: 3600 }');
      await admin.ok('POST', '/v1/channels', { kind: 'webhook', name: 'siem', url: endpoint.url });
      const channel = async () => (await admin.ok('GET', '/v1/channels')).items[0];
      endpoint.next.push('hang', { status: 500 }, { status: 500 }, { status: 500 });
      await agent.decide('rm -r x');
      await eventually(() => endpoint.next.length === 3);
      await service.clock.advance('15s');
      expect((await channel()).state).toBe('failing');
      for (const delay of ['1s', '5s', '30s'] as const) await service.clock.advance(delay);
      expect([endpoint.next, (await channel()).state]).toEqual([[], 'failing']);
      await service.clock.advance('2m');
      expect((await channel()).state).toBe('working');
    });

    test('keeps its address and its data over a restart', async () => {
      const { agent, publish } = await service.tenant();
      await publish('approvals: { deny: ["helm *"] }');
      await service.restart({ rebuild: true });
      expect((await agent.decide('helm list')).verdict).toBe('deny');
    });
  },
  { env: () => ({ GATEHOUSE_WEBHOOK_ALLOWED_RANGES: '127.0.0.1/32' }) },
);
