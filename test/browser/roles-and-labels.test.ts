/** The policy pages of an author and an auditor, and labels on keys and fleets. */
import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { useService } from '../support/service.js';
import { accessibilityProblems, button, hasBrowser, reads, sees, useBrowser } from './browser.js';

function refusalsOn(page: Page) {
  const refused: string[] = [];
  page.on('response', (response) => response.status() >= 400 && refused.push(response.url()));
  return refused;
}

describe.skipIf(!hasBrowser)('in a browser', () => {
  const service = useService();
  const visit = useBrowser();

  test("an author lands on the editor, and publishes a fleet's layer", async () => {
    const { admin, key } = await service.tenant();
    const page = await visit(await key({ role: 'author' }), '/');
    const refused = refusalsOn(page);
    await reads(page.getByRole('navigation', { name: 'Sections' }).getByRole('link'), ['Playground', 'Policy']);
    await page.getByLabel('Layer').selectOption('default');
    await sees(page, "the organisation's policy holds");
    await button(page, 'Start from an example').click();
    await button(page, 'Review and publish').click();
    await button(page.getByRole('dialog'), 'Publish').click();
    await expect.poll(async () => (await admin.ok('GET', '/v1/fleets/default/policy')).author?.id).toBe('author');
    expect(refused).toEqual([]);
  });

  test('an auditor reads the text, the files and the history, and is offered no change', async () => {
    const { auditor, publish } = await service.tenant();
    await publish('approvals: { deny: [make] }');
    await publish('security: { website_blocklist: { shared_files: [sites.txt] } }', {
      files: { 'sites.txt': 'ads.example' },
    });
    const page = await visit(auditor, '/policy');
    const refused = refusalsOn(page);
    await sees(page, 'shared_files');
    expect(await accessibilityProblems(page)).toEqual([]);
    await page.getByLabel('File').selectOption('sites.txt');
    await sees(page, 'ads.example');
    await page.getByRole('link', { name: 'In force' }).click();
    await sees(page, 'sites.txt');
    await page.getByRole('link', { name: 'History' }).click();
    await button(page, 'View revision 2').waitFor();
    expect(await page.getByRole('button', { name: /Roll back|Undo/ }).count()).toBe(0);
    await button(page, 'View revision 2').click();
    await sees(page.getByRole('dialog'), 'approvals.deny');
    expect(refused).toEqual([]);
  });

  test('an admin labels a fleet, and issues a key with an owner and labels', async () => {
    const { admin } = await service.tenant();
    const page = await visit(admin, '/access/fleets');
    const dialog = page.getByRole('dialog');
    await button(page, 'Labels of default').click();
    await dialog.getByRole('textbox', { name: 'Labels' }).fill('prod');
    await button(dialog, 'Save').click();
    await sees(dialog, 'NAME=VALUE');
    await dialog.getByRole('textbox', { name: 'Labels' }).fill('env=prod\n\neu = yes\n');
    await button(dialog, 'Save').click();
    await sees(page, 'env=prod, eu=yes');

    await page.getByRole('link', { name: 'Keys' }).click();
    await button(page, 'Issue a key').click();
    await dialog.getByLabel('Name').fill('ci');
    await dialog.getByLabel('Owner').fill('ann');
    await dialog.getByLabel('Labels').fill('tier=intern');
    await button(dialog, 'Issue').click();
    await sees(page, 'GATEHOUSE_KEY');
    expect((await admin.ok('GET', '/v1/keys')).items.at(-1)).toMatchObject({
      owner: 'ann',
      labels: { tier: 'intern' },
    });
  });
});
