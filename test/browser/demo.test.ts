/** `gatehouse demo` brings every page to life, and each is accessible in light and dark, on a desktop and a phone. */
import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startGatehouse } from '../support/cli.js';
import { eventually, scratchFolder, type Program } from '../support/programs.js';
import { Api } from '../support/tenant.js';
import { button, desktop, accessibilityProblems, hasBrowser, phone, sees, useBrowser } from './browser.js';

/** Each page, and something that it shows only when it has data. */
const pages = {
  '/inbox': 'terraform destroy',
  '/inbox?view=history': 'Approved',
  '/overview': 'service.restart',
  '/decisions': 'checkout-coder',
  '/playground': 'Type something to try',
  '/policy': '3 tests passed',
  '/policy/history': 'A first floor for every fleet',
  '/policy/effective': 'Monitored',
  '/policy/effective?fleet=payments': 'fleet payments, line 2',
  '/suggestions': 'systemctl restart web',
  '/exports': 'Ready',
  '/agents': 'deploy-bot',
  '/access/keys': 'deploy-bot',
  '/access/fleets': 'payments',
  '/access/grants': 'rm -r ./exports/tmp',
  '/access/pairing': 'U024EXAMPLE',
  '/access/channels': 'No channel yet',
};

describe('gatehouse demo', () => {
  let demo: Program;
  let admin: Api;
  let temporary: string;

  beforeAll(async () => {
    temporary = scratchFolder('demo');
    // Either of these would stop `gatehouse serve`, and the demo must never use a real installation's settings.
    const foreign = { GATEHOUSE_DATABASE_URL: 'not a URL', GATEHOUSE_SECRET_KEY: 'short' };
    demo = startGatehouse(['demo', '--json'], { env: { TMPDIR: temporary, TEMP: temporary, ...foreign } });
    await eventually(() => demo.stdout.includes('\n') || !demo.running, 110);
    const { url, admin_key } = JSON.parse(demo.stdout);
    admin = new Api(url, admin_key);
  });
  afterAll(() => demo?.stop('SIGKILL'));

  test('its fleet gets every verdict, and goes on asking', async () => {
    const total = async () => (await admin.ok('GET', '/v1/summary')).totals;
    const first = await total();
    expect(Math.min(first.allow, first.ask, first.deny)).toBeGreaterThan(0);
    await eventually(async () => (await total()).allow > first.allow);
  });

  test('its agents meet the rule with a condition and the monitored one', async () => {
    const findings = (await admin.events('decision.made')).flatMap(({ data }) => data.findings);
    const clearances = (id: string) => findings.filter(({ rule }) => rule === id).map(({ cleared }) => cleared?.by);
    expect(clearances('rule.prod-cluster')).toContain(undefined);
    expect(clearances('rule.no-prod-models')).toContain('monitor');
  });

  describe.skipIf(!hasBrowser)('in a browser', () => {
    const visit = useBrowser();
    test.each([
      ['desktop', desktop],
      ['phone', phone],
    ])(
      'every page is alive and accessible on a %s',
      async (_, screen) => {
        const page = await visit(admin, '/playground', screen);
        const flaws = [];
        for (const [path, text] of Object.entries(pages)) {
          await page.goto(path);
          await sees(page.getByRole('main'), text);
          for (const colorScheme of ['light', 'dark'] as const) {
            await page.emulateMedia({ colorScheme });
            flaws.push(...(await accessibilityProblems(page)).map((flaw) => `${path}, ${colorScheme}: ${flaw}`));
          }
        }
        expect(flaws).toEqual([]);
      },
      300_000,
    );

    test('on the embedded store, a request is answered, found in the log and exported', async () => {
      const { key } = await admin.ok('POST', '/v1/keys', { name: 'newcomer', role: 'agent' });
      const { id, approval } = await new Api(admin.url, key).decide('rm -rf ./main-path');
      const page = await visit(admin, `/inbox/${approval.id}`);
      await button(page, 'Allow once').click();
      expect(await admin.ok('GET', `/v1/approvals/${approval.id}?wait=30`)).toMatchObject({ status: 'approved' });
      await page.goto(`/decisions/${id}`);
      await sees(page, 'rm -rf ./main-path');

      await page.goto('/exports');
      await button(page, 'New export').click();
      await button(page, 'Export').click();
      await page.getByRole('dialog').waitFor({ state: 'detached' });
      const [{ filename }] = (await admin.ok('GET', '/v1/exports')).items;
      const download = page.waitForEvent('download');
      await page.getByRole('link', { name: filename }).click();
      expect(readFileSync(await (await download).path(), 'utf8')).toContain('./main-path');
    });
  });

  test('it stops cleanly when its terminal is closed, and leaves nothing behind', async () => {
    expect(readdirSync(temporary).filter((name) => name.startsWith('gatehouse-demo-'))).toHaveLength(1);
    expect(await demo.stop('SIGHUP')).toBe(0);
    expect(demo.stderr).toBe('Setting up the demo…\n');
    expect(readdirSync(temporary).filter((name) => name.startsWith('gatehouse-demo-'))).toEqual([]);
  });
});
