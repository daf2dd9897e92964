/** From the overview's discrepancies, and from a decision, to the story of a session. */
import { describe, expect, test } from 'vitest';
import { describeReplicas } from '../support/modes.js';
import { accessibilityProblems, button, confirm, hasBrowser, phone, reads, sees, useBrowser } from './browser.js';

const session = 'fix/42 %2F <b>';
const ran = (command) => ({ action: { kind: 'command', command } });

describe.skipIf(!hasBrowser)('in a browser', () => {
  const visit = useBrowser();

  describeReplicas('what ran', (running) => {
    async function setUp() {
      const tenant = await running.server.tenant();
      const { agent, approver } = tenant;
      const ask = (command) => agent.decide(command, { session, context: { repository: 'acme/shop' } });
      await agent.report(await ask('ls'), 'ran', ran('ls /root'));
      const asked = await ask('rm -r old');
      await approver.answer(asked, 'once');
      await agent.report(asked, 'failed', { exit_code: 1 });
      await agent.report({}, 'ran', { ...ran('echo "<i>a</i>"'), call_id: 'c', session });
      await ask('pwd');
      await agent.decide('date');
      return tenant;
    }

    test('an investigator follows a discrepancy to its decision and its session', async () => {
      const page = await visit((await setUp()).auditor, '/overview');
      await sees(page, '1 ran something else, 1 ran without asking');
      await page.getByRole('link', { name: 'See them' }).click();
      const actions = page.getByRole('table').locator('code');
      await reads(actions, ['echo "<i>a</i>"', 'ls /root']);
      expect(await accessibilityProblems(page)).toEqual([]);
      await page.getByRole('link', { name: 'ls /root' }).click();
      await sees(page, 'A dry run of it says allow');

      await page.getByRole('link', { name: session }).click();
      await reads(actions, ['ls', 'ls /root', 'rm -r old', 'echo "<i>a</i>"', 'pwd']);
      await reads(page.locator('td[data-name=Ran]'), [
        'Ran something else',
        'Failed, exit code 1',
        'Ran without asking',
        'Not reported',
      ]);
      await sees(page, 'by approver');
      await sees(page, 'acme/shop');
      expect(await accessibilityProblems(page)).toEqual([]);

      await page.getByRole('link', { name: '2 allowed, 1 asked, 0 denied' }).click();
      await reads(actions, ['pwd', 'rm -r old', 'ls']);
      await page.getByLabel('Approver').fill('approver');
      await page.getByLabel('Outcome').selectOption('failed');
      await reads(actions, ['rm -r old']);
      await page.getByRole('table').getByRole('link', { name: 'Session' }).click();
      await reads(actions, ['ls', 'ls /root', 'rm -r old', 'echo "<i>a</i>"', 'pwd']);
    });

    test('on a phone, an admin finds the session and erases what ran unasked', async () => {
      const page = await visit((await setUp()).admin, '/sessions', phone);
      await sees(page, '2 discrepancies');
      expect(await accessibilityProblems(page)).toEqual([]);
      await page.getByRole('link', { name: session }).click();
      await sees(page, 'Not reported');
      expect(await accessibilityProblems(page)).toEqual([]);
      await button(page, 'echo "<i>a</i>"').click();
      await sees(page, 'The hook before the call did not run');
      await confirm(page, 'Erase this discrepancy', 'Erase');
      await reads(page.getByRole('table').locator('code'), ['ls', 'ls /root', 'rm -r old', 'pwd']);
    });
  });
});
