/** Single sign-on against a real provider, two-person approvals, and the pages for people, workloads and agents. */
import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { startGatehouse } from '../support/cli.js';
import { loopback } from '../support/mocks/mock-server.js';
import { useWorkloadIssuer } from '../support/mocks/workload-issuer.js';
import { eventually } from '../support/programs.js';
import { useProvider } from '../support/provider.js';
import { useService } from '../support/service.js';
import { withSignIn } from '../support/single-sign-on.js';
import { Api } from '../support/tenant.js';
import { accessibilityProblems, button, confirm, hasBrowser, phone, sees, useBrowser } from './browser.js';

describe.skipIf(!hasBrowser)('identity in the console', () => {
  const [provider, issuer] = [useProvider(), useWorkloadIssuer()];
  const service = useService({ env: loopback });
  const visit = useBrowser(() => provider.url);

  async function logIn(page: Page, account: string) {
    await page.getByLabel('Account').fill(account);
    await button(page, 'Log in').click();
  }
  const fill = async (page: Page, values: Record<string, string>) => {
    for (const [label, value] of Object.entries(values))
      await page.getByRole('dialog').getByLabel(label, { exact: true }).fill(value);
  };

  test('an admin sets up the provider, and a person signs in where they were going, changes fleet and is shut out', async () => {
    const { admin } = await service.tenant();
    await admin.ok('POST', '/v1/fleets', { name: 'web' });
    const settings = await visit(admin, '/access/identity');
    const client = provider.client((await settings.locator('.snippet code').first().textContent())!, []);
    await button(settings, 'Set up').click();
    await fill(settings, {
      Issuer: provider.url,
      'Client id': client.client_id,
      'Client secret': client.client_secret,
      Roles: 'Site Reliability = Approver\nleads = admin of nowhere',
    });
    await button(settings, 'Save').click();
    await sees(settings, 'there is no fleet "nowhere"');
    await fill(settings, { Roles: 'Site Reliability = Approver\nleads = admin of web' });
    await button(settings, 'Save').click();
    await button(settings, 'Test').click();
    await sees(settings, 'It can.');
    expect(await accessibilityProblems(settings)).toEqual([]);

    provider.accounts.set('ann', {
      email: 'ann@example.com',
      email_verified: true,
      groups: ['Site Reliability', 'leads'],
    });
    const page = await visit({ url: service.url }, '/access/grants');
    await button(page, 'Continue with single sign-on').click();
    await logIn(page, 'ann');
    await sees(page, 'No grant stands');
    await page.getByLabel('Acting on').first().selectOption('web');
    await sees(page, 'Admin, approver · web');

    await settings.goto('/access/people');
    await sees(settings, 'Approver, admin of web');
    expect(await accessibilityProblems(settings)).toEqual([]);
    await confirm(settings, 'End access for ann@example.com', 'End access');
    await sees(page, 'Your sign-in has ended');
  });

  test('on a shared server a person names the organisation, and is told why they are refused', async () => {
    const { id, account } = await withSignIn(await service.tenant(), provider);
    account('guest', ['golf']);
    const page = await visit({ url: service.url }, '/', phone);
    await button(page, 'Use single sign-on').click();
    await page.getByLabel("Your organisation's id").fill(id);
    await button(page, 'Continue with single sign-on').click();
    await logIn(page, 'guest');
    await sees(page, 'None of your groups gives you a role here');
    expect(await accessibilityProblems(page)).toEqual([]);

    await button(page, 'Continue with single sign-on').click();
    await page.getByLabel('Account').waitFor();
  });

  test("a developer confirms a terminal's code, and manages their own agents", async () => {
    const { id, account } = await withSignIn(await service.tenant(), provider);
    account('dev', ['engineering']);
    const login = startGatehouse(['login', service.url, '--tenant', id]);
    const [, path, code] = await eventually(() => /(\/v1\S+)\s+and type the code (\S+)/.exec(login.stderr));
    const page = await visit({ url: service.url }, path, phone);
    await logIn(page, 'dev');
    await page.getByLabel('Code').fill(code);
    expect(await accessibilityProblems(page)).toEqual([]);
    await button(page, 'Confirm').click();
    await sees(page, 'Go back to the terminal');
    expect(await login.exited).toBe(0);

    await page.goto('/');
    await button(page, 'Get a key').click();
    await fill(page, { Machine: 'desktop' });
    await button(page, 'Get the key').click();
    const agent = new Api(
      service.url,
      (await page.getByRole('dialog').locator('.snippet code').first().textContent())!,
    );
    await button(page, 'Done').click();
    await agent.decide('ls');
    expect(await accessibilityProblems(page)).toEqual([]);
    await confirm(page, 'Revoke the key of dev@example.com/desktop', 'Revoke');
    await sees(page, 'The key is revoked.');
    await expect(agent.decide('ls')).rejects.toThrow('revoked');
  });

  test('an admin trusts a workload and separates duties, and an auditor sees it in the inventory', async () => {
    const { id, admin, auditor } = await service.tenant();
    const page = await visit(admin, '/access/identity');
    await button(page, 'Add a workload').click();
    await fill(page, { Name: 'ci', Issuer: issuer.url, Claims: 'ref=refs/heads/main' });
    await button(page, 'Save').click();
    await sees(page, "would match anybody's workload");
    await fill(page, { Claims: 'repository_owner_id = 42\nref=refs/heads/main\nref=refs/tags/*' });
    await button(page, 'Save').click();
    await sees(page, 'repository_owner_id=42');
    await confirm(page, 'Turn on separation of duties', 'Turn on');
    await button(page, 'Turn off separation of duties').waitFor();

    const subject_token = await issuer.token({ aud: `gatehouse:${id}` });
    const job = new Api(
      service.url,
      (await new Api(service.url).ok('POST', `/v1/tenants/${id}/tokens`, { subject_token })).key,
    );
    await job.decide('ls');
    const inventory = await visit(auditor, '/agents');
    await sees(inventory, 'Workload, 1 live key');
    expect(await accessibilityProblems(inventory)).toEqual([]);
    await inventory.goto('/access');
    await sees(inventory, 'by operator');
    expect(await inventory.getByRole('button', { name: /Revoke|Issue/ }).count()).toBe(0);

    await confirm(page, 'Remove ci', 'Remove');
    await sees(page, 'No workload is trusted');
    await expect(job.decide('ls')).rejects.toThrow('revoked');
  });

  test('two people of the group approve in the inbox, within the limits of the rule', async () => {
    const { agent, approver, admin, key, publish } = await service.tenant();
    await publish(
      'rules: [{ id: prod, match: { command: "helm *" }, verdict: ask, approval: { by: sre, count: 2, choices: [once, always], max_grant: 2h } }]',
    );
    const asked = await agent.decide('helm list', { session: 's' });
    const open = async (name: string) => visit(await key({ role: 'approver', name, groups: ['sre'] }), '/inbox');
    const always = async (page: Page) => {
      await button(page, 'Always').click();
      expect(await page.getByLabel('Time limit').locator('option').allTextContents()).toEqual([
        "2 h, the policy's limit",
        '1 hour',
      ]);
      await button(page, 'Allow always').click();
    };

    const outsider = await visit(approver, '/inbox');
    await sees(outsider, 'You are in none of the groups');
    expect(await button(outsider, 'Deny').isDisabled()).toBe(true);

    const ann = await open('ann');
    await always(ann);
    await sees(ann, 'It needs 1 more person from sre.');
    await sees(ann, 'You can still deny it.');
    expect([await button(ann, 'Allow once').isDisabled(), await accessibilityProblems(ann)]).toEqual([true, []]);

    const bob = await open('bob');
    await sees(bob, '1 of 2 approvals');
    await always(bob);
    await sees(await visit(admin, `/decisions/${asked.id}`), 'ann and bob');
  });
});
