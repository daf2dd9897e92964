import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { exported, jsonLines } from '../support/audit.js';
import { chainFaults } from '../support/chain.js';
import { gatehouse } from '../support/cli.js';
import type { Installation, Server } from '../support/installation.js';
import { useMockServer } from '../support/mocks/mock-server.js';
import { hasProduction } from '../support/modes.js';
import { eventually, scratchFolder } from '../support/programs.js';
import { mockServiceSettings, mockServices } from '../support/releases/mock-services.js';
import { releases } from '../support/releases/releases.js';
import { expectRecordedAnswers, loadStore, rowsOf } from '../support/releases/stores.js';
import { Api } from '../support/tenant.js';

const mock = useMockServer(mockServices);

const ways = (['embedded', 'production'] as const).flatMap((mode) =>
  ['migrated', 'rebuilt'].map((state) => ({ mode, state })),
);

describe.each(releases)('what $version stored', (release) => {
  const { keys, channels } = release.json('test-only-keys.json');
  const { event_types, embedded_postgres } = release.json('release.json');
  const [{ manifest }, ...exportedEvents] = jsonLines(release.text('export.jsonl'));
  const verify = (input: string) => gatehouse(['verify', '-', '--key', manifest.public_key], { input });

  test('its export verifies, and does not once it is changed', async () => {
    const text = release.text('export.jsonl');
    expect(await verify(text)).toMatchObject({ code: 0 });
    expect((await verify(text.replace('"verdict":"ask"', '"verdict":"allow"'))).stdout).toContain('NOT VERIFIED');
  });

  test('the embedded Postgres is of the major version that can open its data folders', () => {
    const version = readFileSync(join(process.env.GATEHOUSE_TEST_TEMPLATE_FOLDER!, 'postgres/PG_VERSION'), 'utf8');
    expect(version.trim()).toBe(embedded_postgres);
  });

  for (const { mode, state } of ways) {
    describe.skipIf(mode === 'production' && !hasProduction)(`${state} (${mode})`, () => {
      let installation: Installation;
      let rebuild: { before: string[]; after: string[]; result: any };
      let server: Server;
      let url: string;
      const as = (holder: string) => new Api(url, keys[holder]);

      beforeAll(async () => {
        installation = await loadStore[mode](release, {
          ...mockServiceSettings(mock),
          GATEHOUSE_SCHEDULE_INTERVAL: '86400',
        });
        if (state === 'rebuilt') {
          expect(await installation.run(['migrate'])).toMatchObject({ code: 0 });
          const before = await rowsOf(installation);
          const result = (await installation.run(['migrate', '--rebuild', '--json'])).json();
          rebuild = { before, result, after: await rowsOf(installation) };
        }
        // A worker would run the scheduled jobs, and so change some of the recorded answers.
        server = await installation.serve({ worker: false });
        ({ url } = server);
      });
      afterAll(() => installation?.destroy());

      if (state === 'rebuilt')
        test('the projections come out the same', () => {
          expect(rebuild.result.rebuilt.events).toBeGreaterThan(0);
          // A rebuild also does the work of the job that indexes old decisions.
          const withoutIndexing = (rows: string[]) =>
            rows
              .filter((row) => !row.includes('index-decisions'))
              .map((row) => (row.startsWith('decisions ') ? row.replaceAll(/"(?:key|session|call)": [^,]+/g, '') : row))
              .sort();
          expect(withoutIndexing(rebuild.after)).toEqual(withoutIndexing(rebuild.before));
        });

      test('the log is whole, and has every type of event that the release declared', async () => {
        const events = await as('auditor').events();
        expect(events.slice(0, exportedEvents.length)).toEqual(exportedEvents);
        expect(chainFaults(events)).toEqual([]);
        expect(new Set(events.map(({ type }) => type))).toEqual(new Set(event_types));
      });

      test('its keys, policies, grants and pending approval give the answers that the release gave', () =>
        expectRecordedAnswers(release, url));

      describe('with a worker', () => {
        beforeAll(async () => {
          await server.restart();
        });

        test('its channels send with the tokens that they were given', async () => {
          const { approval } = await as('web agent').decide('rm -r ./new');
          const sent = () => mock.received.filter(({ text }) => text.includes(approval.id));
          await eventually(() => sent().length === 2);
          const addressed = sent().map(({ path, headers }) => headers.authorization ?? path);
          expect(addressed.sort()).toEqual([
            `/telegram/bot${channels.telegram}/sendMessage`,
            `Bearer ${channels.slack}`,
          ]);
        });

        test('its decisions are found by session, key and approver', async () => {
          const auditor = as('auditor');
          const old = exportedEvents.filter(({ type, data }) => type === 'decision.made' && data);
          const found = async (query: string) =>
            (await auditor.ok('GET', `/v1/decisions?order=asc&${query}`)).items.map(({ id }) => id);
          const inSession = old.filter(({ data }) => data.request.session === 'open').map(({ id }) => id);
          await eventually(async () => (await found('session=open')).length > 0);
          expect(await found('session=open')).toEqual(expect.arrayContaining(inSession));
          expect(await found(`key=${old[0].actor.id}`)).toContain(old[0].id);
          const [answered] = (await auditor.ok('GET', '/v1/decisions?order=asc&outcome=approved')).items;
          expect(await found(`approver=${answered.answered_by.id}`)).toContain(answered.id);
        });

        test.runIf(release.version === '0.1.0')(
          'its tenants stay on ruleset 1, and a new one beside them gets 2',
          async () => {
            for (const holder of ['web agent', 'other tenant'])
              expect(await as(holder).evaluate('vercel --prod')).toMatchObject({
                verdict: 'allow',
                would: { verdict: 'ask' },
              });
            expect((await (await server.tenant()).agent.evaluate('vercel --prod')).verdict).toBe('ask');
          },
        );

        test('its stored export downloads unchanged', async () => {
          const { text } = await as('auditor').request('GET', `/v1/exports/${manifest.export_id}/download`);
          expect(text).toBe(release.text('export.jsonl'));
        });

        test('the chain carries on from its checkpoint, under the same signing key', async () => {
          const auditor = as('auditor');
          const { head } = await auditor.ok('POST', '/v1/chain/checks');
          await eventually(async () => !(await auditor.ok('GET', '/v1/chain')).checking);
          const chain = await auditor.ok('GET', '/v1/chain');
          expect(chain.status).toBe('intact');
          expect(chain.checked_seq).toBeGreaterThanOrEqual(head.seq - 1);
          expect(await verify((await exported(auditor, { format: 'jsonl' })).text)).toMatchObject({ code: 0 });
        });

        if (state === 'migrated')
          test('the command line finds both keys in its profile', async () => {
            const env = { XDG_CONFIG_HOME: scratchFolder('config') };
            mkdirSync(join(env.XDG_CONFIG_HOME, 'gatehouse'));
            const profile = release.text('profile.json').replace(release.json('profile.json').url, url);
            writeFileSync(join(env.XDG_CONFIG_HOME, 'gatehouse/profile.json'), profile);
            expect((await gatehouse(['fleets'], { env })).stdout).toContain('web');
            const call = {
              hook_event_name: 'PreToolUse',
              tool_name: 'Bash',
              tool_input: { command: 'make hooked' },
              cwd: '/srv',
            };
            await gatehouse(['hook', 'claude'], { env, input: JSON.stringify(call) });
            expect((await as('auditor').events('decision.made')).at(-1)).toMatchObject({
              actor: { id: 'agent' },
              data: { request: { action: { command: 'make hooked' } } },
            });
          });
      });
    });
  }
});
