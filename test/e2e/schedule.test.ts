import { expect, it } from 'vitest';
import { describeEachStore } from '../support/service.js';

describeEachStore(
  'the schedule',
  (service) => {
    it('has its round run by a worker that lives for less than an interval, once', async () => {
      await service.clock.set('2030-01-01T12:00:00Z');
      const { auditor } = await service.tenant();
      await service.restart({ worker: true });
      const checked = await auditor.ok('GET', '/v1/chain');
      expect(checked.checkpoint).toBeTruthy();
      await service.restart({ worker: true });
      expect(await auditor.ok('GET', '/v1/chain')).toEqual(checked);
    });
  },
  { worker: false, env: { GATEHOUSE_SCHEDULE_INTERVAL: '86400' } },
);
