/** Writing and trying rules: the playground, the editor, In force, a draft's review and the inbox. */
import type { Page } from 'playwright-core';
import { beforeEach, describe, expect, test } from 'vitest';
import { describeReplicas } from '../support/modes.js';
import type { Tenant } from '../support/tenant.js';
import { accessibilityProblems, button, hasBrowser, phone, reads, sees, useBrowser } from './browser.js';

const policy = `defaults: { url: deny }
rules:
  - { id: egress, match: { host: [github.com, '*.example.com'] }, verdict: allow }
  - id: prod-cluster
    match: { command: ['kubectl *', 'helm *'] }
    when: context.kube_context.startsWith("prod") && !read_only
    verdict: ask
    message: Changes to production need <b>someone</b> from SRE.
  - { id: big-refund, match: { tool: billing/create_refund }, when: arguments.amount > 100, verdict: deny, mode: monitor }
  - { id: interns, match: { finding: 'git.*' }, when: 'agent.labels.tier == "intern" && agent.owner == "ann"', verdict: deny }
  - { id: old-freeze, match: { command: 'make release' }, verdict: deny, from: 2020-12-20, until: 2021-01-04 }
`;

const result = (page: Page) => page.getByRole('region', { name: 'Verdict' });
const verdict = (page: Page) => result(page).getByRole('heading', { level: 2 });
const field = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });

/** `fill` can write before the editor has seen the selection, and Chromium's inline style then breaches the page's policy. */
async function pastePolicy(page: Page, text: string) {
  await field(page, 'Policy').press('ControlOrMeta+a');
  await field(page, 'Policy').evaluate((editor, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', pasted);
    editor.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

async function expectAccessible(page: Page) {
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    expect(await accessibilityProblems(page)).toEqual([]);
  }
}

describe.skipIf(!hasBrowser)('in a browser', () =>
  describeReplicas('rules', (running) => {
    const visit = useBrowser();
    let tenant: Tenant;
    beforeEach(async () => {
      tenant = await running.server.tenant();
      await tenant.publish(policy);
    });

    test('the playground keeps its what-ifs in the address, and leads to the line of the rule', async () => {
      const page = await visit(tenant.admin, '/playground');
      const command = 'kubectl apply -f web.yaml && curl https://api.example.com/';
      await field(page, 'Command').fill(command);
      await reads(verdict(page), ['Allow']);
      expect(await field(page, 'Cluster').isVisible()).toBe(false);
      await page.getByText('Who, where and when').click();
      await field(page, 'Cluster').fill('prod-eu');
      await reads(verdict(page), ['Ask']);
      expect(new URL(page.url()).search).toBe('?kube_context=prod-eu');

      await page.reload();
      await field(page, 'Command').fill(command);
      await sees(result(page), 'need <b>someone</b> from SRE.');
      await sees(result(page), 'Cleared by rule.egress · organisation, line 3');
      await sees(result(page).getByRole('link'), 'organisation, line 1');
      await expectAccessible(page);
      await result(page).getByRole('link', { name: 'organisation, line 4' }).first().click();
      await reads(page.getByRole('dialog').locator('[aria-current]'), ['  - id: prod-cluster']);
    });

    test('the playground supposes an owner, labels and a time, and says what it cannot read', async () => {
      const page = await visit(tenant.approver, '/playground?owner=ann');
      await field(page, 'Command').fill('git reset --hard');
      await field(page, 'Labels').fill('intern');
      await sees(result(page), 'Write a label as NAME=VALUE');
      await field(page, 'Labels').fill('team=web\ntier = intern');
      await reads(verdict(page), ['Deny']);
      await field(page, 'Command').fill('make release');
      await reads(verdict(page), ['Allow']);
      await page.getByLabel('Time').fill('2020-12-25T10:00');
      await sees(result(page), 'rule.old-freeze');
      await page.reload();
      expect(await page.getByLabel('Time').inputValue()).toBe('2020-12-25T10:00');
    });

    test('a past tool call comes with its arguments and context, and shows what would have stopped it', async () => {
      const call = { kind: 'tool', server: 'billing', name: 'create_refund', arguments: { amount: 250 } };
      const { id } = await tenant.agent.decide(call, { context: { branch: 'main', unsaved: ['a.ts', 'notes/'] } });
      const page = await visit(tenant.admin, `/decisions/${id}`);
      await sees(page, 'Only monitored');
      await page.getByRole('link', { name: 'Try in the playground' }).click();
      await sees(result(page), 'If enforced, it would deny by rule.big-refund · organisation, line 9');
      await reads(page.getByRole('group', { name: 'Context' }).locator('dd'), ['main', 'a.ts, notes/']);
      await expectAccessible(page);
      await field(page, 'Arguments').fill('{"amount": ');
      await sees(result(page), 'Write the arguments as JSON');
      await field(page, 'Arguments').fill('{"amount": 5}');
      await sees(result(page), 'This is a guess from the name');
    });

    test("the inbox shows a rule's message and an approval's context", async () => {
      const context = { kube_context: 'prod-eu', branch: 'fix\u202e' };
      const { approval } = await tenant.agent.decide('helm upgrade web .', { context });
      const page = await visit(tenant.approver, '/playground', phone);
      await page.goto(`/inbox/${approval.id}`);
      await sees(page.getByRole('heading'), 'Changes to production need');
      await reads(page.getByRole('group', { name: 'Context' }).locator('dd'), ['prod-eu', 'fix<U+202E>']);
      await expectAccessible(page);
    });

    test('the editor completes a rule, and goes to the column of a fault in its condition', async () => {
      const page = await visit(tenant.admin, '/policy');
      const editor = field(page, 'Policy');
      const complete = async (typed: string, option: string) => {
        await page.keyboard.type(typed);
        await page.getByRole('option', { name: option }).first().click();
      };
      await pastePolicy(page, 'rules:\n  - { id: a, verdict: ask, ');
      await complete('mat', 'match');
      await complete('{ finding: git.force-p', 'git.force-push');
      await complete(' }, when: context.bra', 'context.branch');
      await complete('.sta', 'startsWith');
      await page.keyboard.type('"a") && reed_only }');
      const line =
        '  - { id: a, verdict: ask, match: { finding: git.force-push }, when: context.branch.startsWith("a") && reed_only }';
      await reads(page.locator('.cm-line'), ['rules:', line]);
      await page.getByRole('button', { name: `policy.yaml:2:${line.indexOf('reed_only') + 1}` }).click();
      await expect
        .poll(async () => (await page.locator('.cm-lintRange-error').allTextContents()).join(''))
        .toBe('reed_only }');
      await expect.poll(() => editor.evaluate((element) => element === document.activeElement)).toBe(true);
      await page.keyboard.type('!');
      await sees(editor, '&& !reed_only');
    });

    test('In force spells out each rule, the defaults, and that a policy is only monitored', async () => {
      await tenant.publish(`${policy}enforcement: monitor\n`);
      const page = await visit(tenant.admin, '/policy/effective');
      const row = (name: string) => page.getByRole('row', { name });
      await reads(row('prod-cluster').locator('dd'), [
        'kubectl * or helm *',
        'context.kube_context.startsWith("prod") && !read_only',
        'Changes to production need <b>someone</b> from SRE.',
      ]);
      await sees(row('prod-cluster'), 'organisation, line 4');
      await sees(row('big-refund'), 'Monitored');
      await sees(row('old-freeze'), 'Ended');
      await sees(row('defaults.url'), 'Deny');
      await sees(row('ruleset'), '2');
      await sees(page, 'This policy is only monitored');
      await expectAccessible(page);
      await page.getByLabel('Filter the rules').fill('rule.egress');
      await reads(page.locator('.rule-details strong'), ['egress']);
    });

    test('a review marks what changed in a rule, and its backtest names the rule', async () => {
      await tenant.agent.decide('helm upgrade web .', { context: { kube_context: 'prod-eu' } });
      const page = await visit(tenant.admin, '/policy');
      await pastePolicy(
        page,
        policy
          .replace('verdict: ask', 'verdict: deny')
          .replace(', mode: monitor', '')
          .replace(/.*old-freeze.*\n/, ''),
      );
      await button(page, 'Review and publish').click();
      const change = page.getByRole('listitem').filter({ hasText: 'rule prod-cluster changed' });
      await reads(change.locator('del, ins'), ['ask', 'deny']);
      await sees(page, 'rule old-freeze removed');
      await sees(page, 'due to the rule “prod-cluster” (organisation)');
      await expectAccessible(page);
    });
  }),
);
