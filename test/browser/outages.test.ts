/** Offline decisions, and a discrepancy among them. */
import { describe, expect, test } from 'vitest';
import { command, cutOffAgent } from '../e2e/outages/gateway.js';
import { useService } from '../support/service.js';
import { accessibilityProblems, hasBrowser, reads, sees, useBrowser } from './browser.js';

describe.skipIf(!hasBrowser)('in a browser', () => {
  const visit = useBrowser();
  const service = useService();

  test('an auditor finds what was decided offline, and where the server disagrees', async () => {
    const { client, auditor, publish, goOffline, comeBack } = await cutOffAgent(service);
    await client.decide(command('pwd'));
    await goOffline();
    await client.decide(command('ls'));
    await publish('approvals: { deny: ["helm *"] }');
    await client.decide(command('helm list'));
    await comeBack();

    const page = await visit(auditor, '/decisions');
    await page.getByLabel('Decided by').selectOption('Offline');
    await reads(page.getByRole('table').locator('code'), ['helm list', 'ls']);
    await page.getByRole('link', { name: 'helm list' }).click();
    await sees(page, 'The agent decided allow. The server would have said deny by policy.deny.');
    await sees(page, 'so the agent decided from its copy of the policy');
    expect(await accessibilityProblems(page)).toEqual([]);
  });
});
