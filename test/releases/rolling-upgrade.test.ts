/** A replica of each release, built from its commit, keeps running while this version migrates its store and joins it. */
import { isDeepStrictEqual } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { storeFormat } from '#platform';
import { chainFaults } from '../support/chain.js';
import { gatehouse } from '../support/cli.js';
import type { Installation, Server } from '../support/installation.js';
import { useMockServer } from '../support/mocks/mock-server.js';
import { hasProduction } from '../support/modes.js';
import { binOf, eventually } from '../support/programs.js';
import { buildRelease, isInHistory } from '../support/releases/build.js';
import { mockServiceSettings, mockServices } from '../support/releases/mock-services.js';
import { releases } from '../support/releases/releases.js';
import { expectRecordedAnswers, loadStore } from '../support/releases/stores.js';
import { Api, requestFor, type Tenant } from '../support/tenant.js';
import { changes } from './changes.js';

const mock = useMockServer(mockServices);

/** A value for each term of a key that some release does not know. */
const newerKeyTerms: Record<string, unknown> = { owner: 'ann', labels: { tier: 'intern' }, groups: ['sre'] };

const keyTermsIn = (openapi: any) => {
  const { schema } = openapi.paths['/v1/keys'].post.requestBody.content['application/json'];
  return Object.keys((schema.$ref ? openapi.components.schemas[schema.$ref.split('/').at(-1)] : schema).properties);
};

/** The verdict, or the status of a refusal. */
async function outcome(agent: Api, command: string, path = '/v1/decisions') {
  const { status, body } = await agent.request('POST', path, requestFor(command, { session: 's' }));
  return status === 200 ? body.verdict : status;
}

const tenantAt = (server: Server, { admin, agent, approver, ...others }: Tenant) => ({
  ...others,
  admin: admin.at(server),
  agent: agent.at(server),
  approver: approver.at(server),
});

for (const release of releases) {
  describe.skipIf(!hasProduction || !isInHistory(release.commit))(`a rolling upgrade from ${release.version}`, () => {
    let installation: Installation;
    let released: Server;
    let current: Server;
    let bin: string;
    let migrating: { tenant: Tenant; outcomes: unknown[] };
    let releasedFormat: number;

    const formatOf = async ({ id }: Tenant) =>
      (await installation.sql('select format from heads where tenant_id = $1', [id]))[0].format;

    beforeAll(async () => {
      bin = binOf(await buildRelease(release.commit));
      // Copies of a store have one prefix in Redis, and store.test.ts runs on another copy meanwhile.
      const GATEHOUSE_REDIS_URL = new URL('/1', process.env.GATEHOUSE_TEST_REDIS_URL).href;
      installation = await loadStore.production(release, { ...mockServiceSettings(mock), GATEHOUSE_REDIS_URL });
      released = await installation.serve({ bin, worker: false });

      migrating = { tenant: await released.tenant(), outcomes: [] };
      await migrating.tenant.publish('approvals: { deny: [make] }');
      let isStarting = true;
      async function keepAsking() {
        while (isStarting) migrating.outcomes.push(await outcome(migrating.tenant.agent, 'make'));
      }
      // A worker would run the scheduled jobs, and so change some of the recorded answers.
      [current] = await Promise.all([
        installation.serve({ worker: false }).finally(() => (isStarting = false)),
        keepAsking(),
      ]);
      // A publication raises a tenant to the format of the version that makes it.
      releasedFormat = await formatOf(migrating.tenant);
    }, 600_000);
    afterAll(() => installation?.destroy());

    test('while the store is migrated it answers rightly or with 503, and each verdict is in one whole log', async () => {
      const { tenant, outcomes } = migrating;
      const verdicts = outcomes.filter((each) => each !== 503);
      expect(new Set(verdicts)).toEqual(new Set(['deny']));
      const events = await tenant.auditor.at(current).events();
      expect(events.filter(({ type }) => type === 'decision.made').length).toBeGreaterThanOrEqual(verdicts.length);
      expect(chainFaults(events)).toEqual([]);
    });

    test('afterwards it gives the answers that it gave before', () => expectRecordedAnswers(release, released.url));

    test("it judges what this version's hook and `run` send", async () => {
      const { agent } = await released.tenant();
      async function replyTo(tool_name: string, tool_input: object) {
        const input = JSON.stringify({ session_id: 's', tool_use_id: 'c1', tool_name, tool_input });
        return (await gatehouse(['hook', 'claude', '--unattended'], { as: agent, input })).stdout;
      }
      expect(await replyTo('Edit', { file_path: 'a.txt', old_string: 'a', new_string: 'b' })).toBe('');
      expect(await replyTo('Bash', { command: 'rm -r old', description: 'Tidy' })).toContain('blocked this action');
      expect((await gatehouse(['run', '--justification', 'A trial', '--', 'true'], { as: agent })).code).toBe(0);
    });

    describe.each(changes)('$name', ({ command, prepare, change, outcomes: [before, after] }) => {
      /** The asked replica has everything cached by the time of the change. */
      async function outcomesAt(asked: Server, changing: Server) {
        const tenant = await released.tenant();
        await prepare?.(tenant);
        const agent = tenant.agent.at(asked);
        expect(await outcome(agent, command)).toBe(before);
        await change(tenantAt(changing, tenant));
        return { tenant, outcomes: [await outcome(agent, command), await outcome(agent, command, '/v1/evaluations')] };
      }

      test('at a new replica binds the released one, or makes it answer 503', async () => {
        const { tenant, outcomes } = await outcomesAt(released, current);
        const wanted = (await formatOf(tenant)) > releasedFormat ? 503 : after;
        expect(outcomes).toEqual([wanted, wanted]);
      });

      test('at the released replica binds a new one', async () => {
        expect((await outcomesAt(current, released)).outcomes).toEqual([after, after]);
      });
    });

    test('it decides nothing once a new replica has closed the fleet, or suspended or deleted the tenant', async () => {
      const { tenants } = current.operator.client;
      const endings: ((tenant: Tenant) => Promise<unknown>)[] = [
        ({ admin }) => admin.at(current).client.fleets.close('web'),
        ({ id }) => tenants.suspend(id, 'Unpaid'),
        ({ id }) => tenants.delete(id),
      ];
      for (const end of endings) {
        const tenant = await released.tenant();
        await tenant.admin.ok('POST', '/v1/fleets', { name: 'web' });
        const agent = await tenant.key({ role: 'agent', fleet: 'web' });
        expect(await outcome(agent, 'make')).toBe('allow');
        await end(tenant);
        expect([401, 403, 503]).toContain(await outcome(agent, 'make'));
      }
    });

    test('the store format is higher than the release’s if the policy’s schema is not the same', async () => {
      const isSame = isDeepStrictEqual(
        await current.operator.ok('GET', '/policy.schema.json'),
        release.json('policy.schema.json'),
      );
      expect(storeFormat).toBeGreaterThanOrEqual(releasedFormat + (isSame ? 0 : 1));
    });

    test('under a policy that it may misread it decides nothing for that tenant, and goes on for others', async ({
      skip,
    }) => {
      skip(storeFormat === releasedFormat, 'the release reads every policy of this version');
      const [{ admin, agent, approver, auditor }, other] = [await released.tenant(), await released.tenant()];
      const asked = await agent.decide('rm -r x');
      await admin.at(current).ok('PUT', '/v1/policy', { source: 'approvals: { deny: [make] }' });
      const log = await auditor.at(current).events();

      const answers = [
        await agent.request('POST', '/v1/decisions', requestFor('ls')),
        await agent.request('POST', '/v1/redactions', { value: 'text' }),
        await agent.request('GET', `/v1/approvals/${asked.approval.id}`),
        await approver.answer(asked, 'once'),
        await admin.request('GET', '/v1/policy'),
        await admin.request('PUT', '/v1/policy', { source: '{}' }),
      ];
      expect(answers.map(({ status }) => status)).toEqual(answers.map(() => 503));
      expect(await auditor.at(current).events()).toEqual(log);
      expect(await outcome(agent.at(current), 'make')).toBe('deny');
      expect(await outcome(other.agent, 'make')).toBe('allow');
    });

    test('it decides nothing under a key with a term that it does not know', async () => {
      const known = keyTermsIn(release.json('openapi.json'));
      const unknown = keyTermsIn(await current.operator.ok('GET', '/openapi.json')).filter(
        (term) => !known.includes(term),
      );
      expect(known).toContain('role');
      expect(Object.keys(newerKeyTerms), 'Add a value to newerKeyTerms').toEqual(expect.arrayContaining(unknown));
      for (const term of unknown) {
        const { admin } = tenantAt(current, await released.tenant());
        const { key } = await admin.ok('POST', '/v1/keys', { name: 'ci', role: 'agent', [term]: newerKeyTerms[term] });
        expect(await outcome(new Api(released.url, key), 'ls'), term).toBe(503);
      }
    });

    test('it decides nothing for a tenant that is on a ruleset that it does not know', async () => {
      const { agent } = await current.tenant();
      expect(await outcome(agent.at(released), 'vercel --prod')).toBeOneOf([503, 'ask']);
    });

    test('a key that a new replica issues with known terms holds with all of them', async () => {
      const { admin } = await released.tenant();
      const { key } = await admin.at(current).ok('POST', '/v1/keys', { name: 'ci', role: 'agent', unattended: true });
      const agent = new Api(released.url, key);
      expect([await outcome(agent, 'ls'), await outcome(agent, 'rm -r x')]).toEqual(['allow', 'deny']);
    });

    test.each(['released', 'new'])(
      'an agent that waits at the %s replica hears an answer given at the other',
      async (at) => {
        const [waitsAt, answersAt] = at === 'released' ? [released, current] : [current, released];
        const { agent, approver } = tenantAt(waitsAt, await released.tenant());
        const asked = await agent.decide('rm -r x');
        const waiting = agent.ok('GET', `/v1/approvals/${asked.approval.id}?wait=50`);
        expect(await approver.at(answersAt).answer(asked, 'once')).toMatchObject({ status: 200 });
        expect(await waiting).toMatchObject({ status: 'approved', choice: 'once' });
      },
    );

    test('it cannot approve what was withdrawn at a new replica', async () => {
      const { agent, approver } = await released.tenant();
      const asked = await agent.decide('rm -r x');
      await agent.at(current).ok('DELETE', `/v1/approvals/${asked.approval.id}`);
      expect((await approver.answer(asked, 'always')).status).toBeOneOf([409, 503]);
      expect(await outcome(agent.at(current), 'rm -r x')).toBe('ask');
    });

    test('a new worker does the jobs that it causes', async () => {
      await installation.worker();
      const { agent, auditor, publish } = await released.tenant();
      await publish('approvals: { timeout: 1 }');
      const { approval } = await agent.decide('rm -r x');
      const settled = await eventually(async () => (await auditor.at(current).events('approval.settled'))[0]);
      expect(settled.data).toMatchObject({ approval_id: approval.id, status: 'expired' });
    });

    test('this version in turn answers 503 for a tenant that a later one has written to', async () => {
      const { id, agent } = await current.tenant();
      expect(await outcome(agent, 'ls')).toBe('allow');
      await installation.sql('update heads set format = $1 where tenant_id = $2', [storeFormat + 1, id]);
      expect([await outcome(agent, 'ls'), await outcome(agent, 'ls', '/v1/evaluations')]).toEqual([503, 503]);
    });

    test('a rotation of the root key makes it answer 503, and names the tenant that it could not write to', async () => {
      const { agent, approver } = await released.tenant();
      await approver.answer(await agent.decide('rm -r x'), 'always');
      const later = await installation.sql('select tenant_id from heads where format > $1', [storeFormat]);
      const { pending_tenants } = await current.operator.client.rootKeys.rotate();
      expect(pending_tenants).toEqual(later.map(({ tenant_id }) => tenant_id));
      expect([await outcome(agent, 'rm -r x'), await outcome(agent.at(current), 'rm -r x')]).toEqual([503, 'allow']);
    });

    test('the release does not start again on the migrated store', async () => {
      await expect(installation.serve({ bin })).rejects.toThrow('migrated by a newer Gatehouse');
    });
  });
}
