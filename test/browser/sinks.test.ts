/** Sinks on the Exports page. */
import { describe, expect, test } from 'vitest';
import { loopback } from '../support/mocks/mock-server.js';
import { startSplunk, startWebhook } from '../support/mocks/receivers.js';
import { useService } from '../support/service.js';
import { accessibilityProblems, button, confirm, hasBrowser, phone, sees, useBrowser } from './browser.js';

describe.skipIf(!hasBrowser)('sinks in a browser', () => {
  const visit = useBrowser();
  const service = useService({ env: loopback });

  test('an admin adds one, reads its error, replaces its token, pauses it and removes it', async () => {
    const [{ admin }, hec] = [await service.tenant(), await startSplunk()];
    const page = await visit(admin, '/exports');
    const [dialog, table] = [page.getByRole('dialog'), page.getByRole('table', { name: 'Sinks' })];
    await button(page, 'Add a sink').click();
    await dialog.getByText('S3', { exact: true }).click();
    await dialog.getByLabel('Object Lock').selectOption('compliance');
    expect(await accessibilityProblems(page)).toEqual([]);
    await dialog.getByText('Splunk', { exact: true }).click();
    await dialog.getByLabel('Name').fill('<b>soc</b>');
    await dialog.getByLabel('URL').fill(hec.url);
    await dialog.getByLabel('HEC token').fill('expired');
    await button(dialog, 'Add').click();
    await sees(table, 'Invalid token (code 4)');
    await sees(table, /\d+ events, /);

    await button(table, 'Edit <b>soc</b>').click();
    await dialog.getByLabel('HEC token').fill(hec.token);
    await button(dialog, 'Save').click();
    await sees(table, 'Working');
    expect(hec.records[0].event.seq).toBe(1);
    await button(table, 'Test <b>soc</b>').click();
    await sees(page, '<b>soc</b> took the test.');
    await button(table, 'Pause <b>soc</b>').click();
    await sees(table, 'Paused');
    await confirm(page, 'Remove <b>soc</b>', 'Remove');
    await sees(page, 'No sink yet');
  });

  test("a webhook's secret is shown once, and retention's warning shows", async () => {
    const receiver = await startWebhook();
    receiver.fault = () => ({ status: 503 });
    const { admin } = await service.clock.ago('10d', async () => {
      const tenant = await service.tenant();
      await tenant.agent.decide('ls');
      return tenant;
    });
    const page = await visit(admin, '/exports');
    await button(page, 'Add a sink').click();
    await page.getByLabel('URL').fill(receiver.url);
    await button(page.getByRole('dialog'), 'Add').click();
    await sees(page.getByRole('dialog'), /^whsec_/);
    await button(page, 'Done').click();
    await button(page, 'Change the retention').click();
    await page.getByLabel('Days').fill('5');
    await sees(page.getByRole('dialog'), 'has not taken 1 decision past the cut-off');
    await admin.ok('PUT', '/v1/retention', { days: 5 });

    const small = await visit(admin, '/exports', phone);
    const card = small.getByRole('region', { name: 'Sinks' });
    await sees(card, 'Retention starts to erase decisions that it has not taken');
    expect(await accessibilityProblems(small)).toEqual([]);
  });
});
