/** `serve --processes`: what shows only with a real supervisor and its children. */
import { once } from 'node:events';
import { Agent, request, type IncomingMessage } from 'node:http';
import { createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { gatehouse, startGatehouse } from '../support/cli.js';
import { Endpoint, Installation } from '../support/installation.js';
import { hasProduction } from '../support/modes.js';
import { listen } from '../support/ports.js';
import { eventually, type Program } from '../support/programs.js';
import { requestFor, type Api } from '../support/tenant.js';

const logged = ({ stderr }: Program, message: string) =>
  stderr
    .split('\n')
    .filter((line) => line.includes(message))
    .map((line) => JSON.parse(line));
const childrenOf = (supervisor: Program): number[] =>
  logged(supervisor, 'process is listening').map(({ child }) => child);

/** One kept connection, and so one process. Connections that are opened in turn go to the processes in turn. */
function connection({ url, key }: Api) {
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  onTestFinished(() => agent.destroy());
  return async (path: string, body?: object) => {
    const headers = { authorization: `Bearer ${key}` };
    const sent = request(url + path, { agent, method: body ? 'POST' : 'GET', headers }).end(JSON.stringify(body));
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    const isKept = response.headers.connection !== 'close';
    return { status: response.statusCode, isKept, text: (await response.toArray()).join('') };
  };
}

const valueOf = (metrics: string, series: string) =>
  Number(new RegExp(`^${series}\\S* (\\d+)$`, 'm').exec(metrics)?.[1]);

test.each([
  ['2', 'The embedded store serves one process'],
  ['0', 'a whole number from 1 to 256'],
])('--processes %s is refused', async (processes, reason) => {
  const { code, stderr } = await gatehouse(['serve', '--processes', processes]);
  expect([code, stderr]).toEqual([1, expect.stringContaining(reason)]);
});

describe.skipIf(!hasProduction)('two processes', () => {
  const rate = 10;
  let installation: Installation;
  let supervisor: Program;
  let server: Endpoint;

  async function serve(env = {}) {
    supervisor = startGatehouse(['serve', '--json', '--processes', '2'], { env: { ...installation.env, ...env } });
    await eventually(() => supervisor.stdout.includes('\n') && childrenOf(supervisor).length === 2, 110);
    server = new Endpoint(JSON.parse(supervisor.stdout).url);
  }

  beforeAll(async () => {
    const template = process.env.GATEHOUSE_TEST_TEMPLATE_DATABASE;
    installation = await Installation.production({ GATEHOUSE_KEY_RATE_LIMIT: String(rate) }, { template });
    await serve();
  });
  afterAll(async () => {
    await supervisor?.stop('SIGKILL');
    await installation?.destroy();
  });

  test('a key has its whole rate on one connection, and no more on two', async () => {
    const { key } = await server.tenant();
    const agent = await key({ role: 'agent' });
    const [one, other] = [connection(agent), connection(agent)];
    for (const send of [one, other]) await send('/healthz');

    const started = performance.now();
    const seconds = () => (performance.now() - started) / 1000;
    let admitted = 0;
    while ((await one('/v1/me')).status === 200) admitted++;
    expect(admitted).toBeGreaterThanOrEqual(rate);
    while (seconds() < 2) for (const send of [other, one]) admitted += Number((await send('/v1/me')).status === 200);
    // Apart they would admit twice as many. Each may admit a few before it hears of the other's.
    expect(admitted).toBeLessThan(rate * (1 + seconds()) * 1.3);
  });

  test('either process gives the metrics of both, and so do their replacements, on the same port', async () => {
    const { agent } = await server.tenant();
    const both = [connection(agent), connection(agent)];
    for (const send of both) await send('/v1/decisions', requestFor('rm -r x'));
    const figures = ({ text }: { text: string }) => ({
      decisions: valueOf(text, 'gatehouse_decisions_total'),
      commits: valueOf(text, 'gatehouse_commit_batch_size_count'),
      pending: valueOf(text, 'gatehouse_approvals_pending'),
      instance: /^target_info.*service_instance_id="([\da-f-]{36})"/m.exec(text)![1],
    });
    const before = figures(await both[0]!('/metrics'));
    expect(before).toMatchObject({ decisions: 2, commits: 2, pending: 2 });
    expect(figures(await both[1]!('/metrics'))).toEqual(before);

    for (const child of childrenOf(supervisor)) process.kill(child, 'SIGKILL');
    await eventually(() => childrenOf(supervisor).length >= 4, 110);
    expect(logged(supervisor, 'will be replaced')[0].reason).toContain('SIGKILL');
    const send = connection(agent);
    await send('/v1/decisions', requestFor('rm -r x'));
    expect(figures(await send('/metrics'))).toEqual({ ...before, decisions: 3, commits: 3, pending: 3 });

    // To the gauges, this is a database that hangs.
    const locker = new pg.Client(installation.env.GATEHOUSE_DATABASE_URL);
    onTestFinished(() => locker.end());
    await locker.connect();
    await eventually(() => locker.query('rollback; begin; lock heads, owed_jobs nowait'));
    const hung = await eventually(async () => {
      const { text } = await send('/metrics');
      return valueOf(text, 'gatehouse_database_up') === 1 ? undefined : text;
    });
    expect([valueOf(hung, 'gatehouse_database_up'), valueOf(hung, 'gatehouse_approvals_pending')]).toEqual([0, 3]);
  });

  test('jobs run, and Ctrl-C drains every process', async () => {
    const { agent, publish } = await server.tenant();
    const { approval } = await agent.decide('rm -r x');
    await publish('approvals:\n  timeout: 1');
    await agent.decide('rm -r y');
    await agent.report(await agent.decide('ls'), 'ran');
    const scrape = async () => (await agent.request('GET', '/metrics')).text;
    await eventually(async () => /^gatehouse_job_duration_seconds_count\S*expir/m.test(await scrape()));

    const polls = [connection(agent), connection(agent)].map((send) => send(`/v1/approvals/${approval.id}?wait=60`));
    await eventually(async () => valueOf(await scrape(), 'gatehouse_long_polls') === 2);
    const busy = connection(agent);
    await busy('/healthz');
    // One child is signalled as by a terminal, and the other hears only from the supervisor.
    process.kill(childrenOf(supervisor).at(-1)!, 'SIGINT');
    supervisor.child.kill('SIGINT');
    // A client that goes on calling is told to close its connection, and never finds it closed.
    while ((await busy('/healthz')).isKept) await setTimeout(20);
    expect((await Promise.all(polls)).map(({ text }) => JSON.parse(text).status)).toEqual(['pending', 'pending']);
    expect(await supervisor.exited).toBe(0);
    expect(logged(supervisor, 'draining')).toHaveLength(2);
    expect(logged(supervisor, '/v1/outcomes')).toEqual([]);
    expect(logged(supervisor, 'max_connections')).toEqual([]);
  });

  test('pools that Postgres cannot hold get a warning, and a second signal ends a child that hangs', async () => {
    await serve({ GATEHOUSE_DATABASE_POOL: '1000' });
    expect(logged(supervisor, 'max_connections')).toMatchObject([{ msg: expect.stringContaining('open 2000') }]);
    process.kill(childrenOf(supervisor)[0]!, 'SIGSTOP');
    await eventually(() => !supervisor.child.kill('SIGTERM'));
    // This waits for the end of its output, which the children hold open too.
    expect(await supervisor.exited).toBe(143);
  });

  test('no child outlives a killed supervisor', async () => {
    await serve();
    await supervisor.stop('SIGKILL');
    await expect(fetch(`${server.url}/healthz`)).rejects.toThrow('fetch failed');
  });

  test('a failure to start is said once', async () => {
    const taken = createServer();
    onTestFinished(() => void taken.close());
    const env = { GATEHOUSE_PORT: String(await listen(taken)), GATEHOUSE_LOG_LEVEL: 'silent' };
    const { code, stdout, stderr } = await installation.run(['serve', '--processes', '2'], env);
    expect([code, stdout, stderr]).toEqual([1, '', expect.stringMatching(/^gatehouse: .*EADDRINUSE.*\n$/)]);
  });
});
