/** The search, the overview and the playground say what is so: about outcomes, times, erasures and what they leave out. */
import type { Page } from 'playwright-core';
import { beforeEach, describe, expect, test } from 'vitest';
import { tenantAcrossClockChanges } from '../support/daylight-saving.js';
import { describeReplicas } from '../support/modes.js';
import { useService } from '../support/service.js';
import type { Tenant } from '../support/tenant.js';
import { button, desktop, accessibilityProblems, hasBrowser, holdAnswer, reads, sees, useBrowser } from './browser.js';

const found = (page: Page) => page.getByRole('table').locator('code');
const figures = (page: Page) => page.locator('.page > .figures .figure');
const go = (page: Page, name: string) => page.getByRole('navigation').getByRole('link', { name }).first().click();

describe.skipIf(!hasBrowser)('in a browser', () => {
  const visit = useBrowser();

  describeReplicas('searching and summarising', (running) => {
    let tenant: Tenant;
    beforeEach(async () => {
      tenant = await running.server.tenant();
    });

    test('Deny includes what a person denied, and nothing old stands under a new label', async () => {
      await tenant.publish('approvals: { host_ask: true, deny: ["helm *"] }');
      await tenant.agent.decide('helm list', { agent: `Builder-${'x'.repeat(200)}` });
      await tenant.approver.answer(await tenant.agent.decide('rm -r a'), 'deny');
      await tenant.agent.decide('rm -r b', { host_can_ask: true });
      const page = await visit(tenant.auditor, '/overview');
      await reads(figures(page), ['3', '0', '2', '2']);
      await page.getByRole('img', { name: '1 denied, 1 asked at the terminal' }).waitFor();

      await page.getByRole('group', { name: 'Verdicts shown' }).getByRole('button').last().focus();
      for (const key of ['Tab', 'Home', 'ArrowRight']) await page.keyboard.press(key);
      expect(
        await page
          .locator('.chart li:nth-child(2):focus .chart-reading')
          .evaluate((reading) => getComputedStyle(reading).clipPath),
      ).toBe('none');
      expect(await accessibilityProblems(page)).toEqual([]);

      const summary = await holdAnswer(page, 'GET', /summary\?.*interval=day/);
      await page.getByLabel('Span').selectOption('30d');
      await summary();
      expect(await figures(page).count()).toBe(0);

      await go(page, 'Decisions');
      await sees(page, '3 decisions.');
      expect((await page.locator('td[data-kind=main]').first().boundingBox())!.width).toBeGreaterThan(350);
      expect(
        await page.locator('td').evaluateAll((cells) => cells.filter((td) => td.scrollWidth > td.clientWidth).length),
      ).toBe(0);
      const search = await holdAnswer(page, 'GET', /decisions\?.*outcome/);
      await page.getByRole('radio', { name: 'Deny' }).click();
      const answer = await search();
      expect(await found(page).count()).toBe(0);
      await answer.deliver();
      await reads(found(page), ['rm -r a', 'helm list']);
      await page.getByLabel('Agent').fill('builder');
      await reads(found(page), ['helm list']);
      expect(await accessibilityProblems(page)).toEqual([]);
    });

    test('the place in a long list outlasts the link back, a reload, and new decisions', async () => {
      const decide = (word: string, length: number) =>
        Promise.all(Array.from({ length }, (_, n) => tenant.agent.decide(`echo ${word} ${n}`)));
      await decide('old', 120);
      const page = await visit(tenant.auditor, '/decisions');
      await sees(page, 'Showing 50 of 120 decisions.');
      await button(page, 'Show more').click();
      const name = (await found(page).nth(80).textContent())!;
      const row = page.getByRole('link', { name: `command: ${name}`, exact: true });
      await row.evaluate((link) => link.scrollIntoView({ block: 'center' }));
      const { y } = (await row.boundingBox())!;
      const isBack = () =>
        expect.poll(async () => Math.abs((await row.boundingBox())!.y - y), { timeout: 30_000 }).toBeLessThan(2);

      await row.click();
      await page.locator('.back-link').click();
      await isBack();
      await decide('new', 60);
      await page.reload();
      await isBack();
      await row.click();
      await sees(page, 'What happened');
      await page.goBack();
      await isBack();
      await button(page, 'Show newer').click();
      await sees(page, 'Showing 50 of 180 decisions.');
    });

    test('an erased secret is not shown again while a page reloads', async () => {
      await tenant.agent.decide('ls');
      await tenant.approver.answer(await tenant.agent.decide('rm -r open-sesame'), 'always');
      const page = await visit(tenant.admin, '/overview');
      await sees(page, 'open-sesame');
      await go(page, 'Decisions');
      await page.getByRole('link', { name: 'open-sesame' }).click();
      await button(page, 'Erase').click();
      await page.getByLabel('Reason').fill('A missed secret');
      await button(page, 'Erase for good').click();
      await sees(page, 'admin erased it');
      for (const [section, route] of [
        ['Decisions', /decisions\?.*limit=50/],
        ['Overview', /summary\/unused/],
      ] as const) {
        const held = await holdAnswer(page, 'GET', route);
        await go(page, section);
        const answer = await held();
        expect(await page.locator('main').textContent()).not.toContain('sesame');
        await answer.deliver();
        await sees(page, '1 decision erased on request');
        expect(await page.locator('main').textContent()).not.toContain('sesame');
      }
    });

    test("the playground gives a decision's verdict again, or says what it lacks", async () => {
      await tenant.publish('approvals: { unattended_mode: approve }');
      const page = await visit(tenant.auditor, '/playground');
      const verdict = page.getByRole('region', { name: 'Verdict' }).getByRole('heading', { level: 2 });
      const tryAgain = async ({ id }: { id: string }) => {
        await page.goto(`/decisions/${id}`);
        await page.getByRole('link', { name: 'Try in the playground' }).click();
      };
      for (const decision of [
        await tenant.agent.decide({ kind: 'url', url: 'https://example.com/', resolved: ['10.0.0.8'] }),
        await tenant.agent.decide({ kind: 'file', operation: 'read', path: 'notes', real_path: '/home/a/.ssh/id_rsa' }),
        await tenant.agent.decide('rm -r old', { unattended: true }),
      ]) {
        expect(decision.verdict).not.toBe('allow');
        await tryAgain(decision);
        await reads(verdict, [expect.stringMatching(new RegExp(decision.verdict, 'i'))]);
      }
      await tryAgain(await tenant.agent.decide({ kind: 'file', operation: 'write', path: 'a.txt', content: 'text' }));
      await sees(page, "The file's content was never stored");
      expect(await accessibilityProblems(page)).toEqual([]);
    });
  });

  describe('searching a long past', () => {
    const service = useService();

    test('a range across a change of daylight-saving time holds what its words say', async () => {
      const { auditor } = await tenantAcrossClockChanges(service);
      const page = await visit(auditor, '/decisions?span=between', {
        ...desktop,
        timezoneId: 'Europe/Berlin',
        locale: 'en-GB',
      });
      const fill = async (values: Record<string, string>) => {
        for (const [label, value] of Object.entries(values)) await page.getByLabel(label, { exact: true }).fill(value);
      };
      await fill({ From: '2025-03-30', To: '2025-03-30' });
      await reads(found(page), ['echo after the gap', 'echo before the gap']);
      await fill({ To: '2025-10-26', From: '2025-10-26' });
      await reads(found(page), ['echo late on the long day', 'echo second half past two', 'echo first half past two']);
      await fill({ 'From, time of day': '02:15', 'To, time of day': '02:45' });
      await reads(page.locator('tbody time > :first-child'), [
        expect.stringMatching(/^02:30:\d\d CET$/),
        expect.stringMatching(/^02:30:\d\d CEST$/),
      ]);
      await page.reload();
      await sees(page, /Ends before 26 Oct 2025.*02:45:00 CET/);

      await fill({ 'From, time of day': '09:00' });
      await sees(page, /From, .*09:00:00 CET, is later than To, .*02:45:00 CET/);
      expect(await found(page).count()).toBe(0);
      expect(await accessibilityProblems(page)).toEqual([]);

      await page.goto('/exports');
      await button(page, 'New export').click();
      await page.getByLabel('From', { exact: true }).pressSequentially('10');
      await sees(page, 'From is not complete');
      expect(await button(page, 'Export').isDisabled()).toBe(true);
      await fill({ From: '2025-10-26', To: '2025-10-26' });
      const sent = page.waitForRequest((request) => request.method() === 'POST');
      await button(page, 'Export').click();
      expect((await sent).postDataJSON()).toMatchObject({
        from: '2025-10-25T22:00:00.000Z',
        to: '2025-10-26T23:00:00.000Z',
      });
    });

    test('a log that retention has emptied is not taken for a new one', async () => {
      const tenant = await service.clock.ago('2d', async () => {
        const tenant = await service.tenant();
        await tenant.publish('approvals: { deny: ["helm *"] }');
        await tenant.agent.decide('helm list');
        await tenant.admin.ok('PUT', '/v1/retention', { days: 1 });
        await service.clock.advance('36h');
        return tenant;
      });
      const page = await visit(tenant.auditor, '/decisions');
      await sees(page, 'Retention has erased decisions up to');
      await tenant.agent.decide('ls');
      await go(page, 'Overview');
      await sees(page, 'policy entries that no decision matched since');
    });
  });
});
