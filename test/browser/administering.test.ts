/** Changing policy and access, and investigating what happened. */
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { describeReplicas } from '../support/modes.js';
import { listen } from '../support/ports.js';
import { eventually } from '../support/programs.js';
import { Api, type Tenant } from '../support/tenant.js';
import { button, confirm, accessibilityProblems, hasBrowser, phone, reads, sees, useBrowser } from './browser.js';

const editor = (page: Page) => page.getByRole('textbox', { name: 'Policy' });

async function write(page: Page, source: string) {
  await editor(page).click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText(source);
}

/** Stands in for Slack, which is asked whether a new channel's token is good. */
const slack = createServer((_, response) => response.setHeader('content-type', 'application/json').end('{"ok":true}'));
beforeAll(() => listen(slack));
afterAll(() => void slack.close());

const settings = () => ({
  GATEHOUSE_PUBLIC_URL: 'https://gatehouse.example.com',
  GATEHOUSE_SLACK_API_URL: `http://127.0.0.1:${(slack.address() as AddressInfo).port}`,
});

describe.skipIf(!hasBrowser)('in a browser', () =>
  describeReplicas(
    'the console',
    (running) => {
      const visit = useBrowser();
      let tenant: Tenant;
      beforeEach(async () => {
        tenant = await running.server.tenant();
      });
      const verdictOn = async (command: string) => (await tenant.admin.evaluate(command)).verdict;

      describe('policy', () => {
        test('an error shows on its line; mended, the draft is compared, backtested, published and rolled back', async () => {
          await tenant.publish('approvals:\n  timeout: 60\n');
          await tenant.agent.decide('helm list');
          const page = await visit(tenant.admin, '/policy');
          await write(page, 'approvals:\n  timeout: 60\n  denny: ["helm *"]\n');
          await reads(page.locator('.cm-line:has(.cm-lintRange-error)'), ['  denny: ["helm *"]']);
          await sees(page, /policy\.yaml:3 .*did you mean "deny"/);
          expect(await button(page, 'Review and publish').isEnabled()).toBe(false);
          expect(await accessibilityProblems(page)).toEqual([]);

          await write(page, 'approvals:\n  timeout: 60\n  deny: ["helm *"]\n');
          await button(page, 'Review and publish').click();
          await sees(page.getByRole('list', { name: 'Changes in meaning' }), 'Tightens');
          await reads(page.locator('[data-line=added]'), ['+  deny: ["helm *"]']);
          await sees(page.getByRole('list', { name: 'Verdicts that change' }), 'helm list');
          expect(await accessibilityProblems(page)).toEqual([]);
          expect(await verdictOn('helm list')).toBe('allow');
          await page.getByLabel('Comment').fill('No Helm');
          await button(page, 'Publish').click();
          await sees(page, 'Revision 2 is in force');
          expect(await verdictOn('helm list')).toBe('deny');

          await page.getByRole('link', { name: 'In force' }).click();
          await sees(page.getByRole('row', { name: 'helm *' }), 'organisation, line 3');
          await page.getByLabel('As of revision').fill('1');
          await sees(page, 'No rules of your own');
          await page.getByRole('link', { name: 'History' }).click();
          await sees(page, 'No Helm');
          await confirm(page, 'Roll back to revision 1', 'Roll back');
          await sees(page, 'Revision 3 is in force');
          expect(await verdictOn('helm list')).toBe('allow');
        });

        test('two admins editing at once lose nothing, not even to a reload', async () => {
          const policy = (deny: string, allow: string) =>
            `approvals:\n  deny: [${deny}]\n\ncommand_allowlist: [${allow}]\nsecurity:\n  website_blocklist: { shared_files: [sites.txt] }\n`;
          const files = { 'sites.txt': 'paste.example.net\n' };
          await tenant.publish(policy('', ''), { files });
          const [one, other] = [
            await visit(await tenant.key({ role: 'admin', name: 'first' }), '/policy'),
            await visit(tenant.admin, '/policy'),
          ];
          await write(one, policy('"helm *"', ''));
          await write(other, policy('', '"rm -r out"'));
          await other.reload();
          await button(other, 'Review and publish').click();
          await confirm(one, 'Review and publish', 'Publish');
          await sees(one, 'Revision 2 is in force');

          await button(other, 'Publish').click();
          await sees(other, 'first published revision 2 while you were editing');
          await button(other, 'Merge into my draft').click();
          await confirm(other, 'Review and publish', 'Publish');
          await sees(other, 'Revision 3 is in force');
          expect(await tenant.admin.ok('GET', '/v1/policy')).toMatchObject({
            source: policy('"helm *"', '"rm -r out"'),
            files,
          });
          await sees(editor(one), 'rm -r out');
        });

        test('edits of the same line are both kept, and cannot be published until that is settled', async () => {
          await tenant.publish('approvals:\n  timeout: 60\n');
          const page = await visit(tenant.admin, '/policy');
          await write(page, 'approvals:\n  timeout: 70\n');
          await tenant.publish('approvals:\n  timeout: 80\n');
          await button(page, 'Merge into my draft').click();
          await sees(page, 'both changed these lines');
          expect(await editor(page).innerText()).toMatch(/timeout: 70\n=======\n +timeout: 80/);
          expect(await button(page, 'Review and publish').isEnabled()).toBe(false);
        });

        test('signing out warns of a draft, on whatever page', async () => {
          const page = await visit(tenant.admin, '/policy');
          await write(page, '# unpublished');
          await page.goto('/exports');
          await confirm(page, 'Sign out', 'Cancel');
          await page.getByRole('link', { name: 'Policy' }).click();
          await sees(editor(page), '# unpublished');
          await confirm(page, 'Sign out', 'Discard and sign out');
          await sees(page, 'A new server prints');
          await page.waitForURL('/');
          expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
        });

        test("a fleet's long name leaves room for the title", async () => {
          await tenant.admin.ok('POST', '/v1/fleets', { name: 'w'.repeat(63) });
          const page = await visit(tenant.admin, '/policy', phone);
          await page.getByLabel('Layer').selectOption('w'.repeat(63));
          expect((await page.getByRole('heading', { level: 1 }).boundingBox())!.height).toBeLessThan(50);
        });

        test("a fleet's layer takes a file, and keys are completed", async () => {
          const page = await visit(tenant.admin, '/policy?fleet=default');
          await editor(page).pressSequentially('secu');
          await page.getByRole('option', { name: 'security' }).click();
          await page.keyboard.insertText('{ website_blocklist: { shared_files: [sites.txt] } }');
          await sees(page, '1 error to mend');
          await button(page, 'Add a file').click();
          await page.getByLabel('Name').fill('sites.txt');
          await page.keyboard.press('Enter');
          await page.getByRole('textbox', { name: 'sites.txt' }).fill('paste.example.net');
          await confirm(page, 'Review and publish', 'Publish');
          await sees(page, 'Revision 1 is in force');
          expect(await tenant.admin.evaluate({ kind: 'url', url: 'https://paste.example.net/' })).toMatchObject({
            verdict: 'deny',
          });
        });

        test('a suggestion shows its evidence, and is applied or dismissed', async () => {
          for (const command of ['systemctl restart web', 'docker restart cache']) {
            for (const person of [tenant.approver, tenant.admin])
              await person.answer(await tenant.agent.decide(command), 'once');
          }
          const page = await visit(tenant.admin, '/suggestions');
          await button(page, 'Look again').click();
          const card = (name: string) => page.getByRole('article', { name });
          await reads(card('systemctl restart web').locator('.figure'), ['2', '2', '2']);
          await button(card('systemctl restart web'), 'Apply').click();
          await button(page, 'Publish').click();
          await card('systemctl restart web').waitFor({ state: 'detached' });
          await confirm(page, 'Dismiss this suggestion', 'Dismiss');
          await sees(page, 'Nothing to suggest');
          expect([await verdictOn('systemctl restart web'), await verdictOn('docker restart cache')]).toEqual([
            'allow',
            'ask',
          ]);
        });

        test('the playground follows the fleet and the backend, and records nothing', async () => {
          await tenant.admin.ok('POST', '/v1/fleets', { name: 'strict' });
          await tenant.publish('approvals: { deny: ["rm *"] }', { fleet: 'strict' });
          const page = await visit(tenant.admin, '/playground');
          const verdict = page.getByRole('region', { name: 'Verdict' }).getByRole('heading', { level: 2 });
          await page.getByRole('textbox', { name: 'Command' }).fill('rm -rf ./old');
          await reads(verdict, ['Ask']);
          await sees(page.getByRole('list', { name: 'Trace' }), 'No deny rule matches');
          expect(await accessibilityProblems(page)).toEqual([]);
          await page.getByLabel('Backend').selectOption('Docker');
          await reads(verdict, ['Allow']);
          await page.getByLabel('Fleet').selectOption('strict');
          await reads(verdict, ['Deny']);
          await page.getByRole('radio', { name: 'File' }).check();
          await page.getByLabel('Backend').selectOption('Local');
          await page.getByLabel('Path').fill('~/.ssh/id_ed25519');
          await reads(verdict, ['Ask']);
          expect(await tenant.admin.events('decision')).toEqual([]);
        });
      });

      describe('investigating', () => {
        test('a search lives in the address, and leads to the whole story', async () => {
          await tenant.publish('approvals: { timeout: 600 }');
          await tenant.approver.answer(await tenant.agent.decide('git reset --hard'), 'deny', {
            comment: 'Keep that work',
          });
          for (const command of ['git status', 'rm -r out']) await tenant.agent.decide(command);
          const page = await visit(tenant.auditor, '/overview');
          await reads(page.locator('.page > .figures .figure'), ['3', '1', '2', '1']);
          await page.getByRole('link', { name: 'delete.recursive' }).click();
          const found = page.getByRole('table').locator('code');
          await reads(found, ['rm -r out']);
          await button(page, 'Clear filters').click();
          await page.getByRole('searchbox', { name: 'Search' }).fill('GIT');
          await reads(found, ['git status', 'git reset --hard']);
          await page.getByRole('radio', { name: 'Ask' }).click();
          await reads(found, ['git reset --hard']);
          expect(new URL(page.url()).search).toBe('?text=GIT&verdict=ask');

          await page.reload();
          await reads(found, ['git reset --hard']);
          await page.getByRole('link', { name: 'git reset --hard' }).click();
          await sees(page, /approver denied it, after .*Keep that work/);
          await sees(page, 'Revision 1');
          expect(await accessibilityProblems(page)).toEqual([]);
          await page.getByRole('link', { name: 'Try in the playground' }).click();
          expect(await page.getByRole('textbox', { name: 'Command' }).inputValue()).toBe('git reset --hard');
        });

        test("an auditor can type a fleet whose name begins with another's", async () => {
          await tenant.agent.decide('ls');
          const page = await visit(tenant.auditor, '/decisions');
          await page.locator('datalist option', { hasText: /^default$/ }).waitFor({ state: 'attached' });
          await page.getByLabel('Fleet').focus();
          await page.keyboard.type('default-eu\n');
          await page.waitForURL('/decisions?fleet=default-eu');
          await button(page, 'Clear filters').click();
          await expect.poll(() => page.getByLabel('Fleet').inputValue()).toBe('');
        });

        test('a decision can be erased, and one that is not there says so', async () => {
          const { id } = await tenant.agent.decide('echo something-private');
          const page = await visit(tenant.admin, `/decisions/${id}`);
          await button(page, 'Erase').click();
          await page.getByLabel('Reason').fill('A missed secret');
          await button(page, 'Erase for good').click();
          await sees(page, 'admin erased it');
          expect(await page.locator('main').textContent()).not.toContain('something-private');
          await page.goto('/decisions/nothing');
          await sees(page.getByRole('alert'), 'There is nothing with this id');
        });

        test('an export is made and downloaded, and the chain is checked', async () => {
          await tenant.agent.decide('git status');
          const page = await visit(tenant.auditor, '/exports');
          await button(page, 'New export').click();
          await page.getByLabel('CSV').check();
          await button(page, 'Export').click();
          const [download] = await Promise.all([
            page.waitForEvent('download'),
            page.getByRole('link', { name: 'Download' }).click(),
          ]);
          expect(readFileSync(await download.path(), 'utf8')).toContain('git status');
          await button(page, 'Check now').click();
          await sees(page, 'The chain is intact');
        });
      });

      describe('access', () => {
        const secretOn = async (page: Page) =>
          (await page.locator('.snippet code').filter({ hasText: /^\S+$/ }).textContent())!;

        test('an empty tenant is shown how to connect its first agent', async () => {
          const page = await visit(tenant.admin, '/');
          await button(page, 'Issue an agent key').click();
          const key = await secretOn(page);
          await sees(page, 'gatehouse connect');
          expect(await accessibilityProblems(page)).toEqual([]);
          await new Api(running.server.url, key).decide('rm -rf ./old');
          await sees(page.getByRole('article'), 'first-agent');
        });

        test('a fleet is created, given a key, frozen, and loses the key', async () => {
          const page = await visit(tenant.admin, '/access/fleets');
          await button(page, 'New fleet').click();
          await page.getByLabel('Name').fill('no spaces');
          await button(page, 'Create').click();
          await sees(page.getByRole('alert'), 'letters, digits');
          await page.getByLabel('Name').fill('web');
          await button(page, 'Create').click();
          await confirm(page, 'Freeze web', 'Freeze');
          await sees(page, 'web is frozen');

          await page.getByRole('link', { name: 'Keys' }).click();
          await button(page, 'Issue a key').click();
          await page.getByRole('dialog').getByLabel('Name').fill('builder');
          await page.getByRole('dialog').getByLabel('Fleet').selectOption('web');
          await button(page, 'Issue').click();
          const agent = new Api(running.server.url, await secretOn(page));
          await button(page, 'Done').click();
          expect(await page.content()).not.toContain(agent.key);
          expect((await agent.decide('ls')).verdict).toBe('deny');
          await confirm(page, 'Revoke the key of builder', 'Revoke');
          await eventually(async () => (await agent.request('GET', '/v1/me')).status === 401);
        });

        test("a grant for one of the tenant's own rules says which", async () => {
          await tenant.publish('approvals: { ask: ["make *", "just *"] }');
          await tenant.approver.answer(await tenant.agent.decide('make all'), 'always', { scope: 'rule' });
          await sees(await visit(tenant.approver, '/access'), 'flagged by policy.ask in the same way as make all');
        });

        test("revoking an approver's key shows that person's grants, and ends them if asked", async () => {
          const ann = await tenant.key({ role: 'approver', name: 'ann' });
          await ann.answer(await tenant.agent.decide('rm -r ended'), 'always');
          await tenant.approver.answer(await tenant.agent.decide('rm -r kept'), 'always');
          await tenant.admin.ok('DELETE', `/v1/keys/${tenant.approver.id}`);
          const page = await visit(tenant.admin, '/access/keys');
          await button(page, 'Revoke the key of ann').click();
          const dialog = page.getByRole('dialog');
          await sees(dialog, 'rm -r ended');
          await dialog.getByRole('checkbox').check();
          await button(dialog, 'Revoke').click();
          await sees(page, 'The key is revoked.');
          await page.getByRole('link', { name: 'Grants' }).click();
          await sees(page, 'Key revoked');
          expect((await tenant.admin.ok('GET', '/v1/grants')).items).toMatchObject([{ text: 'rm -r kept' }]);
        });

        test("a fleet's approver is not offered all of the organisation's rule", async () => {
          await tenant.publish('approvals: { ask: ["make *"] }');
          await tenant.agent.decide('make all');
          const page = await visit(await tenant.key({ role: 'approver', fleet: 'default' }), '/inbox');
          await button(page, 'Always').click();
          await sees(page, 'The organisation set this rule');
          expect(await page.getByRole('radio', { name: 'The whole rule' }).count()).toBe(0);
        });

        test('a grant is revoked, a person is paired, and a channel is added', async () => {
          await tenant.approver.answer(await tenant.agent.decide('rm -r out'), 'always');
          const page = await visit(tenant.admin, '/access/grants');
          await confirm(page, 'Revoke this grant', 'Revoke');
          await sees(page, 'No grant stands');
          expect((await tenant.admin.ok('GET', '/v1/grants')).items).toEqual([]);

          await page.getByRole('link', { name: 'Pairing' }).click();
          await confirm(page, 'New pairing code', 'Issue');
          await tenant.agent.ok('POST', '/v1/pairings', {
            code: await secretOn(page),
            platform: 'slack',
            user_id: 'U123',
          });
          await button(page, 'Done').click();
          await sees(page.getByRole('table'), 'U123');

          await page.getByRole('link', { name: 'Channels' }).click();
          await button(page, 'Add a channel').click();
          const form = {
            Name: 'Security',
            'Channel id': 'C123',
            'Bot token': 'x'.repeat(20),
            'Signing secret': 'y'.repeat(20),
            Approvers: 'U123',
          };
          for (const [label, value] of Object.entries(form)) await page.getByLabel(label).fill(value);
          await button(page, 'Add').click();
          await sees(page, 'Approvers, line 1');
          await page.getByLabel('Approvers').fill(' U123  On call\n');
          await button(page, 'Add').click();
          await button(page, 'Done').click();
          await sees(page.getByRole('table'), 'On call');
        });
      });
    },
    settings,
  ),
);
