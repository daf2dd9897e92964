/** Suggestions that change under a dialog, and channels that fail. */
import { describe, expect, test } from 'vitest';
import { useMockServer } from '../support/mocks/mock-server.js';
import { describeReplicas } from '../support/modes.js';
import { answerEach, mined } from '../support/suggestions.js';
import {
  button,
  failureList,
  accessibilityProblems,
  hasBrowser,
  holdAnswer,
  phone,
  sees,
  useBrowser,
} from './browser.js';

const web = 'systemctl restart web';
let status = 200;
const endpoint = useMockServer(() => ({ status }));

describe.skipIf(!hasBrowser)('in a browser', () =>
  describeReplicas('suggestions and channels', (running) => {
    const visit = useBrowser();

    async function applying() {
      const tenant = await running.server.tenant();
      await answerEach(tenant, [web, web]);
      await mined(tenant.admin);
      const page = await visit(tenant.admin, '/suggestions');
      await button(page, 'Apply').click();
      return { tenant, page, dialog: page.getByRole('dialog') };
    }

    test('a refused Apply keeps its reason on the screen after its card has gone', async () => {
      const { tenant, page, dialog } = await applying();
      await answerEach(tenant, [web], 'deny');
      await button(dialog, 'Publish').click();
      await sees(page, 'Press Look again');
      await sees(dialog, 'no longer holds');
      expect(await accessibilityProblems(page)).toEqual([]);
      await button(dialog, 'Cancel').click();
      expect(await failureList(page).count()).toBe(0);
    });

    test('an Apply whose answer was lost succeeds when it is sent again, with one revision', async () => {
      const { tenant, page, dialog } = await applying();
      const held = await holdAnswer(page, 'POST', '**/v1/suggestions/apply');
      await button(dialog, 'Publish').click();
      await (await held()).lose();
      await sees(page, 'Nothing to suggest');
      await sees(dialog, 'Cannot reach Gatehouse');
      await button(dialog, 'Publish').click();
      await sees(page, 'since revision 1');
      expect(await tenant.admin.events('policy.published')).toHaveLength(1);
    });

    test('a channel shows its failure, is tested, and is enabled again', async () => {
      const { admin, agent } = await running.server.tenant();
      await admin.ok('POST', '/v1/channels', { kind: 'webhook', name: 'siem', url: endpoint.url });
      const page = await visit(admin, '/access/channels');
      const table = page.getByRole('table', { name: 'Channels' });
      await sees(table, 'Untested');
      await button(page, 'Test siem').click();
      await sees(table, 'Active');

      status = 500;
      await agent.decide('rm -r x');
      await sees(table, 'The endpoint answered 500.');
      await sees(table, 'Failing');
      status = 410;
      await button(page, 'Test siem').click();
      await sees(failureList(page), 'Testing siem failed. The endpoint answered 410.');
      await sees(table, 'Disabled');
      expect(await accessibilityProblems(page)).toEqual([]);
      const small = await visit(admin, '/access/channels', phone);
      expect(await accessibilityProblems(small)).toEqual([]);

      status = 200;
      await button(page, 'Enable siem').click();
      await button(failureList(page), 'Try again').click();
      await sees(table, 'Active');
      await failureList(page).waitFor({ state: 'detached' });
    });
  }),
);
