/** Signing in, and answering approvals. */
import type { Page } from 'playwright-core';
import { beforeEach, describe, expect, test } from 'vitest';
import { describeReplicas } from '../support/modes.js';
import { eventually } from '../support/programs.js';
import type { Tenant } from '../support/tenant.js';
import { button, desktop, accessibilityProblems, hasBrowser, phone, reads, sees, useBrowser } from './browser.js';

const sectionsOf = {
  admin: [
    'Inbox',
    'Overview',
    'Decisions',
    'Sessions',
    'Discrepancies',
    'Playground',
    'Policy',
    'Monitoring',
    'Suggestions',
    'Exports',
    'Agents',
    'Access',
  ],
  approver: ['Inbox', 'Playground', 'Access'],
  auditor: [
    'Overview',
    'Decisions',
    'Sessions',
    'Discrepancies',
    'Playground',
    'Policy',
    'Monitoring',
    'Exports',
    'Agents',
    'Access',
  ],
};

const panel = (page: Page) => page.getByRole('article', { name: 'Approval' });

/** Presses a key once the approval of `command` is open and takes answers. */
async function press(page: Page, command: string, key: string) {
  await reads(panel(page).locator('pre'), [command]);
  await eventually(() => button(page, 'Deny').isEnabled());
  await page.keyboard.press(key);
}

describe.skipIf(!hasBrowser)('in a browser', () =>
  describeReplicas('the console', (running) => {
    const visit = useBrowser();
    let tenant: Tenant;
    beforeEach(async () => {
      tenant = await running.server.tenant();
    });
    const outcomeOf = ({ approval }: { approval: { id: string } }) =>
      tenant.admin.ok('GET', `/v1/approvals/${approval.id}?wait=30`);

    describe('signing in', () => {
      test('a key becomes a cookie that no script can read, and the link that was followed still opens', async () => {
        const { approval } = await tenant.agent.decide('rm -rf ./old');
        const page = await visit(running.server, `/inbox/${approval.id}`);
        const signIn = async (key: string) => {
          await page.getByLabel('Key').fill(key);
          await button(page, 'Sign in').click();
        };
        await signIn('not a key');
        await sees(page, 'That is not a key');
        await signIn(tenant.agent.key!);
        await sees(page, 'This key cannot sign in');
        expect(await accessibilityProblems(page)).toEqual([]);
        await signIn(` ${tenant.approver.key} `);
        await reads(panel(page).locator('pre'), ['rm -rf ./old']);

        expect(await page.context().cookies()).toMatchObject([{ httpOnly: true, sameSite: 'Strict' }]);
        expect(
          await page.evaluate(() => JSON.stringify([document.cookie, localStorage, sessionStorage])),
        ).not.toContain('gth_');
        const forged = await page.request.post(`/v1/approvals/${approval.id}/answer`, { data: { choice: 'once' } });
        expect(forged.status()).toBe(403);

        await button(page, 'Sign out').click();
        await sees(page, 'Sign in to Gatehouse');
        expect(await page.context().cookies()).toEqual([]);
      });

      test('revoking the key ends the sign-in', async () => {
        const page = await visit(tenant.approver, '/');
        await sees(page, 'Nothing is waiting');
        await tenant.admin.ok('DELETE', `/v1/keys/${tenant.approver.id}`);
        await sees(page, 'Your sign-in has ended');
      });

      test('a sign-in in another tab drops what was loaded for the first tenant', async () => {
        const other = await running.server.tenant();
        await tenant.publish('# of the first tenant\n');
        await other.publish('# of the second tenant\n');
        const page = await visit(tenant.admin, '/policy');
        await sees(page, 'of the first tenant');
        await page.request.post('/v1/sign-in', { headers: { authorization: `Bearer ${other.admin.key}` } });
        await sees(page, 'of the second tenant');
      });

      test.each([
        ['admin', 'default'],
        ['approver', null],
        ['auditor', null],
        ['auditor', 'default'],
      ] as const)('an %s (fleet: %s) is offered only what the API lets them do', async (role, fleet) => {
        await tenant.agent.decide('ls');
        const page = await visit(await tenant.key({ role, fleet }), '/policy');
        const refused: string[] = [];
        page.on('response', (response) => response.status() >= 400 && refused.push(response.url()));
        await sees(page, role === 'approver' ? 'This page needs the role author or auditor' : 'This layer is empty');
        const links = page.getByRole('navigation', { name: 'Sections' }).getByRole('link');
        await reads(links, sectionsOf[role]);
        for (const name of sectionsOf[role]) {
          await links.getByText(name).click();
          await page.getByRole('heading', { name, level: 1 }).waitFor();
          await page.waitForFunction(() => !document.querySelector('.loading'));
        }
        expect(refused).toEqual([]);
      });

      test('pages carry a strict policy, and an unknown API path is still a problem document', async () => {
        const [page, again] = [
          await tenant.admin.request('GET', '/decisions/any'),
          await tenant.admin.request('GET', '/'),
        ];
        const policy = page.headers.get('content-security-policy');
        expect(policy).toMatch(/default-src 'none'; script-src 'self';.*frame-ancestors 'none'/);
        expect(policy).not.toMatch(/unsafe|data:|\*/);
        expect(policy).not.toBe(again.headers.get('content-security-policy'));
        expect(page.headers.get('x-content-type-options')).toBe('nosniff');
        for (const path of ['/v1/nothing', '/assets/nothing.js', '/assets/', '/assets/..%2f..%2fbuilt']) {
          const { status, headers } = await tenant.admin.request('GET', path);
          expect([path, Math.floor(status / 100), headers.get('content-type')]).toEqual([
            path,
            4,
            expect.stringContaining('problem+json'),
          ]);
        }
      });
    });

    describe('the inbox', () => {
      test('an approval arrives by itself, highlighted, and the agent gets the answer', async () => {
        const page = await visit(tenant.approver, '/');
        await sees(page, 'Nothing is waiting');
        const decision = await tenant.agent.decide('npm test && rm -rf ./old');
        await reads(panel(page).locator('mark'), ['rm -rf ./old']);
        expect(await page.title()).toBe('(1) Inbox · Gatehouse');
        expect(await panel(page).getByRole('timer').textContent()).toMatch(/^[45]:\d\d left$/);

        await page.clock.setFixedTime(Date.now());
        await page.getByLabel('Comment').pressSequentially('ok, do so');
        await button(page, 'Allow once').click();
        expect(await outcomeOf(decision)).toMatchObject({
          choice: 'once',
          comment: 'ok, do so',
          answered_by: { id: 'approver', via: 'console' },
        });
        await sees(page, 'Nothing is waiting');
      });

      test('all four choices work by keyboard, and a grant covers what was said', async () => {
        const ask = (command: string, session = 's-1') =>
          tenant.agent.decide({ kind: 'command', command, cwd: '/ws' }, { session });
        const decisions = [await ask('rm -r a'), await ask('rm -r b'), await ask('rm -r c'), await ask('rm -r d')];
        const page = await visit(tenant.approver, '/');
        // The next approval opens only after a prompt answer, and a busy machine may give none.
        await page.clock.setFixedTime(Date.now());
        const dialog = page.getByRole('dialog');
        await press(page, 'rm -r a', 'j');
        await press(page, 'rm -r b', 'k');
        await press(page, 'rm -r a', 'o');
        await press(page, 'rm -r b', 's');
        await sees(dialog, 'Only rm -r b in /ws');
        await sees(dialog, 'agent alone, in its session s-1');
        await page.keyboard.press('Enter');
        await press(page, 'rm -r c', 'a');
        await sees(dialog, 'Every agent in the fleet default');
        await page.keyboard.press('Enter');
        await press(page, 'rm -r d', 'd');

        expect((await Promise.all(decisions.map(outcomeOf))).map(({ choice }) => choice)).toEqual([
          'once',
          'session',
          'always',
          'deny',
        ]);
        const again = [
          await ask('rm -r b'),
          await ask('rm -r b', 's-2'),
          await ask('rm -r c', 's-2'),
          await ask('rm -r a'),
        ];
        expect(again.map(({ verdict }) => verdict)).toEqual(['allow', 'ask', 'allow', 'ask']);
      });

      test('widening a grant to its rule is spelled out, and can be limited in time', async () => {
        const decision = await tenant.agent.decide('rm -r a');
        const page = await visit(tenant.approver, '/');
        await button(page, 'Always').click();
        expect(await button(page, 'This session').isEnabled()).toBe(false);
        await page.getByLabel('The whole rule').check();
        await page.getByLabel('Time limit').selectOption('1 hour');
        await sees(page, 'Anything flagged by delete.recursive');
        await sees(page, 'This rule is destructive');
        await button(page, 'Allow always').click();
        await outcomeOf(decision);
        expect((await tenant.admin.ok('GET', '/v1/grants')).items).toMatchObject([
          { scope: 'rule', expires_at: expect.any(String) },
        ]);
      });

      test('when somebody else answers first, the next approval does not slide under the key', async () => {
        const [first, second] = [await tenant.agent.decide('rm -r a'), await tenant.agent.decide('rm -r b')];
        const page = await visit(tenant.approver, '/');
        await reads(panel(page).locator('pre'), ['rm -r a']);
        await tenant.admin.answer(first, 'deny');
        await sees(page, 'admin denied it');
        await page.keyboard.press('o');
        await page.keyboard.press('j');
        await reads(panel(page).locator('pre'), ['rm -r b']);
        expect((await tenant.admin.ok('GET', `/v1/approvals/${second.approval.id}`)).status).toBe('pending');
      });

      test('a refused answer says why, and the approval stays', async () => {
        await tenant.publish('approvals: { allow_self_approval: false }');
        await tenant.agent.decide('rm -r a', { requested_by: 'approver' });
        const page = await visit(tenant.approver, '/');
        await button(page, 'Allow once').click();
        await sees(page, 'Somebody else must answer');
        await eventually(() => button(page, 'Deny').isEnabled());
      });

      test("an agent's text stays text, and nothing in it is invisible or out of sight", async () => {
        const markup = '<img src=x onerror=alert(1)>';
        await tenant.agent.decide(`echo '${markup}'${'\n'.repeat(80)}rm -rf ./a\u202eb\u200b`, {
          agent: `${markup}\u202e`,
          session: 'x'.repeat(256),
        });
        const page = await visit(tenant.approver, '/inbox', phone);
        await page.getByRole('navigation', { name: 'Approvals' }).getByRole('link').tap();
        await reads(panel(page).locator('mark'), ['rm -rf ./a<U+202E>b<U+200B>']);
        await sees(page, '2 invisible characters');
        await sees(page, `${markup}<U+202E>`);
        expect(await page.locator('main img').count()).toBe(0);
        expect(await page.locator('body').textContent()).not.toMatch(/[\u202e\u200b]/);
        const [mark, box] = [
          await panel(page).locator('mark').boundingBox(),
          await panel(page).locator('pre').boundingBox(),
        ];
        expect(mark!.y).toBeLessThan(box!.y + box!.height);
        expect(await accessibilityProblems(page)).toEqual([]);
      });

      test('padding hides neither a second finding nor the command', async () => {
        const command = `rm -r ${'x'.repeat(400)}${'\n'.repeat(200)}terraform destroy`;
        const { approval } = await tenant.agent.decide({ kind: 'command', command, cwd: `/${'d'.repeat(4000)}\u200b` });
        const page = await visit(tenant.approver, `/inbox/${approval.id}`, phone);
        await sees(page, /\d highlighted parts? did not fit/);
        await sees(page, '1 invisible character');
        const [heading, text] = [
          await panel(page).getByRole('heading', { level: 2 }).boundingBox(),
          await panel(page).locator('pre').boundingBox(),
        ];
        expect(heading!.x + heading!.width).toBeLessThan(phone.viewport.width);
        expect(text!.y).toBeLessThan(phone.viewport.height / 2);
      });

      test('the queue keeps the open approval in sight', async () => {
        let last;
        for (let made = 0; made < 12; made++) last = await tenant.agent.decide(`rm -r ${made}`);
        const page = await visit(tenant.approver, `/inbox/${last.approval.id}`);
        const open = page.getByRole('navigation', { name: 'Approvals' }).locator('[aria-current]');
        await expect.poll(async () => (await open.boundingBox())!.y).toBeLessThan(desktop.viewport.height - 50);
        expect(await page.getByText('did not fit').count()).toBe(0);
      });

      test('on a phone, the answers are under the thumb', async () => {
        const decision = await tenant.agent.decide('git reset --hard');
        const page = await visit(tenant.approver, `/inbox/${decision.approval.id}`, phone);
        const { y, height } = (await button(page, 'Deny').boundingBox())!;
        expect(height).toBeGreaterThanOrEqual(44);
        expect(y + height).toBeLessThanOrEqual(phone.viewport.height);
        await button(page, 'Deny').tap();
        expect((await outcomeOf(decision)).status).toBe('denied');
      });

      test('without the network it says that it is out of date, and an answer fails instead of waiting', async () => {
        const { approval } = await tenant.agent.decide('rm -r a');
        const page = await visit(tenant.approver, '/');
        await reads(panel(page).locator('pre'), ['rm -r a']);
        await page.context().setOffline(true);
        await sees(page, 'This may be out of date');
        await button(page, 'Allow once').click();
        await sees(page.getByRole('alert'), 'Cannot reach Gatehouse');
        await page.context().setOffline(false);
        await page.getByText('This may be out of date').waitFor({ state: 'detached' });
        expect((await tenant.admin.ok('GET', `/v1/approvals/${approval.id}`)).status).toBe('pending');
      });
    });
  }),
);
