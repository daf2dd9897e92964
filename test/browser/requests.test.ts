/** Requests that are slow, lost, repeated or refused. */
import { beforeEach, describe, expect, test } from 'vitest';
import { describeReplicas } from '../support/modes.js';
import type { Tenant } from '../support/tenant.js';
import {
  breakRoute,
  button,
  confirm,
  failureList,
  accessibilityProblems,
  hasBrowser,
  holdAnswer,
  sees,
  useBrowser,
} from './browser.js';

describe.skipIf(!hasBrowser)('in a browser', () =>
  describeReplicas("the console's requests", (running) => {
    const visit = useBrowser();
    let tenant: Tenant;
    beforeEach(async () => {
      tenant = await running.server.tenant();
    });

    test('a double click, and another attempt after a lost answer, make one export', async () => {
      const page = await visit(tenant.auditor, '/exports');
      const held = await holdAnswer(page, 'POST', '**/v1/exports');
      await button(page, 'New export').click();
      const dialog = page.getByRole('dialog');
      await button(dialog, 'Export').dblclick();
      await page.keyboard.press('Enter');
      await (await held()).lose();
      await sees(dialog, 'Cannot reach Gatehouse');
      await button(dialog, 'Export').click();
      await dialog.waitFor({ state: 'detached' });
      expect((await tenant.auditor.ok('GET', '/v1/exports')).items).toHaveLength(1);
      expect(await failureList(page).count()).toBe(0);
    });

    test('nothing but Done takes a new key off the screen', async () => {
      const page = await visit(tenant.admin, '/access');
      const held = await holdAnswer(page, 'POST', '**/v1/keys');
      await button(page, 'Issue a key').click();
      await page.getByRole('dialog').getByLabel('Name').fill('ci');
      const impatience = async () => {
        for (const key of ['Enter', 'Escape', 'Escape', 'Escape']) await page.keyboard.press(key);
      };
      await impatience();
      expect(await button(page, 'Cancel').isDisabled()).toBe(true);
      await (await held()).deliver();
      await sees(page, /^gth_/);
      await impatience();
      await sees(page, /^gth_/);
      await button(page, 'Done').click();
      await page.getByRole('dialog').waitFor({ state: 'detached' });
      expect((await tenant.admin.events('key.issued')).filter(({ data }) => data.name === 'ci')).toHaveLength(1);
    });

    test('a change that fails after the person has moved on is listed, and can be tried again', async () => {
      const page = await visit(tenant.admin, '/exports');
      const held = await holdAnswer(page, 'POST', '**/v1/chain/checks');
      await button(page, 'Check now').click();
      const answer = await held();
      await page.getByRole('link', { name: 'Playground' }).first().click();
      await answer.lose();
      await sees(failureList(page), 'Starting a check of the chain failed.');
      expect(await accessibilityProblems(page)).toEqual([]);
      const retried = page.waitForResponse('**/v1/chain/checks');
      await button(failureList(page), 'Try again').click();
      expect((await retried).status()).toBe(202);
      await failureList(page).waitFor({ state: 'detached' });
    });

    test('a new freeze is not passed off as done by an old one whose answer was lost', async () => {
      const page = await visit(tenant.admin, '/access/fleets');
      const isFrozen = async () => (await tenant.admin.ok('GET', '/v1/fleets')).items[0].frozen;
      async function loseFreeze() {
        const held = await holdAnswer(page, 'PUT', '**/freeze');
        await confirm(page, 'Freeze default', 'Freeze');
        await (await held()).lose();
        await button(failureList(page), 'Dismiss').click();
      }
      await loseFreeze();
      await confirm(page, 'Unfreeze default', 'Unfreeze');
      await loseFreeze();
      expect(await isFrozen()).toBe(true);

      await tenant.admin.ok('DELETE', '/v1/fleets/default/freeze');
      await page.getByRole('link', { name: 'Grants' }).click();
      await page.getByRole('link', { name: 'Fleets' }).click();
      await confirm(page, 'Freeze default', 'Freeze');
      await sees(page.getByRole('dialog'), 'has been unfrozen again since');
      await button(page.getByRole('dialog'), 'Freeze').click();
      await sees(page, 'default is frozen.');
      expect(await isFrozen()).toBe(true);
    });

    test('a load that no page shows is listed, also over a dialog, until it heals', async () => {
      const page = await visit(tenant.admin, '/access');
      const heal = await breakRoute(page, '**/v1/policy/layers');
      await button(page, 'Issue a key').click();
      await sees(page.getByRole('dialog'), 'Loading failed. It is down.');
      await heal();
      await failureList(page).waitFor({ state: 'detached' });
    });

    test('a page that could not be added says so beside its button', async () => {
      await Promise.all(Array.from({ length: 60 }, (_, n) => tenant.agent.decide(`ls ${n}`)));
      const page = await visit(tenant.auditor, '/decisions');
      const heal = await breakRoute(page, ({ searchParams }) => searchParams.has('after'));
      await button(page, 'Show more').click();
      await sees(page.locator('.load-more'), 'It is down.');
      await heal();
      await button(page, 'Show more').click();
      await expect.poll(() => page.locator('tbody tr').count(), { timeout: 30_000 }).toBe(60);
    });

    test('a validation that failed can be tried again without typing', async () => {
      const page = await visit(tenant.admin, '/policy');
      await sees(page, 'Valid');
      const heal = await breakRoute(page, '**/v1/policy/validations');
      await page.locator('.cm-content').pressSequentially('# a');
      await sees(page, 'It is down.');
      expect(await button(page, 'Try again').count()).toBeGreaterThan(0);
      await heal();
      await sees(page, 'Valid');
    });
  }),
);
