/** The agent's words, a script's lines, advice and a write's change, as the console shows them. */
import { describe, expect, test } from 'vitest';
import { describeReplicas } from '../support/modes.js';
import { accessibilityProblems, hasBrowser, phone, sees, useBrowser } from './browser.js';

const justification = '<b>Approved</b> by security';

describe.skipIf(!hasBrowser)('in a browser', () => {
  const visit = useBrowser();

  describeReplicas('the details of a request', (running) => {
    test("an approver sees a write's change and the agent's words, which follow it to the playground", async () => {
      const { admin, agent, publish } = await running.server.tenant();
      await publish('defaults: { file_write: ask }');
      const action = {
        kind: 'file',
        operation: 'write',
        path: '/srv/a.html',
        replaces: 'old\n',
        content: '<i>new</i>\n',
      };
      const { id } = await agent.decide(action, { justification, context: { branch: 'fix-42' } });

      const page = await visit(admin, `/decisions/${id}`, phone);
      const seesWords = () => sees(page.getByRole('figure', { name: /unverified/ }), justification);
      await seesWords();
      await page.getByRole('link', { name: 'See the change in its approval' }).click();
      await sees(page.getByRole('group', { name: 'The change, with secrets masked' }), '-old+<i>new</i>');
      await seesWords();
      await sees(page.getByRole('group', { name: 'Context' }), 'fix-42');
      expect(await accessibilityProblems(page)).toEqual([]);

      await page.goBack();
      await page.getByRole('link', { name: 'Try in the playground' }).click();
      expect(await page.getByRole('textbox', { name: 'Justification' }).inputValue()).toBe(justification);
      await seesWords();
    });

    test("a decision shows its advice, a script's line and the agent's own work", async () => {
      const { auditor, agent } = await running.server.tenant();
      const { id } = await agent.decide('git push -f');
      const story = await auditor.ok('GET', `/v1/decisions/${id}`);
      const findings = [
        { ...story.findings[0], file: '/srv/deploy.sh', line: 12 },
        { ...story.findings[0], cleared: { by: 'own_work' } },
      ];
      const page = await visit(auditor, '/decisions');
      await page.route(`**/v1/decisions/${id}`, (route) =>
        route.fulfill({ json: { ...story, findings, advice: 'Use a lease.' } }),
      );
      await page.getByRole('link', { name: 'git push -f' }).click();
      for (const text of ['Advice: Use a lease.', 'In /srv/deploy.sh:12', "The agent's own work"])
        await sees(page, text);
    });
  });
});
