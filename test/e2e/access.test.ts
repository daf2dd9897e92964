import { beforeAll, expect, test } from 'vitest';
import { roles } from '#contract';
import { loopback, useMockServer } from '../support/mocks/mock-server.js';
import { useProvider } from '../support/provider.js';
import { withSignIn } from '../support/single-sign-on.js';
import { describeEachStore, type TestService } from '../support/service.js';
import { Api, requestFor, type Tenant } from '../support/tenant.js';

/** Anything of the first tenant's that another could name. */
const marker = 'confidential';

const endpoint = useMockServer();
const provider = useProvider();

const publicRoutes = [
  'GET /gatehouse-agent.tgz',
  'GET /gatehouse-agent.tgz.sha256',
  'GET /healthz',
  'GET /metrics',
  'GET /policy.schema.json',
  'GET /readyz',
  'GET /v1/sign-in',
  'GET /v1/tenants/{tenant}/sign-in',
  'GET /v1/tenants/{tenant}/sign-in/callback',
  'POST /v1/callbacks/slack/{tenant}',
  'POST /v1/callbacks/telegram/{tenant}',
  'POST /v1/tenants/{tenant}/device-codes',
  'POST /v1/tenants/{tenant}/device-sign-ins',
  'POST /v1/tenants/{tenant}/tokens',
];

const agentRoutes = [
  'DELETE /v1/approvals/{id}',
  'DELETE /v1/sessions/{session}',
  'GET /v1/approvals',
  'GET /v1/approvals/{id}',
  'GET /v1/bundle',
  'GET /v1/bundle/key',
  'GET /v1/me',
  'GET /v1/rules',
  'GET /v1/sandbox',
  'POST /v1/decisions',
  'POST /v1/evaluations',
  'POST /v1/offline-decisions',
  'POST /v1/outcomes',
  'POST /v1/pairings',
  'POST /v1/redactions',
];

const policyReadingRoutes = [
  'GET /v1/fleets/{fleet}/effective-policy',
  'GET /v1/fleets/{fleet}/policy',
  'GET /v1/policy',
  'GET /v1/policy/effective',
  'GET /v1/policy/layers',
  'GET /v1/policy/revisions',
  'GET /v1/policy/revisions/{revision}',
  'POST /v1/policy/diffs',
];

const developerRoutes = [
  'DELETE /v1/me/agents/{id}',
  'DELETE /v1/sign-in',
  'GET /v1/me',
  'GET /v1/me/agents',
  'GET /v1/rules',
  'POST /v1/evaluations',
  'POST /v1/me/agents',
  'POST /v1/me/devices',
  'POST /v1/sign-in',
];

const authorRoutes = [
  ...policyReadingRoutes,
  ...developerRoutes,
  'GET /v1/policy/backtests/{id}',
  'GET /v1/policy/backtests/{id}/flips/{flip}',
  'POST /v1/policy/backtests',
  'POST /v1/policy/layers/validations',
  'POST /v1/policy/rollbacks',
  'POST /v1/policy/enforcements',
  'POST /v1/policy/validations',
  'PUT /v1/fleets/{fleet}/policy',
  'PUT /v1/policy',
  'PUT /v1/policy/layers',
].sort();

/** The tenant's name, the organisation's policy, which is every fleet's floor, and the one run that mines for them all. */
const sharedByFleets = [
  'GET /v1/me',
  'GET /v1/policy',
  'GET /v1/policy/revisions/{revision}',
  'GET /v1/policy/revisions',
  'GET /v1/summary/unused',
  'GET /v1/suggestions/runs/{id}',
];

/** Gives the tenant one of everything, and returns what fills each path parameter, by the segment before it. */
async function createOneOfEach(service: TestService, tenant: Tenant) {
  const { id, admin, key, publish, person } = await withSignIn(tenant, provider);
  const own = await (await person(marker, ['engineering'])).ok('POST', '/v1/me/agents', { machine: marker });
  await admin.ok('POST', '/v1/fleets', { name: marker });
  const agent = await key({ role: 'agent', name: marker, fleet: marker });
  await publish(`approvals:\n  deny: ["${marker}"]`);
  const restart = (session: string) => agent.decide(`systemctl restart ${marker}`, { session });
  await admin.answer(await restart('first'), 'once');
  await admin.answer(await restart(marker), 'session');
  const pending = await agent.decide(`rm -r ${marker}`);
  await agent.ok('POST', '/v1/outcomes', { call_id: marker, session: marker, status: 'ran' });
  const { code } = await admin.ok('POST', '/v1/pairing-codes', {});
  const created = async (path: string, body: object, api = admin) => (await api.ok('POST', path, body)).id as string;
  const runs = await created('/v1/suggestions/runs', {});
  const named = {
    tenants: id,
    fleets: marker,
    sessions: marker,
    keys: agent.id!,
    agents: own.id,
    people: own.person_id,
    revisions: '1',
    flips: '0',
    decisions: pending.id,
    discrepancies: (await admin.ok('GET', '/v1/discrepancies')).items[0].id,
    approvals: pending.approval.id,
    grants: (await admin.ok('GET', '/v1/grants')).items[0].id,
    pairings: await created('/v1/pairings', { code, platform: 'slack', user_id: marker }, agent),
    channels: await created('/v1/channels', { kind: 'webhook', name: marker, url: endpoint.url }),
    sinks: await created('/v1/sinks', { kind: 'webhook', name: marker, url: endpoint.url }),
    backtests: await created('/v1/policy/backtests', { source: '' }),
    exports: await created('/v1/exports', { format: 'csv' }),
    runs,
  };
  await service.runJobs();
  return { ...named, suggestions: (await admin.ok('GET', '/v1/suggestions')).items[0].id } as Record<string, string>;
}

describeEachStore(
  'every route of the OpenAPI document',
  (service) => {
    let owner: Tenant & { author: Api };
    let stranger: typeof owner;
    let named: Record<string, string>;
    let routes: { name: string; method: string; template: string; allowed: 'public' | string[] }[];

    const pathOf = (template: string) =>
      template.replace('{platform}/{user_id}', `slack/${marker}`).replace(/([\w-]+)\/\{\w+\}/g, (_, kind) => {
        if (!named[kind]) throw new Error(`Teach this test to make one of "${kind}".`);
        return `${kind}/${named[kind]}`;
      });
    const guarded = () => routes.filter(({ allowed }) => allowed !== 'public');

    beforeAll(async () => {
      const withAuthor = async (tenant: Tenant) => ({ ...tenant, author: await tenant.key({ role: 'author' }) });
      [owner, stranger] = [await withAuthor(await service.tenant(marker)), await withAuthor(await service.tenant())];
      named = await createOneOfEach(service, owner);
      const { paths } = await new Api(service.url).ok('GET', '/openapi.json');
      routes = Object.entries<Record<string, { 'x-roles': 'public' | string[] }>>(paths).flatMap(
        ([template, operations]) =>
          Object.entries(operations).map(([verb, { 'x-roles': allowed }]) => ({
            name: `${verb.toUpperCase()} ${template}`,
            method: verb.toUpperCase(),
            template,
            allowed,
          })),
      );
    });

    test('declares its roles; few are public, and few open to an agent or an author', async () => {
      const open = (to: string) =>
        routes
          .filter(({ allowed }) => allowed.includes(to))
          .map(({ name }) => name)
          .sort();
      expect(open('public')).toEqual(publicRoutes);
      expect(open('agent')).toEqual(agentRoutes);
      expect(open('developer')).toEqual(developerRoutes);
      expect(open('author')).toEqual(authorRoutes);
      expect(open('auditor').filter((name) => name.includes('policy'))).toEqual(policyReadingRoutes);
      expect((await new Api(service.url).request('GET', '/docs')).text).toContain('Gatehouse API');
    });

    test('refuses no key, a made-up key, and each wrong role', async () => {
      const { url, operator } = service;
      const forged = new Api(url, `${owner.admin.key!.slice(0, -8)}AAAAAAAA`);
      const keys = Object.entries({ operator, ...Object.fromEntries(roles.map((role) => [role, owner[role]])) });
      for (const { name, method, template, allowed } of guarded()) {
        const status = async (api: Api) => (await api.request(method, pathOf(template))).status;
        expect([await status(new Api(url)), await status(forged)], name).toEqual([401, 401]);
        for (const [role, api] of keys.filter(([role]) => !allowed.includes(role)))
          expect(await status(api), `${name} as ${role}`).toBe(403);
      }
    });

    /** A valid body for each route that needs one, naming the owner's things. */
    const bodies = (): Record<string, object> => ({
      '/v1/approvals/{id}/answer': { choice: 'once' },
      '/v1/fleets/{fleet}': { labels: { tier: 'x' } },
      '/v1/policy/layers/validations': { layers: [{ fleet: marker, source: '' }] },
      '/v1/fleets/{fleet}/policy': { source: '' },
      '/v1/evaluations': requestFor('ls', { fleet: marker }),
      '/v1/keys': { name: 'x', role: 'agent', fleet: marker },
      '/v1/policy/enforcements': { fleet: marker },
      '/v1/policy/rollbacks': { revision: 1 },
      '/v1/outcomes': { decision_id: named.decisions, status: 'ran' },
      '/v1/erasures': { decision_id: named.decisions },
      '/v1/suggestions/apply': { ids: [named.suggestions] },
      '/v1/suggestions/dismiss': { ids: [named.suggestions] },
    });

    test("shows another tenant's key nothing, and lets it change nothing", async () => {
      const before = await owner.auditor.events();
      for (const { name, method, template, allowed } of guarded()) {
        const role = roles.find((each) => allowed.includes(each));
        if (!role) continue;
        const body = method === 'GET' ? undefined : bodies()[template];
        const { status, text } = await stranger[role].request(method, pathOf(template), body);
        // A session or a sender is a name that any tenant may use, so it is no look-up.
        if (template.includes('senders')) expect(JSON.parse(text), name).toEqual({ paired_with: [], listed_in: [] });
        else if ((template.includes('{') || body) && name !== 'DELETE /v1/sessions/{session}')
          expect(status, `${name}: ${text}`).toBe(404);
        else expect(text, name).not.toMatch(new RegExp(`${marker}|${owner.id}`));
        expect(status, name).toBeLessThan(500);
      }
      expect(await owner.auditor.events()).toEqual(before);
    });

    test.each(['admin', 'author', 'auditor'])("shows a fleet's %s nothing of another fleet", async (role) => {
      const confined = await owner.key({ role, fleet: 'default' });
      for (const { name, method, template, allowed } of guarded()) {
        if (!allowed.includes(role) || sharedByFleets.includes(name)) continue;
        const { status, text } = await confined.request(
          method,
          pathOf(template),
          method === 'GET' ? undefined : bodies()[template],
        );
        if (template.includes('{')) expect(status, `${name}: ${text}`).not.toBe(400);
        // A pairing with every fleet admits the person to this one too.
        if (template.includes('senders'))
          expect(JSON.parse(text), name).toEqual({ paired_with: [null], listed_in: [] });
        else if (status < 300 && name !== 'DELETE /v1/sessions/{session}')
          expect([template.includes('{'), text.includes(marker)], name).toEqual([false, false]);
      }
      expect((await owner.admin.ok('GET', '/v1/grants')).items).toHaveLength(1);
    });

    test('a sign-in cookie needs its CSRF token for a change, and ends with its key or at sign-out', async () => {
      const browser = new Api(service.url);
      const signIn = async (api: Api) => {
        const cookie = (await api.request('POST', '/v1/sign-in')).headers.get('set-cookie')!;
        expect(cookie).toMatch(/HttpOnly; SameSite=Strict/);
        expect(cookie).not.toContain(api.key);
        return (method: string, path: string, headers = {}) =>
          browser.request(method, path, undefined, { cookie: cookie.split(';')[0], ...headers });
      };
      const ann = await stranger.key({ role: 'admin', name: 'ann' });
      const [first, second] = [await signIn(ann), await signIn(ann)];
      const csrf = { 'x-csrf-token': (await first('GET', '/v1/me')).body.csrf_token };
      expect((await first('POST', '/v1/pairing-codes')).status).toBe(403);
      expect((await second('POST', '/v1/pairing-codes', csrf)).status).toBe(403);
      expect((await first('POST', '/v1/pairing-codes', csrf)).status).toBe(201);
      await first('DELETE', '/v1/sign-in', csrf);
      expect([(await first('GET', '/v1/me')).status, (await second('GET', '/v1/me')).status]).toEqual([401, 200]);
      await stranger.admin.ok('DELETE', `/v1/keys/${ann.id}`);
      expect((await second('GET', '/v1/me')).status).toBe(401);
    });
  },
  { env: loopback },
);
