/** From what a monitored rule would have stopped to its decisions, and to enforcing it. */
import { describe, expect, test } from 'vitest';
import { describeReplicas } from '../support/modes.js';
import { accessibilityProblems, button, confirm, hasBrowser, phone, reads, sees, useBrowser } from './browser.js';

const source = `rules:
  - { id: no-make, match: { command: 'make *' }, verdict: deny, mode: monitor }
  - { id: quiet, match: { host: a.test }, verdict: ask, mode: monitor }`;

describe.skipIf(!hasBrowser)('in a browser', () => {
  const visit = useBrowser();

  describeReplicas('monitoring', (running) => {
    test('an auditor sees what a rule would have stopped, and an admin enforces it', async () => {
      const tenant = await running.server.tenant();
      const audited = await visit(tenant.auditor, '/monitoring', phone);
      await sees(audited, 'Nothing is monitored');
      await tenant.publish(source);
      for (const command of ['make "<b>a</b>"', 'make b', 'ls'])
        await tenant.agent.decide(command, { context: { branch: 'fix-42' } });
      await audited.reload();
      await sees(audited, 'It would have denied 2 actions, for 1 agent.');
      await sees(audited, 'It would have stopped nothing.');
      await sees(audited, 'make "<b>a</b>"');
      expect(await button(audited, 'Enforce rule.no-make').count()).toBe(0);
      expect(await accessibilityProblems(audited)).toEqual([]);

      const page = await visit(tenant.admin, '/monitoring');
      await page.getByRole('link', { name: 'Show all' }).click();
      await reads(page.getByRole('table').locator('code'), ['make b', 'make "<b>a</b>"']);
      await sees(page.getByRole('table'), /would deny/i);
      await page.getByRole('link', { name: 'make b' }).click();
      await sees(page, 'fix-42');

      await page.getByRole('navigation').getByRole('link', { name: 'Monitoring' }).first().click();
      await confirm(page, 'Enforce rule.no-make', 'Enforce');
      await sees(page, 'No longer monitored');
      expect((await tenant.agent.decide('make c')).verdict).toBe('deny');
    });

    test('a tenant on ruleset 1 sees what switching would change, and an admin switches', async () => {
      const tenant = await running.server.tenant();
      await tenant.publish('ruleset: 1');
      await tenant.agent.decide('vercel --prod');
      const page = await visit(tenant.admin, '/monitoring', phone);
      await sees(page.getByRole('region', { name: 'Ruleset 1 is in force' }), /1 rule marked.*Would no longer ask/);
      await sees(page.getByRole('region', { name: 'publish.deploy' }), 'Ruleset 2');
      expect(await accessibilityProblems(page)).toEqual([]);
      await confirm(page, 'Switch to ruleset 2', 'Switch');
      await sees(page, 'Ruleset 2 is in force.');
      expect((await tenant.agent.decide('vercel --prod')).verdict).toBe('ask');
    });

    test('a decision that another rule made names the monitored rule too', async () => {
      const tenant = await running.server.tenant();
      await tenant.publish(
        'rules: [{ id: no-force, match: { finding: git.force-push }, verdict: deny, mode: monitor }]',
      );
      await tenant.agent.decide('git push -f origin main');
      const page = await visit(tenant.auditor, '/decisions', phone);
      await sees(page.getByRole('table'), /git\.force-push.*Waiting.*would deny.*rule\.no-force/);
      expect(await accessibilityProblems(page)).toEqual([]);
    });

    test('under a monitored policy, enforcing one rule is not said to stop anything', async () => {
      const tenant = await running.server.tenant();
      await tenant.publish(`enforcement: monitor\ndefaults: { url: deny }\n${source}`);
      await tenant.agent.decide({ kind: 'url', url: 'https://b.test/' });
      const page = await visit(tenant.admin, '/monitoring');
      await sees(page, 'Under defaults.url, reaching a host.');
      await button(page, 'Enforce rule.no-make').click();
      await sees(page.getByRole('dialog'), 'It will still stop nothing where the whole policy is monitored.');
    });
  });
});
