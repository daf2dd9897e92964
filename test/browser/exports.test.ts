/** Retention, erasure and exports, while things change behind an open dialog. */
import { beforeEach, describe, expect, test } from 'vitest';
import { exported } from '../support/audit.js';
import { describeReplicas } from '../support/modes.js';
import { useService } from '../support/service.js';
import type { Tenant } from '../support/tenant.js';
import {
  button,
  failureList,
  accessibilityProblems,
  hasBrowser,
  holdAnswer,
  phone,
  sees,
  useBrowser,
} from './browser.js';

describe.skipIf(!hasBrowser)('in a browser', () => {
  const visit = useBrowser();

  describe('retention and signing keys', () => {
    const service = useService();
    const oldTenant = (prepare?: (tenant: Tenant) => Promise<unknown>) =>
      service.clock.ago('10d', async () => {
        const tenant = await service.tenant();
        await prepare?.(tenant);
        await tenant.agent.decide('ls');
        return tenant;
      });

    test('after a rotation the commands have the new signing key, and the old one is listed', async () => {
      const { auditor } = await service.tenant();
      await service.operator.client.rootKeys.rotate();
      const [old, current] = (await auditor.client.chain.signingKeys()).items;
      const page = await visit(auditor, '/exports');
      await sees(page, `gatehouse verify --key ${current.public_key} FILE`);
      await sees(page.getByRole('table', { name: 'Earlier signing keys' }), old.public_key);
      expect(await accessibilityProblems(page)).toEqual([]);
    });

    test('a change of retention says what it takes, and takes no more', async () => {
      const tenant = await oldTenant(({ agent, approver }) =>
        agent.decide('rm -r out').then((asked) => approver.answer(asked, 'always')),
      );
      const page = await visit(tenant.admin, '/exports');
      await button(page, 'Change the retention').click();
      const dialog = page.getByRole('dialog');
      await dialog.getByLabel('Days').fill('1.5');
      await sees(dialog, 'must be a whole number');
      expect(await button(dialog, 'Save').isEnabled()).toBe(false);
      await dialog.getByLabel('Days').fill('5');
      await sees(dialog, /This erases 1 decision from before .*The next run is on/);
      await sees(dialog, '1 decision behind a standing grant');
      await sees(dialog, 'No stored export is withdrawn');

      const { done } = await exported(tenant.auditor, { format: 'csv' });
      await button(dialog, 'Save').click();
      await sees(dialog, 'would now also withdraw');
      await sees(dialog.getByRole('list'), done.filename);
      expect(await accessibilityProblems(page)).toEqual([]);
      expect((await tenant.admin.ok('GET', '/v1/retention')).days).toBeNull();

      const held = await holdAnswer(page, 'PUT', '**/v1/retention');
      await button(dialog, 'Save').click();
      await (await held()).lose();
      await sees(dialog, 'Cannot reach Gatehouse');
      await button(dialog, 'Save').click();
      await sees(page, 'Decisions are now kept for 5 days');
      await sees(page, 'Cut-off');
      await sees(page, /Download it before|Retention has erased/);
    });

    test('a new export is offered a start from which it outlasts retention', async () => {
      const tenant = await oldTenant();
      await tenant.admin.ok('PUT', '/v1/retention', { days: 12 });
      const page = await visit(tenant.auditor, '/exports', phone);
      await button(page, 'New export').click();
      await sees(page, 'or start there and leave them out');
      expect(await accessibilityProblems(page)).toEqual([]);
      await button(page, 'Start there').click();
      await sees(page, 'Retention will not withdraw this file');
      await button(page.getByRole('dialog'), 'Export').click();
      await sees(page.getByRole('row', { name: 'Expires on' }), /^From /);
    });
  });

  describeReplicas('erasure', (running) => {
    let tenant: Tenant;
    beforeEach(async () => {
      tenant = await running.server.tenant();
    });

    test('an erasure waits for the answer, names what it withdraws, and can be repeated', async () => {
      const asked = await tenant.agent.decide('rm -r private');
      const { done } = await exported(tenant.auditor, { format: 'csv', fleet: 'default' });
      const page = await visit(tenant.admin, `/decisions/${asked.id}`, phone);
      await button(page, 'Erase').click();
      const dialog = page.getByRole('dialog');
      await dialog.getByLabel('Reason').fill('A missed secret');
      await sees(dialog, 'still waiting');
      expect(await button(dialog, 'Erase for good').isEnabled()).toBe(false);
      await tenant.approver.answer(asked, 'always');
      await sees(dialog, done.filename);
      await sees(dialog, '1 grant given with it will go on working');

      const held = await holdAnswer(page, 'POST', '**/v1/erasures');
      await button(dialog, 'Erase for good').click();
      await (await held()).lose();
      await sees(page, 'admin erased it');
      await button(failureList(page), 'Try again').click();
      await sees(page, 'The decision is erased.');
      expect(await tenant.admin.events('erasure')).toHaveLength(1);
    });

    test('a download of a file that was just withdrawn says so, and the file keeps its range', async () => {
      const { id } = await tenant.agent.decide('ls');
      await exported(tenant.auditor, { format: 'csv', fleet: 'default' });
      const page = await visit(tenant.auditor, '/exports');
      await sees(page, 'Expires on');
      const list = await holdAnswer(page, 'GET', '**/v1/exports?*');
      await tenant.admin.ok('POST', '/v1/erasures', { decision_id: id });
      await page.getByRole('link', { name: 'Download' }).click();
      await sees(failureList(page), 'An admin has erased a decision that it held');
      await (await list()).deliver();
      await sees(page.getByRole('row', { name: 'Withdrawn' }), 'The whole log · fleet default');
    });
  });
});
