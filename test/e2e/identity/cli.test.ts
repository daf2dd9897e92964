/** The CLI and the hook, as a developer, an admin and a CI job use them. */
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gatehouse, startGatehouse } from '../../support/cli.js';
import { loopback } from '../../support/mocks/mock-server.js';
import { useWorkloadIssuer } from '../../support/mocks/workload-issuer.js';
import { eventually, scratchFolder } from '../../support/programs.js';
import { useProvider } from '../../support/provider.js';
import { useService } from '../../support/service.js';
import { withSignIn } from '../../support/single-sign-on.js';
import { Api } from '../../support/tenant.js';

const [provider, issuer] = [useProvider(), useWorkloadIssuer()];
const service = useService({ env: loopback });

const call = (command: string) => JSON.stringify({ session_id: 's', tool_name: 'Bash', tool_input: { command } });
const hook = async (env: Record<string, string>, command = 'ls') =>
  (await gatehouse(['hook', 'claude'], { env, input: call(command) })).stdout;

test('a developer signs in on a machine with no browser, and connects an agent with no admin', async () => {
  const { id, person, admin } = await withSignIn(await service.tenant(), provider);
  const env = { HOME: scratchFolder('home') };
  async function logIn(...args: string[]) {
    const login = startGatehouse(['login', ...args], { env });
    login.child.stdin!.end();
    const [, user_code] = await eventually(() => /type the code (\S+)/.exec(login.stderr));
    expect(login.stderr).toContain(`${service.url}/v1/tenants/${id}/sign-in?next=/device`);
    await (await person('dev', ['engineering'])).ok('POST', '/v1/me/devices', { user_code });
    expect(await login.exited).toBe(0);
    return login.stdout;
  }
  expect(await logIn(service.url, '--tenant', id, '--no-agent-key')).toContain(
    'as dev@example.com (developer), in the fleet web',
  );
  expect((await gatehouse(['hook', 'install', 'claude'], { env })).stderr).toContain(
    "This machine's agents have the key dev@example.com/",
  );
  expect(await hook(env)).not.toContain('deny');
  expect(await logIn()).not.toContain('agents have the key');
  expect((await gatehouse(['agents', '--json'], { env })).json().items).toMatchObject([
    { owner: 'dev@example.com', host: 'claude', version: '0.1.0' },
  ]);

  const { key } = JSON.parse(readFileSync(join(env.HOME, '.config/gatehouse/profile.json'), 'utf8')).sign_in;
  await gatehouse(['logout'], { env });
  expect((await new Api(service.url, key).request('GET', '/v1/me')).status).toBe(401);
  expect(await hook(env)).not.toContain('deny');

  expect((await gatehouse(['people'], { as: admin })).stdout).toMatch(/dev@example.com +developer of web/);
  await gatehouse(['people', 'end', 'DEV@example.com'], { as: admin });
  expect(await hook(env)).toContain('This key has been revoked.');
  expect(await logIn()).toContain('agents have the key');
  expect(await hook(env)).not.toContain('deny');
});

test('a sign-in leaves the saved admin key, which may be the only copy', async () => {
  const { id, person, admin } = await withSignIn(await service.tenant(), provider);
  const env = { HOME: scratchFolder('home') };
  await gatehouse(['login', service.url, '--key', admin.key!], { env });
  const login = startGatehouse(['login', '--tenant', id], { env });
  const [, user_code] = await eventually(() => /type the code (\S+)/.exec(login.stderr));
  await (await person('ann', ['sre'])).ok('POST', '/v1/me/devices', { user_code });
  await login.exited;
  await admin.ok('PUT', '/v1/identity', {});
  expect((await gatehouse(['identity'], { env })).stderr).toContain('Or run "gatehouse logout"');
  expect((await gatehouse(['logout'], { env })).stdout).toContain('An issued key is still saved');
  expect((await gatehouse(['identity'], { env })).code).toBe(0);
});

test('login says what is missing', async () => {
  const [{ id }] = [await service.tenant(), await service.tenant()];
  expect((await gatehouse(['login', service.url, '--sso'])).stderr).toContain('Give the id of yours with --tenant');
  expect((await gatehouse(['login', service.url, '--tenant', id])).stderr).toContain('Single sign-on is not set up');
  expect((await gatehouse(['login', service.url])).stderr).toContain('No key was given');
});

test('an admin applies a file as Windows saves it, and what "show" prints applies again', async () => {
  const { admin } = await service.tenant();
  const file = join(scratchFolder('identity'), 'identity.yaml');
  const apply = (text: string, env = {}) => {
    writeFileSync(file, text);
    return gatehouse(['identity', 'apply', file], { as: admin, env });
  };
  const audit = async () => (await gatehouse(['policy', 'audit'], { as: admin })).stdout;
  expect(await audit()).toContain('[duties]');
  const settings = `\uFEFFseparation_of_duties: True
sign_in: { issuer: "${provider.url}/wrong", client_id: gatehouse, roles: [{ group: sre, role: Approver }] }
workloads:
  - { name: ci, issuer: "${issuer.url}", audience: gatehouse, fleet: default, claims: { repository: acme/* }, ttl: 15M }
`;
  const applied = await apply(settings.replaceAll('\n', '  \r\n'), { OIDC_CLIENT_SECRET: 'hunter2' });
  expect([applied.code, applied.stdout]).toEqual([0, expect.stringContaining('/sign-in/callback')]);
  expect(applied.stderr).toMatch(/knows its owner by a name[^]*cannot use .*\/wrong now/);
  expect((await gatehouse(['identity', 'test'], { as: admin })).code).toBe(1);
  expect(await audit()).not.toContain('[duties]');

  const { stdout: shown } = await gatehouse(['identity'], { as: admin });
  expect(shown).toContain('confidential: true');
  expect((await apply(shown)).stdout).toContain('revision 1.');
  const partial = await apply('workloads: []');
  expect([partial.code, partial.stderr]).toEqual([
    1,
    expect.stringMatching(/remove single sign-on[^]*workload "ci"[^]*duties off[^]*--yes/),
  ]);
  expect((await apply(shown.replace('role: approver', 'role: aprover'))).stderr).toMatch(
    /identity.yaml:\d+: sign_in.roles.0.role: must be one of/,
  );
  expect((await apply(shown.replace('fleet: default', 'fleet: nowhere'))).stderr).toMatch(
    /identity.yaml:\d+: workloads.0.fleet: there is no fleet/,
  );
  expect((await apply('')).stderr).toContain('To remove all three, write {}');
  const broken = await apply('sign_in:\n  client_secret: "hunter2\n');
  expect([broken.code, broken.stderr.includes('identity.yaml:'), broken.stderr.includes('hunter2')]).toEqual([
    1,
    true,
    false,
  ]);
});

test("the hook exchanges a job's token once, from a variable, a file or GitHub's endpoint, and never uses another job's key", async () => {
  const { id, admin, auditor } = await service.tenant();
  const audience = `gatehouse:${id}`;
  await admin.ok('PUT', '/v1/identity', { workloads: [issuer.rule({ audience })] });
  const base = { HOME: scratchFolder('home'), GATEHOUSE_URL: service.url, GATEHOUSE_TENANT: id };
  const file = join(base.HOME, 'token');
  writeFileSync(file, `${await issuer.token({ aud: audience, run_id: '2' })}\n`);
  const jobs = [
    { GATEHOUSE_TOKEN: await issuer.token({ aud: audience }) },
    { GATEHOUSE_TOKEN_FILE: file },
    { ACTIONS_ID_TOKEN_REQUEST_URL: `${issuer.url}/token?api-version=2`, ACTIONS_ID_TOKEN_REQUEST_TOKEN: 'job-3' },
  ];
  for (const job of jobs.flatMap((each) => [each, each])) expect(await hook({ ...base, ...job })).not.toContain('deny');
  expect((await auditor.events('workload.exchanged')).map(({ data }) => data.run.run_id)).toEqual(['1', '2', '3']);
  expect(statSync(join(base.HOME, '.config/gatehouse/workload-key.json')).mode & 0o777).toBe(0o600);

  expect(await hook(base)).toMatch(/deny.*This workload has no token/);
  await admin.ok('PUT', '/v1/identity', {});
  expect(await hook({ ...base, ...jobs[2] })).toMatch(/deny.*does not trust/);
});

test('the terminal says whose approval is still needed', async () => {
  const { agent, admin, publish } = await service.tenant();
  await publish(
    'rules: [{ id: prod, match: { command: "helm *" }, verdict: ask, approval: { by: sre, count: 2, max_grant: 8h } }]',
  );
  const member = async (name: string) =>
    new Api(
      service.url,
      (
        await gatehouse(['keys', 'create', name, '--role', 'approver', '--group', 'sre', '--json'], { as: admin })
      ).json().key,
    );
  const run = async (as: Api, ...args: string[]) => (await gatehouse(['approvals', ...args], { as })).stdout;
  const { approval } = await agent.decide('helm list');
  expect(await run(admin, 'test', '--', 'helm list')).toContain(
    'Needs:   2 people from sre, grants of up to 8h (rule.prod)',
  );
  expect(await run(await member('ann'), 'answer', approval.id, 'once')).toContain(
    'Approved so far by ann. It needs 1 more person from sre.',
  );
  expect(await run(admin, 'list')).toContain('It needs 1 more person from sre.');
  expect(await run(await member('bob'), 'answer', approval.id, 'always')).toContain(
    'Approved (once) by ann and bob. "always" is more than another approver gave.',
  );
  expect((await gatehouse(['logs'], { as: admin })).stdout).toContain('approved by ann and bob');
});
