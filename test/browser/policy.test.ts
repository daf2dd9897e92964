/** Editing, reviewing and rolling back while other admins publish. */
import type { Page } from 'playwright-core';
import { beforeEach, describe, expect, test } from 'vitest';
import { describeReplicas } from '../support/modes.js';
import type { Tenant } from '../support/tenant.js';
import {
  button,
  confirm,
  accessibilityProblems,
  hasBrowser,
  holdAnswer,
  phone,
  reads,
  sees,
  useBrowser,
} from './browser.js';

const editor = (page: Page) => page.getByRole('textbox', { name: 'Policy' });
const lines = (page: Page) => page.locator('.cm-line');
const dialog = (page: Page) => page.getByRole('dialog');
const denying = (...patterns: string[]) => `approvals:\n  deny: ${JSON.stringify(patterns)}\n`;
const sharing = 'security: { website_blocklist: { shared_files: [sites.txt] } }\n';

async function append(page: Page, text: string) {
  await editor(page).click();
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.type(text);
}

describe.skipIf(!hasBrowser)('in a browser', () =>
  describeReplicas('policy', (running) => {
    const visit = useBrowser();
    let tenant: Tenant;
    beforeEach(async () => {
      tenant = await running.server.tenant();
    });
    const inForce = () => tenant.admin.ok('GET', '/v1/policy');

    test.each(['noticed', 'not yet noticed'])('a rollback stops at a publication that it has %s', async (when) => {
      await tenant.publish(denying('a*'));
      await tenant.publish(denying('b*'));
      const page = await visit(tenant.admin, '/policy/history');
      await button(page, 'Roll back to revision 1').click();
      await sees(dialog(page), 'Loosens');
      await page.getByLabel('Comment').fill('Too strict. '.repeat(150));
      const held = when === 'noticed' ? undefined : await (await holdAnswer(page, 'GET', /policy\/revisions/))();
      await tenant.publish(denying('b*', 'theirs*'));
      if (held) await button(dialog(page), 'Roll back').click();

      await sees(dialog(page), 'while this was open');
      expect(await button(dialog(page), 'Roll back').isEnabled()).toBe(false);
      expect(await inForce()).toMatchObject({ revision: 3 });
      await button(page, 'Compare with revision 3').click();
      await sees(page.getByRole('list', { name: 'Changes in meaning' }), 'theirs*');
      await button(dialog(page), 'Roll back').click();
      const row = page.getByRole('row', { name: 'Too strict' });
      await sees(row, 'Rollback to revision 1');
      expect((await row.boundingBox())!.height).toBeLessThan(100);
      expect(await accessibilityProblems(page)).toEqual([]);
    });

    test('a revision that is still loading has no other standing in for it', async () => {
      await tenant.publish(denying('first*'));
      const page = await visit(tenant.admin, '/policy');
      await append(page, '  ask: [second*]');
      await button(page, 'Review and publish').click();
      const layer = await holdAnswer(page, 'GET', '**/v1/policy');
      await button(dialog(page), 'Publish').click();
      const heldLayer = await layer();
      // The page may hear of the revision, and ask for it, before it has the answer to its own publication.
      await editor(page).waitFor({ state: 'detached' });
      await heldLayer.deliver();
      await sees(editor(page), 'second*');

      await page.getByRole('link', { name: 'In force' }).click();
      await sees(page, 'as of revision 2');
      const rules = await holdAnswer(page, 'GET', /effective\?revision=1/);
      await page.getByLabel('As of revision').fill('1');
      const heldRules = await rules();
      expect(await page.getByText('second*').count()).toBe(0);
      await heldRules.deliver();
      await sees(page, 'as of revision 1');
    });

    test('a first revision is rolled back once, though the answer is lost', async () => {
      await tenant.publish(denying('a*'));
      const page = await visit(tenant.admin, '/policy/history');
      const held = await holdAnswer(page, 'POST', /rollbacks/);
      await confirm(page, 'Undo revision 1', 'Roll back');
      await (await held()).lose();
      await sees(page, 'Rollback to no policy');
      await button(dialog(page), 'Roll back').click();
      await sees(page, 'Revision 2 is in force, with no policy');
      expect(await inForce()).toMatchObject({ revision: 2, source: '' });
    });

    test('a publication during typing takes no keystroke, and undo follows the file, not the merge', async () => {
      const files = { 'sites.txt': 'ads.example' };
      await tenant.publish(`# one\r\n${sharing}`, { files });
      const page = await visit(tenant.admin, '/policy');
      await append(page, '# mine');
      await button(page, 'sites.txt').click();
      await button(page, 'policy.yaml').click();
      await editor(page).press('ControlOrMeta+z');
      await reads(lines(page), ['# one', sharing.trim(), '']);

      await append(page, 'approvals:');
      await tenant.publish(`# two\r\n${sharing}`, { files });
      await sees(page, 'published revision 2 while you were editing');
      await page.keyboard.type('\ntimeout: 60');
      await button(page, 'Merge into my draft').click();
      await editor(page).press('ControlOrMeta+z');
      await reads(lines(page), ['# two', sharing.trim(), 'approvals:', '  timeout: 60']);

      await append(page, '0');
      await confirm(page, 'Discard your draft', 'Discard');
      await dialog(page).waitFor({ state: 'detached' });
      await editor(page).press('ControlOrMeta+z');
      await reads(lines(page), ['# two', sharing.trim(), '']);
    });

    test('a review lists every decision that changes, and tells of a publication made meanwhile', async () => {
      for (let n = 0; n < 5; n++) await tenant.agent.decide(`helm get ${n}`);
      const page = await visit(tenant.admin, '/policy');
      await editor(page).fill(denying('helm *'));
      await button(page, 'Review and publish').click();
      await button(page, 'Show all 5').click();
      await sees(dialog(page), 'helm get 4');
      await tenant.publish(denying('theirs*'));
      await sees(dialog(page), 'Revision 1 was published while this was open');
      expect(await accessibilityProblems(page)).toEqual([]);
      await button(page, 'Publish').click();
      await button(page, 'Merge into my draft').waitFor();
      expect(await inForce()).toMatchObject({ revision: 1 });
    });

    test("In force follows a publication, and finds a shared file's rule", async () => {
      await tenant.publish(denying('fleet*'), { fleet: 'default' });
      const page = await visit(tenant.admin, '/policy/effective');
      await sees(page, 'No rules of your own');
      await tenant.publish(sharing, { files: { 'sites.txt': 'ads.example\npaste.example' } });
      await sees(page, 'sites.txt (2 rules)');
      await page.getByLabel('Filter the rules').fill('www.paste.example');
      await sees(page.getByRole('row', { name: 'paste.example' }), 'organisation, sites.txt, line 2');
    });

    test("a decision leads to its rule's line, whatever was published last", async () => {
      await tenant.admin.ok('POST', '/v1/fleets', { name: 'web' });
      await tenant.publish(denying('helm *'));
      await tenant.publish(denying('ls'), { fleet: 'web' });
      const { id } = await tenant.agent.decide('helm list');
      const follow = async (admin) => {
        const page = await visit(admin, `/decisions/${id}`);
        await page.getByRole('link', { name: 'Revision 1, organisation, line 2' }).click();
        return page;
      };
      const page = await follow(tenant.admin);
      await reads(dialog(page).locator('[aria-current]'), ['  deny: ["helm *"]']);
      expect(await accessibilityProblems(page)).toEqual([]);
      const ofFleet = await follow(await tenant.key({ role: 'admin', fleet: 'default' }));
      await sees(ofFleet.getByRole('row', { name: 'helm *' }), 'organisation, line 2');
    });

    test("every tab's name is whole at 320 px", async () => {
      const page = await visit(tenant.admin, '/access', { ...phone, viewport: { width: 320, height: 640 } });
      const box = await page
        .locator('.tabs')
        .evaluate(({ scrollWidth, clientWidth }) => ({ scrollWidth, clientWidth }));
      expect(box.scrollWidth).toBe(box.clientWidth);
    });
  }),
);
