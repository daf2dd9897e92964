/** The command that the console shows, run by a shell on a machine that has only Node. */
import type { Locator, Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { agentMachine } from '../support/agent-machine.js';
import { loopback } from '../support/mocks/mock-server.js';
import { eventually } from '../support/programs.js';
import { useProvider } from '../support/provider.js';
import { useService } from '../support/service.js';
import { withSignIn } from '../support/single-sign-on.js';
import { accessibilityProblems, button, hasBrowser, phone, useBrowser } from './browser.js';

describe.skipIf(!hasBrowser)('connecting a machine', () => {
  const provider = useProvider();
  const service = useService({ env: loopback });
  const visit = useBrowser(() => provider.url);

  const snippetOn = async (within: Page | Locator, hasText: RegExp) =>
    (await within.locator('.snippet code').filter({ hasText }).textContent())!;
  const [key, command] = [/^\S+$/, /^npm install/];
  const connected = { code: 0, stdout: expect.stringContaining('This machine is connected.') };

  test("the first agent's command asks for the key, and installs the chosen host's hook from the package", async () => {
    const page = await visit((await service.tenant()).admin, '/');
    await button(page, 'Issue an agent key').click();
    await page.getByLabel('Agent', { exact: true }).selectOption('cursor');
    const [issued, shown] = [await snippetOn(page, key), await snippetOn(page, command)];
    expect(shown).not.toContain(issued);

    const machine = agentMachine();
    expect(await machine.run(shown, `${issued}\n`)).toMatchObject(connected);
    expect(machine.profile()).toEqual({ url: service.url, agent_key: issued });
    expect(machine.read('.cursor/hooks.json')).toContain("/prefix/bin/gatehouse' hook cursor");
    await page.getByText('Connect your first agent').waitFor({ state: 'detached' });
  });

  test("a new agent key's command can hold the key", async () => {
    const page = await visit((await service.tenant()).admin, '/access/keys', phone);
    await button(page, 'Issue a key').click();
    await page.getByRole('dialog').getByLabel('Name').fill('laptop');
    await button(page, 'Issue').click();
    await page.getByLabel('Put the key in the command').check();
    expect(await accessibilityProblems(page)).toEqual([]);

    const machine = agentMachine();
    expect(await machine.run(await snippetOn(page, command))).toMatchObject(connected);
    expect(machine.profile().agent_key).toBe(await snippetOn(page, key));
  });

  test("a developer's command signs them in, and gets the machine a key", async () => {
    const { id, person } = await withSignIn(await service.tenant(), provider);
    const developer = await person('dev', ['engineering']);
    const page = await visit({ url: service.url }, `/agents?tenant=${id}`);
    await button(page, 'Continue with single sign-on').click();
    await page.getByLabel('Account').fill('dev');
    await button(page, 'Log in').click();

    const shell = agentMachine().start(await snippetOn(page, command));
    const [, user_code] = await eventually(() => /type the code (\S+)/.exec(shell.stderr));
    await developer.ok('POST', '/v1/me/devices', { user_code });
    expect({ code: await shell.exited, stdout: shell.stdout }).toMatchObject(connected);
    expect((await developer.ok('GET', '/v1/me/agents')).items).toMatchObject([{ owner: 'dev@example.com' }]);
  });
});
