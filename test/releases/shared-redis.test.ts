/** A release, with its worker, shares Redis with this version during an upgrade. */
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Installation, type Server } from '../support/installation.js';
import { useMockServer } from '../support/mocks/mock-server.js';
import { hasProduction } from '../support/modes.js';
import { binOf, eventually } from '../support/programs.js';
import { buildRelease, isInHistory } from '../support/releases/build.js';
import { mockServiceSettings, mockServices } from '../support/releases/mock-services.js';
import { releases } from '../support/releases/releases.js';

const mock = useMockServer(mockServices);
const timesSent = ({ approval }) => mock.received.filter(({ text }) => text.includes(approval.id)).length;

for (const release of releases) {
  describe.skipIf(!hasProduction || !isInHistory(release.commit))(`Redis, shared with ${release.version}`, () => {
    let installation: Installation;
    let released: Server;
    let current: Server;

    beforeAll(async () => {
      installation = await Installation.postgres(mockServiceSettings(mock));
      released = await installation.serve({ bin: binOf(await buildRelease(release.commit)) });
      current = await installation.serve({ worker: false });
    }, 600_000);
    afterAll(() => installation?.destroy());

    test('a policy that the release compiled is compiled again', async () => {
      const { agent, publish } = await released.tenant();
      await publish('approvals: { deny: [make] }');
      expect((await agent.at(current).decide('make')).verdict).toBe('deny');
      const { text } = await current.operator.request('GET', '/metrics');
      expect(text.match(/(?<=^gatehouse_policy_loads_total\{from=")(log|redis)/gm)).toEqual(['log']);
    });

    test('the old worker sends what it can record, and leaves the rest to a new one', async () => {
      const tenant = await released.tenant();
      const [admin, agent] = [tenant.admin.at(current), tenant.agent.at(current)];
      const slack = {
        channel: 'C1',
        bot_token: 'xoxb-test-only',
        signing_secret: 'test-only',
        approvers: { U1: 'ann' },
      };
      await admin.ok('POST', '/v1/channels', { kind: 'slack', name: 'slack', ...slack });
      const before = await agent.decide('rm -r before');
      await eventually(async () => (await admin.events('notification.sent')).length === 1);

      await admin.ok('PUT', '/v1/policy', { source: 'approvals: { timeout: 600 }' });
      const after = await agent.decide('rm -r after');
      await eventually(() => released.program.stderr.includes('a job failed'));
      expect([before, after].map(timesSent)).toEqual([1, 0]);

      await Promise.all([released.program.stop(), installation.worker()]);
      await eventually(async () => (await admin.events('notification.sent')).length === 2);
      expect([before, after].map(timesSent)).toEqual([1, 1]);
    });
  });
}
