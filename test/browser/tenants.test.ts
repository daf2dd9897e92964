/** Closing a fleet, and what a tenant's people see of the operator's limits and suspension. */
import { describe, expect, test } from 'vitest';
import { describeReplicas } from '../support/modes.js';
import { accessibilityProblems, button, hasBrowser, sees, useBrowser } from './browser.js';

describe.skipIf(!hasBrowser)('in a browser', () =>
  describeReplicas('a tenant’s life', (running) => {
    const visit = useBrowser();

    test('an admin closes a fleet by typing its name, reads the limits, and is told why the tenant is suspended', async () => {
      const { id, admin, agent } = await running.server.tenant();
      const { tenants } = running.server.operator.client;
      await admin.client.fleets.create('web');
      await agent.decide('ls');
      await tenants.limit(id, { max_fleets: 7 });
      const page = await visit(admin, '/access/fleets');

      await button(page, 'Close web').click();
      await page.getByLabel("The fleet's name").fill('wed');
      await button(page, 'Close the fleet').click();
      await sees(page, "That is not the fleet's name");
      expect(await admin.events('fleet.closed')).toEqual([]);
      await page.getByLabel("The fleet's name").fill('web');
      await button(page, 'Close the fleet').click();
      await sees(page.getByRole('row', { name: 'web' }), 'Closed');
      expect(await button(page, 'Close default').count()).toBe(0);
      await page.getByRole('link', { name: 'Its decisions' }).click();
      await page.getByRole('option', { name: 'web (closed)', selected: true }).waitFor({ state: 'attached' });

      await page.goto('/access/limits');
      await sees(page.getByRole('row', { name: 'Fleets that are not closed' }), '7');
      expect(await accessibilityProblems(page)).toEqual([]);

      await tenants.suspend(id, 'The <b>invoice</b> is unpaid.');
      await page.getByRole('link', { name: 'Keys' }).click();
      await sees(page, 'The operator has suspended this tenant: The <b>invoice</b> is unpaid.');
      await page.getByLabel('Key').fill(admin.key!);
      await button(page, 'Sign in').click();
      await sees(page.locator('.failure'), 'is unpaid');

      await Promise.all([page.waitForURL(({ pathname }) => pathname === '/'), button(page, 'Sign out').click()]);
      await tenants.resume(id);
      expect(await admin.events('sign_in.ended')).toHaveLength(1);
    });
  }),
);
