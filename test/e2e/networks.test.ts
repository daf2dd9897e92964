/** The built program in a company's network: a proxy with a password, and a private certificate authority. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { authority, openssl, startTlsFront } from '../support/certificates.js';
import { gatehouse, startGatehouse } from '../support/cli.js';
import { Installation } from '../support/installation.js';
import { useSlack, useTelegram } from '../support/mocks/chat.js';
import { loopback, useMockServer } from '../support/mocks/mock-server.js';
import { startProxy } from '../support/mocks/proxy.js';
import { respondWith, startStubServer } from '../support/mocks/stub-server.js';
import { useWorkloadIssuer } from '../support/mocks/workload-issuer.js';
import { eventually, scratchFolder } from '../support/programs.js';
import { useProvider } from '../support/provider.js';
import { useService } from '../support/service.js';
import { withSignIn } from '../support/single-sign-on.js';

const login = 'ann:hunter2';

/** Each server gets a name under corp.test that only the proxy knows. */
async function companyNetwork(servers: Record<string, { url: string }>, more = {}) {
  const fronts = {};
  for (const [name, { url }] of Object.entries(servers)) fronts[`${name}.corp.test:443`] = await startTlsFront(url);
  const proxy = await startProxy({ ...fronts, ...more }, login);
  const env = { HTTPS_PROXY: `http://${login}@${proxy.host}`, NODE_EXTRA_CA_CERTS: authority().file };
  return { proxy, fronts, env };
}

describe.skipIf(!openssl)("an agent's machine", () => {
  const service = useService({ env: loopback });
  const provider = useProvider();
  const issuer = useWorkloadIssuer();
  const url = 'https://gate.corp.test';

  /** Why the hook denied, or else nothing. */
  async function hook(options) {
    const input = JSON.stringify({ session_id: 's', tool_name: 'Bash', tool_input: { command: 'ls' } });
    const { stdout, stderr } = await gatehouse(['hook', 'claude'], { ...options, input });
    expect(stdout + stderr).not.toContain('hunter2');
    return stdout && JSON.parse(stdout).hookSpecificOutput.permissionDecisionReason;
  }

  test('the hook asks through the proxy, and denies with the remedy when it cannot', async () => {
    const { agent, admin } = await service.tenant();
    const { proxy, env } = await companyNetwork({ gate: service });
    const as = { url, key: agent.key };
    expect(await hook({ as, env })).toBe('');
    expect(await admin.events('decision.made')).toHaveLength(1);
    expect(await hook({ as, env: { HTTPS_PROXY: env.HTTPS_PROXY } })).toContain('set NODE_EXTRA_CA_CERTS');
    expect(await hook({ as, env: { ...env, https_proxy: `bob:hunter2@${proxy.host}` } })).toContain(
      `the proxy ${proxy.url} (https_proxy) answered 407`,
    );
    expect(proxy.bytes).not.toContain(agent.key);
  });

  test('an https proxy must have a trusted certificate of its own', async () => {
    const { agent } = await service.tenant();
    const { proxy, env } = await companyNetwork({ gate: service }, { 'gate.corp.test:80': service });
    const through = async (certificate) =>
      (await startTlsFront(proxy.url, certificate)).url.replace('//', `//${login}@`);
    const [own, servers] = [await through(authority().loopback), await through(authority().named)];
    for (const as of [url, 'http://gate.corp.test'].map((address) => ({ url: address, key: agent.key }))) {
      const trusting = { NODE_EXTRA_CA_CERTS: env.NODE_EXTRA_CA_CERTS };
      expect(await hook({ as, env: { ...trusting, ALL_PROXY: own } })).toBe('');
      expect(await hook({ as, env: { ...trusting, ALL_PROXY: servers } })).toMatch(/\(ALL_PROXY\) failed: .*altnames/);
    }
  });

  test("a project's own proxy is never called", async () => {
    const proxy = await startProxy({});
    const [cwd, env] = [scratchFolder('project'), { http_proxy: proxy.url }];
    mkdirSync(join(cwd, '.claude'));
    writeFileSync(join(cwd, '.claude/settings.json'), JSON.stringify({ env }));
    expect(await hook({ as: { url: 'http://gate.corp.test', key: 'any' }, cwd, env })).toContain('sets http_proxy');
    expect(proxy.asked).toEqual([]);
  });

  test("a job gets its platform's token through the proxy", async () => {
    const { id, admin } = await service.tenant();
    await admin.ok('PUT', '/v1/identity', { workloads: [issuer.rule()] });
    const { env } = await companyNetwork({ gate: service, actions: issuer });
    const job = {
      GATEHOUSE_TENANT: id,
      GATEHOUSE_AUDIENCE: 'gatehouse',
      ACTIONS_ID_TOKEN_REQUEST_URL: 'https://actions.corp.test/token',
      ACTIONS_ID_TOKEN_REQUEST_TOKEN: 'job-7',
    };
    expect(await hook({ as: { url }, env: { ...env, ...job } })).toBe('');
    expect(await admin.events('decision.made')).toHaveLength(1);
  });

  test('the CLI downloads an export', async () => {
    const { auditor } = await service.tenant();
    const { env } = await companyNetwork({ gate: service });
    const { stdout } = await gatehouse(['export', '--output', '-'], { as: { url, key: auditor.key }, env });
    expect(stdout).toContain('"tenant.created"');
  });

  test('the CLI signs a person in with a code, and lists tenants for the operator', async () => {
    const { id, person } = await withSignIn(await service.tenant(), provider);
    const { env } = await companyNetwork({ gate: service });
    const signIn = startGatehouse(['login', url, '--tenant', id], { env });
    const [, user_code] = await eventually(() => /type the code (\S+)/.exec(signIn.stderr), 20);
    await (await person('dev', ['engineering'])).ok('POST', '/v1/me/devices', { user_code });
    const asOperator = { ...env, GATEHOUSE_OPERATOR_KEY: service.operator.key };
    expect((await gatehouse(['tenants', 'list'], { as: { url }, env: asOperator })).stdout).toContain(id);
    expect(await signIn.exited).toBe(0);
  });
});

describe.skipIf(!openssl)('the server', () => {
  const [slack, telegram] = [useSlack(), useTelegram()];
  const collector = useMockServer();
  const model = useMockServer(() => ({ body: { choices: [{ message: { content: '{"risk":"low"}' } }] } }));
  const issuer = useMockServer(({ path }) => ({
    headers: { 'content-type': 'application/json' },
    body:
      path === '/keys' ? { keys: [] } : { issuer: 'https://login.corp.test', jwks_uri: 'https://login.corp.test/keys' },
  }));

  test('makes every kind of call through the proxy', async () => {
    const { pem, named, file } = authority();
    const endpoint = await startStubServer(respondWith(200, ''));
    onTestFinished(endpoint.close);
    const { proxy, fronts, env } = await companyNetwork(
      { slack, telegram, model, hooks: endpoint, login: issuer },
      {
        'otel.corp.test:443': await startTlsFront(collector.url, { ...named, ca: pem, requestCert: true }),
        'rebound.corp.test:443': await startTlsFront(endpoint.url, authority().loopback),
      },
    );
    const installation = Installation.embedded({
      ...env,
      ...loopback,
      GATEHOUSE_LOG_LEVEL: 'debug',
      GATEHOUSE_PROXY_BY_NAME: 'corp.test',
      GATEHOUSE_PUBLIC_URL: 'https://gate.example.com',
      GATEHOUSE_SLACK_API_URL: 'https://slack.corp.test',
      GATEHOUSE_TELEGRAM_API_URL: 'https://telegram.corp.test',
      GATEHOUSE_MODEL_URL: 'https://model.corp.test',
      GATEHOUSE_MODEL_NAME: 'tiny',
      OTEL_EXPORTER_OTLP_ENDPOINT: 'https://otel.corp.test',
      OTEL_EXPORTER_OTLP_CERTIFICATE: file,
      OTEL_EXPORTER_OTLP_CLIENT_CERTIFICATE: named.certFile,
      OTEL_EXPORTER_OTLP_CLIENT_KEY: named.keyFile,
      OTEL_BSP_SCHEDULE_DELAY: '200',
      OTEL_METRIC_EXPORT_INTERVAL: '1000',
    });
    onTestFinished(() => installation.destroy());
    const server = await installation.serve();
    const { admin, agent, publish } = await server.tenant();

    await publish('approvals: { mode: smart }');
    expect((await agent.decide('rm -r ./old')).verdict).toBe('allow');

    const inSlack = { channel: 'C1', bot_token: slack.token, signing_secret: slack.signingSecret };
    const inTelegram = { chat_id: '-1', bot_token: telegram.token };
    await admin.ok('POST', '/v1/channels', { kind: 'slack', name: 's', approvers: { U1: 'ann' }, ...inSlack });
    await admin.ok('POST', '/v1/channels', { kind: 'telegram', name: 't', approvers: { 7: 'bob' }, ...inTelegram });

    async function tryWebhook(url: string) {
      const { id } = await admin.ok('POST', '/v1/channels', { kind: 'webhook', name: 'w', url });
      return (await admin.request('POST', `/v1/channels/${id}/test`)).text;
    }
    expect(await tryWebhook('https://rebound.corp.test/rebound')).toContain('ERR_TLS_CERT_ALTNAME_INVALID');
    expect(await tryWebhook('https://unknown.corp.test/')).toContain('could not be reached (proxy: 503)');
    expect(await tryWebhook(proxy.url)).toContain("the server's own proxy");
    await tryWebhook('https://hooks.corp.test/webhook');
    await tryWebhook(`${(await startTlsFront(endpoint.url, authority().loopback)).url}/direct`);
    const s3 = { kind: 's3', access_key_id: 'AKIAEXAMPLE', secret_access_key: 'not-a-real-secret' };
    await admin.ok('POST', '/v1/sinks', { kind: 'webhook', url: 'https://hooks.corp.test/sink' });
    await admin.ok('POST', '/v1/sinks', { ...s3, url: 'https://hooks.corp.test/bucket' });
    const called = () => new Set(endpoint.seen.map(({ path }) => /\w+/.exec(path)![0]));
    await eventually(() => called().size >= 4);
    expect(called()).toEqual(new Set(['webhook', 'direct', 'sink', 'bucket']));
    expect(new Set(fronts['hooks.corp.test:443'].names)).toEqual(new Set(['hooks.corp.test']));

    const workload = { name: 'ci', issuer: 'https://login.corp.test', audience: 'gatehouse', fleet: 'default' };
    await admin.ok('PUT', '/v1/identity', { workloads: [{ ...workload, claims: { sub: 'repo:acme/shop' } }] });
    await gatehouse(['identity', 'test'], { as: admin });
    expect(issuer.received.at(-1)).toMatchObject({ path: '/keys', headers: { host: 'login.corp.test' } });

    await eventually(() => new Set(collector.received.map(({ path }) => path)).size === 2, 20);
    expect(server.program.stderr).not.toContain('hunter2');
  });
});
