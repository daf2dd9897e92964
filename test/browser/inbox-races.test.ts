/** Whatever happens while a person answers, the answer goes only where it was aimed. */
import type { Page } from 'playwright-core';
import { beforeEach, describe, expect, test } from 'vitest';
import { describeReplicas } from '../support/modes.js';
import { eventually } from '../support/programs.js';
import type { Tenant } from '../support/tenant.js';
import {
  button,
  confirm,
  failureList,
  accessibilityProblems,
  hasBrowser,
  holdAnswer,
  reads,
  sees,
  useBrowser,
} from './browser.js';

const panel = (page: Page) => page.getByRole('article', { name: 'Approval' });
const rows = (page: Page) => page.getByRole('navigation', { name: 'Approvals' }).getByRole('link');
const shows = (page: Page, command: string) => reads(panel(page).locator('pre'), [command]);

async function ready(page: Page, command: string) {
  await shows(page, command);
  await eventually(() => button(page, 'Deny').isEnabled());
}

describe.skipIf(!hasBrowser)('in a browser', () =>
  describeReplicas('answering while things change', (running) => {
    const visit = useBrowser();
    let tenant: Tenant;
    beforeEach(async () => {
      tenant = await running.server.tenant();
    });
    const waiting = async () =>
      (await tenant.admin.ok('GET', '/v1/approvals?status=pending')).items.map(({ action }) => action.command);
    async function inboxWith(...commands: string[]) {
      const asked = [];
      for (const command of commands) asked.push(await tenant.agent.decide(command));
      const page = await visit(tenant.approver, '/inbox');
      await ready(page, commands[0]);
      return { page, asked };
    }

    test('a comment keeps its keys when its request is settled, and the list is one stop for Tab', async () => {
      const { page, asked } = await inboxWith('rm -r a', 'terraform destroy', 'rm -r c');
      const box = page.getByLabel('Comment');
      await rows(page).first().focus();
      await page.keyboard.press('Tab');
      expect(await panel(page).locator(':focus').count()).toBe(1);
      await box.blur();
      await page.keyboard.type('cfine, ');
      await tenant.admin.answer(asked[0], 'deny');
      await sees(page, 'your comment was not sent');
      await page.keyboard.type('just go on', { delay: 100 });
      expect(await box.inputValue()).toBe('fine, just go on');
      expect(await accessibilityProblems(page)).toEqual([]);

      await page.keyboard.press('Escape');
      await page.keyboard.press('j');
      await ready(page, 'terraform destroy');
      await page.keyboard.type('not so');
      expect(await button(page, 'Deny').isEnabled()).toBe(true);
      expect(await waiting()).toEqual(['terraform destroy', 'rm -r c']);
    });

    test('a dialog stays, and takes no answer, when its request expires', async () => {
      const page = await visit(tenant.approver, '/inbox');
      await sees(page, 'Nothing is waiting');
      await tenant.publish('approvals: { timeout: 7 }');
      await tenant.agent.decide('rm -r a');
      await button(page, 'Always').click();
      await sees(page.getByRole('dialog'), 'Nobody answered in time');
      expect(await button(page, 'Allow always').isDisabled()).toBe(true);
    });

    test('a request that arrives by itself takes a key only once it is chosen', async () => {
      const page = await visit(tenant.approver, '/inbox');
      await sees(page, 'Nothing is waiting');
      await tenant.agent.decide('terraform destroy');
      await ready(page, 'terraform destroy');
      for (const key of 'ojd') await page.keyboard.press(key);
      await sees(page, 'Denied.');
    });

    test('a slow answer changes neither the open request nor the screen, and one that fails is listed', async () => {
      const { page } = await inboxWith('rm -r a', 'rm -r b', 'rm -r c');
      const slow = await holdAnswer(page, 'POST', '**/answer');
      await page.keyboard.press('o');
      const first = await slow();
      await page.keyboard.press('o');
      await first.deliver();
      await sees(page, 'Allowed once.');
      await shows(page, 'rm -r a');

      await page.keyboard.press('j');
      await ready(page, 'rm -r b');
      const lost = await holdAnswer(page, 'POST', '**/answer');
      await page.keyboard.press('d');
      const second = await lost();
      await page.getByRole('link', { name: 'Playground' }).first().click();
      await page.getByRole('heading', { name: 'Playground', level: 1 }).waitFor();
      await second.lose();
      await sees(failureList(page), 'Denying “rm -r b” failed.');
      await button(failureList(page), 'Try again').click();
      await sees(page, 'Denied.');
      expect(page.url()).toContain('/playground');
      expect(await waiting()).toEqual(['rm -r c']);
    });

    test('rows keep their places under the pointer', async () => {
      const { page, asked } = await inboxWith('rm -r a', 'rm -r b', 'rm -r c');
      await rows(page).nth(1).hover();
      await tenant.admin.answer(asked[0], 'deny');
      await sees(page, 'admin denied it');
      await page.mouse.down();
      await page.mouse.up();
      await shows(page, 'rm -r b');
    });

    test('a grant, and its revocation, say what they do and what they leave', async () => {
      const twin = await tenant.agent.decide('rm -r other');
      const command = 'cd /srv/prod && rm -rf ./data && echo x > AGENTS.md';
      const { approval } = await tenant.agent.decide({ kind: 'command', command, cwd: '/ws' });
      const page = await visit(tenant.approver, `/inbox/${approval.id}`);
      const dialog = page.getByRole('dialog');
      await button(page, 'Always').click();
      await sees(dialog, 'Only rm -rf ./data in /srv/prod.');
      await sees(dialog, /No grant covers .*AGENTS.md/);
      await page.getByLabel('Time limit').selectOption('7 days');
      await button(page, 'Allow always').click();
      await sees(page.locator('.toast'), /The grant ends at .* No grant covers/);

      await tenant.admin.answer(twin, 'always', { scope: 'rule' });
      await page.goto('/access/grants');
      await sees(page, 'in 7 d');
      await button(page, 'Revoke this grant').first().click();
      await sees(dialog, 'stays allowed, by another grant');
      expect(await accessibilityProblems(page)).toEqual([]);
      await button(dialog, 'Revoke').click();
      await sees(page.locator('.toast'), 'stays allowed');
    });

    test('a freeze is explained, and a lockout is shown and lifted', async () => {
      await tenant.admin.ok('PUT', '/v1/fleets/default/freeze', { reason: 'leaked token' });
      await sees(await visit(tenant.approver, '/inbox'), /frozen by admin.*leaked token/);

      for (let guess = 0; guess < 5; guess++)
        await tenant.agent.request('POST', '/v1/pairings', { code: 'wrong', platform: 'slack', user_id: 'U1' });
      const page = await visit(tenant.admin, '/access/pairing');
      await confirm(page, 'Lift the lockout of slack', 'Lift');
      await page.getByText('Too many wrong codes').waitFor({ state: 'detached' });
    });
  }),
);
