/** Workloads exchange their platform's tokens for keys. */
import { expect, test } from 'vitest';
import { createClient } from '#client/node';
import { loopback } from '../../support/mocks/mock-server.js';
import { useWorkloadIssuer } from '../../support/mocks/workload-issuer.js';
import { describeEachStore } from '../../support/service.js';
import { signedWithSecret, signingKey, unsigned } from '../../support/signing-key.js';
import { Api, requestFor } from '../../support/tenant.js';

const issuer = useWorkloadIssuer();

describeEachStore(
  'a workload',
  (service) => {
    async function trusting(...workloads: object[]) {
      const tenant = await service.tenant();
      await tenant.admin.ok('PUT', '/v1/identity', { workloads });
      const exchange = async (token: string | Promise<string>) =>
        new Api(service.url).request('POST', `/v1/tenants/${tenant.id}/tokens`, { subject_token: await token });
      const job = async (claims?: object) => new Api(service.url, (await exchange(issuer.token(claims))).body.key);
      return { ...tenant, exchange, job };
    }
    const status = async (api: Api) => (await api.request('POST', '/v1/decisions', requestFor('ls'))).status;

    test("gets an agent's key whose labels come from its claims, for rules to read", async () => {
      const { job, publish, auditor } = await trusting(
        issuer.rule({ labels: { tier: 'ci', at: '{repository}@{ref}' }, env_type: 'docker' }),
      );
      await publish(
        `rules: [{ id: main-only, match: { command: "helm *" }, when: 'agent.labels.ref != "refs/heads/main"', verdict: deny }]`,
      );
      const [main, branch] = [await job(), await job({ ref: 'refs/heads/fix' })];
      expect((await main.ok('GET', '/v1/me')).key).toMatchObject({
        name: 'ci',
        role: 'agent',
        env_type: 'docker',
        labels: { tier: 'ci', at: 'acme/shop@refs/heads/main', repository: 'acme/shop', repository_owner_id: '42' },
      });
      expect([(await main.decide('helm list')).verdict, (await branch.decide('helm list')).verdict]).toEqual([
        'allow',
        'deny',
      ]);
      const [[exchanged], [decided]] = [await auditor.events('workload.exchanged'), await auditor.events('decision')];
      expect(exchanged.data).toMatchObject({
        key_id: decided.actor.key_id,
        subject: issuer.claims().sub,
        run: { run_id: '1' },
      });
    });

    test('keeps its claims as they are, so that neither a look-alike branch nor a name with "secret" in it is mistaken', async () => {
      const sub = 'project_path:acme/secret:ref_type:branch:ref:main';
      const { job, auditor } = await trusting(issuer.rule({ claims: { sub }, labels: { who: '{sub}' } }));
      const { key } = await (await job({ sub, ref: 'refs/heads/main\u00a0' })).ok('GET', '/v1/me');
      expect(key.labels).toMatchObject({ sub, who: sub, ref: 'refs/heads/main\u00a0' });
      expect(await auditor.events('workload')).toMatchObject([{ data: { subject: sub } }]);
    });

    test('cannot fill the log with one token', async () => {
      const { exchange, auditor } = await trusting(issuer.rule());
      const token = await issuer.token();
      for (let round = 0; round < 3; round++) {
        const answers = await Promise.all(Array.from({ length: 10 }, () => exchange(token)));
        expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([200]));
      }
      await exchange(issuer.token());
      expect(await auditor.events('workload')).toHaveLength(2);
    });

    test('may be a pod, whose issuer cannot be reached', async () => {
      const key = await signingKey('ES256');
      const cluster = 'https://kubernetes.default.svc.cluster.local';
      const other = (await signingKey('ES256')).jwk;
      const jwks = { keys: [other, key.jwk].map((jwk) => ({ ...jwk, kid: undefined })) };
      const { exchange } = await trusting(
        issuer.rule({ issuer: cluster, claims: { 'kubernetes.io.namespace': 'agents' }, jwks }),
      );
      const pod = (namespace: string) =>
        key.sign(
          {
            iss: cluster,
            aud: ['api', 'gatehouse'],
            sub: `system:serviceaccount:${namespace}:bot`,
            'kubernetes.io': { namespace, serviceaccount: { name: 'bot' } },
          },
          { kid: undefined },
        );
      const { body } = await exchange(pod('agents'));
      expect((await new Api(service.url, body.key).ok('GET', '/v1/me')).key.labels).toEqual({
        namespace: 'agents',
        service_account: 'bot',
      });
      expect((await exchange(pod('other'))).status).toBe(401);
    });

    const now = () => Math.floor(Date.now() / 1000);
    test.each<[string, () => string | Promise<string>]>([
      ['audience', () => issuer.token({ aud: 'gatehouse:another-tenant' })],
      ['issuer', () => issuer.token({ iss: 'https://ci.example.net' })],
      ['algorithm', () => unsigned(issuer.claims({ exp: now() + 60 }))],
      ['algorithm', () => signedWithSecret(issuer.claims({ exp: now() + 60 }), JSON.stringify(issuer.key.jwk))],
      ['signature', async () => (await signingKey()).sign(issuer.claims(), { kid: issuer.key.kid })],
      ['signature', async () => (await signingKey()).sign(issuer.claims({ ref: 'no match' }), { kid: issuer.key.kid })],
      ['unknown_key', async () => (await signingKey()).sign(issuer.claims())],
      ['time', () => issuer.token({ exp: now() - 1 })],
      ['time', () => issuer.token({ exp: undefined })],
      ['time', () => issuer.token({ nbf: now() + 600 })],
      ['time', () => issuer.token({ iat: now() + 600, exp: now() + 900 })],
      ['claims', () => issuer.token({ repository_owner_id: '420' })],
      ['claims', () => issuer.token({ ref: 'Refs/heads/main' })],
      ['claims', () => issuer.token({ ref: undefined })],
      ['malformed', () => 'not a token'],
      ['malformed', () => undefined],
    ])('is refused for its %s (%#)', async (cause, token) => {
      const { exchange, auditor } = await trusting(issuer.rule());
      expect(await exchange(token())).toMatchObject({ status: 401, body: { cause } });
      expect(await auditor.events('workload')).toMatchObject([{ type: 'workload.refused', data: { cause } }]);
    });

    test('is refused alike by a tenant that does not trust it and by one that does not exist, and cannot fill the log', async () => {
      const { id, exchange, auditor } = await trusting(issuer.rule());
      const subject_token = await issuer.token();
      for (const other of [(await service.tenant()).id, crypto.randomUUID()])
        expect(
          (await new Api(service.url).request('POST', `/v1/tenants/${other}/tokens`, { subject_token })).body,
        ).toMatchObject({ status: 401, cause: 'issuer' });
      await Promise.all(Array.from({ length: 60 }, (_, at) => exchange(unsigned({ iss: `${id} ${at}` }))));
      expect(await auditor.events('workload.refused')).toHaveLength(3);
    });

    test("follows its issuer's keys, and is refused while they cannot be read", async () => {
      const { exchange } = await trusting(issuer.rule());
      await exchange(issuer.token());
      const retired = issuer.key;
      issuer.key = await signingKey();
      await service.clock.advance('2s');
      expect((await exchange(issuer.token())).status).toBe(200);
      expect((await exchange(retired.sign(issuer.claims()))).body.cause).toBe('unknown_key');

      issuer.isDown = true;
      await service.clock.advance('11m');
      expect((await exchange(issuer.token())).body).toMatchObject({ status: 401, cause: 'unreachable' });
      issuer.isDown = false;
      await service.clock.advance('2s');
      expect((await exchange(issuer.token())).status).toBe(200);
    });

    test('keeps its approvals and grants over a renewal, and shares neither with another job', async () => {
      const { job, approver } = await trusting(issuer.rule({ ttl: '2m' }));
      const first = await job();
      const asked = await first.decide('rm -r /srv/x', { session: 's' });
      await service.clock.advance('121s');
      expect(await status(first)).toBe(401);

      const [renewed, other] = [await job(), await job({ run_id: '2' })];
      const read = async (api: Api) => (await api.request('GET', `/v1/approvals/${asked.approval.id}`)).status;
      expect([await read(renewed), await read(other), await status(first)]).toEqual([200, 404, 401]);
      await approver.answer(asked, 'session');
      const again = async (api: Api) => (await api.decide('rm -r /srv/x', { session: 's' })).verdict;
      expect([await again(renewed), await again(other)]).toEqual(['allow', 'ask']);
    });

    test('loses its keys and its waiting requests with its rule, and keeps them over a harmless change or a rebuild', async () => {
      const kept = issuer.rule({ name: 'kept', claims: { repository: 'acme/docs' } });
      const { job, admin, exchange } = await trusting(kept, issuer.rule());
      const [shop, docs] = [await job(), await job({ repository: 'acme/docs' })];
      await service.restart({ rebuild: true });
      const { approval } = await shop.decide('rm -r /srv/x');

      await admin.ok('PUT', '/v1/identity', {
        workloads: [{ ...kept, ttl: 600, claims: { repository: ['acme/docs'] }, unattended: false }],
      });
      expect([await status(shop), await status(docs), (await exchange(issuer.token())).status]).toEqual([
        401, 200, 401,
      ]);
      expect(await admin.ok('GET', `/v1/approvals/${approval.id}`)).toMatchObject({
        status: 'denied',
        cause: 'key_revoked',
      });
      await admin.ok('PUT', '/v1/identity', { workloads: [issuer.rule()] });
      expect([await status(shop), await status(docs), await status(await job())]).toEqual([401, 401, 200]);
    });

    test('stays shut out once its own key is revoked', async () => {
      const { job, admin, exchange } = await trusting(issuer.rule());
      await admin.ok('DELETE', `/v1/keys/${(await (await job()).ok('GET', '/v1/me')).key.id}`);
      expect((await exchange(issuer.token())).body.cause).toBe('revoked');
      expect(await status(await job({ run_id: '2' }))).toBe(200);
    });

    test('is one entry of the inventory however many keys it has had, and they are deleted once ended', async () => {
      const { id, job, auditor } = await trusting(issuer.rule({ owner: 'platform' }));
      const jobs = await Promise.all(Array.from({ length: 30 }, (_, run) => job({ run_id: String(run) })));
      await jobs[3].decide('ls');
      expect((await auditor.ok('GET', '/v1/keys')).items).toHaveLength(4);
      expect((await auditor.ok('GET', '/v1/agents')).items).toMatchObject([
        { name: 'agent' },
        {
          name: 'ci',
          kind: 'workload',
          owner: 'platform',
          live_keys: 30,
          last_seen: expect.any(String),
          labels: { repository: 'acme/shop' },
        },
      ]);
      await service.clock.advance('26h');
      const rows = (table: string) => service.sql(`select from ${table} where tenant_id = $1`, [id]);
      expect([(await rows('keys')).length, (await rows('credentials')).length]).toEqual([4, 4]);
    });

    test('has a client that exchanges once, renews in time, and outlasts a failed renewal', async () => {
      const { id, admin, auditor } = await trusting(issuer.rule({ ttl: '15m' }));
      let hasToken = true;
      const token = () => (hasToken ? issuer.token() : Promise.reject(new Error('No token today.')));
      const client = createClient({ url: service.url, workload: { tenant: id, token } });
      const ask = async () => {
        await Promise.all([1, 2, 3].map(() => client.decide({ action: { kind: 'command', command: 'ls' } })));
        return (await auditor.events('workload.exchanged')).length;
      };
      expect([await ask(), await ask()]).toEqual([1, 1]);
      await service.clock.advance('11m');
      expect(await ask()).toBe(2);
      await admin.ok('PUT', '/v1/identity', { workloads: [issuer.rule({ ttl: '15m', owner: 'platform' })] });
      expect(await ask()).toBe(3);

      hasToken = false;
      await service.clock.advance('11m');
      expect(await ask()).toBe(3);
      await service.clock.advance('5m');
      await expect(ask()).rejects.toThrow('No token today.');
    });

    test.each<[object, string]>([
      [{ claims: {} }, "anybody's"],
      [{ claims: { repository: '*/shop', ref: 'refs/heads/main' } }, "anybody's"],
      [{ issuer: 'http://169.254.169.254/' }, 'metadata'],
      [{ issuer: 'https://10.1.2.3/' }, 'Only the operator'],
      [{ issuer: 'http://93.184.216.34/' }, 'https'],
      [{ issuer: 'https://login.microsoftonline.com/common/v2.0' }, "anybody's directory"],
      [{ fleet: 'nowhere' }, 'no fleet'],
      [{ ttl: '2d' }, 'from 1s to 1d'],
      [{ jwks: { keys: [{ kty: 'oct', k: 'c2VjcmV0' }] } }, 'private key'],
      [{ jwks: { keys: [{ kty: 'RSA' }] } }, 'no RSA, EC or OKP'],
    ])('cannot be trusted by a rule with %j', async (more, why) => {
      const { admin } = await trusting();
      const { status, body } = await admin.request('PUT', '/v1/identity', { workloads: [issuer.rule(more)] });
      expect([status, body.detail]).toEqual([400, expect.stringContaining(why)]);
    });
  },
  { env: loopback },
);
